from itertools import product

import pytest

from memory.accounts.quotas import set_quotas
from memory.lib.limits import MAX_DOCUMENT_CHARS, MAX_SECTIONS
from memory.models import Passage
from tests.support.api import do_chores, work
from tests.support.database import move_clock_on, snapshot, tables_holding

KILN = "## kiln\nOwner: Ines Rocha\n"
SHOP = "## shop\nOwner: Bo Lind\n"
FACTS = {"Ines Rocha OWNS kiln", "Bo Lind OWNS shop"}


def put(api, content, name="runbook.md", user_id="ada", **fields):
    saved = api.post("/documents", name=name, content=content, user_id=user_id, **fields)
    work()
    return saved


def sections_of(api, document):
    return api.get(f"/documents/{document['id']}")["sections"]


def names(api, **query):
    return sorted(row["name"] for row in api.get("/documents", **(query or {"user_id": "ada"}))["results"])


def refusal(api, method="POST", path="/documents", **body):
    response = api.request(
        method, path, {"user_id": "ada", "name": "runbook.md"} | body if path == "/documents" else body
    )
    return response.status_code, response.json()["error"]["code"]


def test_a_section_is_a_semantic_memory_that_names_its_document(api):
    saved = put(api, f"# Runbook\n{KILN}I am vegan. It moves tomorrow.\n{SHOP}{SHOP}", metadata={"team": "web"})

    hit = api.post("/search", user_id="ada", query="kiln", metadata={"team": "web"})["results"][0]
    assert hit["content"] == "Runbook > kiln\nOwner: Ines Rocha\nI am vegan. It moves tomorrow."
    assert (hit["type"], hit["category"], hit["event_date"]) == ("semantic", "other", None)
    assert (hit["document_id"], hit["metadata"]) == (saved["id"], {"team": "web", "document": "runbook.md"})
    assert saved["section_count"] == len(api.get("/memories", user_id="ada")["results"]) == 2
    assert api.facts() == FACTS


@pytest.mark.parametrize("llm", [False, True])
def test_facts_are_read_with_no_inference_and_beside_an_llm(api, model_server, llm):
    api.patch("/settings", infer_memories=False)
    api.patch("/graph/settings", llm_extraction=llm, llm_model="small")
    api.send("Hello there.")
    put(api, f"{KILN}{SHOP}\nbilling-api depends on Redis.")

    assert api.facts() == FACTS | {"billing-api DEPENDS_ON Redis"}
    assert ("Hello there" in str(model_server.requests), "kiln" in str(model_server.requests)) == (llm, False)


def test_the_same_name_replaces_it_and_unchanged_sections_keep_their_rows_and_vectors(api):
    first = put(api, KILN + SHOP)
    kiln, _ = sections_of(api, first)
    with api.scope():
        passages = list(Passage.objects.filter(memory=kiln["id"]).values_list("id", "revision"))

    second = put(api, f"## shop\nOwner: Eva Berg\n{KILN}", metadata={"v": 2})

    assert (second["id"], second["added"], second["removed"]) == (first["id"], 1, 1)
    assert sections_of(api, second)[1] == kiln
    assert api.get(f"/memories/{kiln['id']}")["metadata"]["v"] == 2
    with api.scope():
        assert list(Passage.objects.filter(memory=kiln["id"]).values_list("id", "revision")) == passages != []
    assert api.facts() == {"Ines Rocha OWNS kiln", "Eva Berg OWNS shop"}
    assert tables_holding("Bo Lind") == set()
    assert put(api, f"## shop\nOwner: Eva Berg\n{KILN}", metadata={"v": 2})["job_id"] is None
    assert len(api.get("/audit", action="document_stored")["results"]) == 2


def test_other_documents_and_memories_with_the_same_words_outlast_it(api):
    api.remember("kiln\nOwner: Ines Rocha", type="semantic")
    going, staying = put(api, KILN + SHOP), put(api, KILN, name="copy.md")
    api.delete(f"/documents/{going['id']}")

    assert {row["document_id"] for row in api.get("/memories", user_id="ada")["results"]} == {None, staying["id"]}
    assert (names(api), api.facts()) == (["copy.md"], {"Ines Rocha OWNS kiln"})
    assert len(api.get("/audit", action="document_deleted")["results"]) == 1


def test_all_of_it_is_scrubbed_and_names_that_then_look_alike_stay_apart(api):
    key = "\n".join(["-----BEGIN PRIVATE KEY-----", *["Zq9marmot" * 7] * 50, "-----END PRIVATE KEY-----"])
    first, second = (
        put(
            api,
            f"# Mail {who}@example.org\n{key}",
            name=f"For {who}@example.org",
            metadata={"to": f"{who}@example.org"},
        )
        for who in ("marmot", "stoat")
    )

    assert names(api) == ["For <EMAIL_ADDRESS>"] * 2
    assert tables_holding("marmot") == set()
    assert [row["id"] for row in api.get("/documents", user_id="ada", name="For stoat@example.org")["results"]] == [
        second["id"]
    ]
    assert put(api, KILN, name="For marmot@example.org")["id"] == first["id"]
    assert api.post("/users/lookup", identifier="stoat@example.org")["results"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("%PDF-1.7\n1 0 obj", "Convert it"),
        ("JVBERi0xLjcK", "Convert it"),
        ("\ufffdPNG\r\n\x1a\n\0\0\0\rIHDR", "Convert it"),
        ("a" * (MAX_DOCUMENT_CHARS + 1), "Split it"),
        ("".join(f"# a\n{number}\n" for number in range(MAX_SECTIONS + 1)), "Split it"),
        ("\ufeff", "no text"),
    ],
    ids=["pdf", "base64", "png", "long", "many sections", "empty"],
)
def test_what_cannot_be_stored_is_refused_with_advice(api, content, advice):
    response = api.request("POST", "/documents", {"user_id": "ada", "name": "a", "content": content})
    assert response.status_code == 400
    assert advice in response.json()["error"]["fields"]["content"][0]


def test_a_section_can_be_pinned_or_deleted_but_not_reworded(api):
    saved = put(api, KILN + SHOP)
    kiln, shop = (f"/memories/{section['id']}" for section in sections_of(api, saved))

    assert refusal(api, "PATCH", kiln, content="Other words") == (409, "in_document")
    assert api.patch(kiln, pinned=True)["pinned"]
    api.delete(shop)
    assert api.facts() == {"Ines Rocha OWNS kiln"}
    assert put(api, KILN + SHOP)["added"] == 1
    api.delete("/memories", user_id="ada", type="semantic")
    assert tables_holding("runbook.md") == set()


def test_retention_starts_again_when_it_is_sent_again(api):
    api.patch("/settings", semantic_days=10)
    for _ in range(2):
        put(api, KILN)
        move_clock_on(days=7)
    assert names(api) == ["runbook.md"]
    move_clock_on(days=7)
    assert names(api) == []
    do_chores(api)
    assert tables_holding("runbook.md") == set()


@pytest.mark.parametrize("scope", ["user", "shared"])
def test_a_hold_lets_it_grow_but_lose_nothing(api, scope):
    saved = put(api, KILN, scope=scope)
    api.post("/users/hold", user_id="ada")

    assert put(api, KILN + SHOP, scope=scope)["added"] == 1
    assert refusal(api, content=SHOP, scope=scope) == (409, "legal_hold")
    assert refusal(api, "DELETE", f"/documents/{saved['id']}") == (409, "legal_hold")


def test_a_shared_one_is_erased_with_whoever_sent_it_last(api):
    put(api, KILN, scope="shared")
    put(api, KILN + SHOP, scope="shared", user_id="bo")
    assert refusal(api.with_scopes("write"), content=SHOP, scope="shared") == (403, "missing_scope")

    api.post("/users/forget", user_id="ada")
    assert (names(api, scope="shared"), api.facts(scope="shared")) == (["runbook.md"], FACTS)
    api.post("/users/forget", user_id="bo")
    assert tables_holding("kiln") | tables_holding("runbook.md") == set()
    assert refusal(api, content=KILN, imported=True) == (409, "subject_erased")


def test_a_merge_keeps_the_newer_of_two_with_one_name(api):
    put(api, KILN)
    put(api, SHOP, user_id="visitor")
    put(api, SHOP, user_id="visitor", name="copy.md")
    api.post("/users/merge", user_id="visitor", into="ada")

    assert (names(api), api.facts()) == (["copy.md", "runbook.md"], {"Bo Lind OWNS shop"})
    assert put(api, SHOP)["job_id"] is None


def test_a_retry_is_replayed_and_a_full_backlog_leaves_the_last_version(api):
    body = {"user_id": "ada", "name": "runbook.md", "content": KILN}
    first, second = (api.request("POST", "/documents", body, headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert (second.status_code, second.json()) == (201, first.json())

    set_quotas(actor=api.actor, changes={"max_backlog": 1})
    before = snapshot(api)
    assert refusal(api, content=SHOP) == (429, "backlog_quota")
    assert snapshot(api) == before


def write_handbook(size, owner):
    parts = ["# Engineering handbook"]
    words = product(("amber", "birch", "cedar", "delta", "ember", "flint", "grove", "heron"), repeat=3)
    while sum(map(len, parts)) < size:
        first, second, third = next(words)
        name = f"{first}{second}-{third}"
        parts += [
            f"## {name}\n\n**Owner:** {first.title()} {second.title()}son\nDepends on: Redis, {third}-store",
            f"It takes {first} orders from the queue, checks each against the {second} rules and writes the result. "
            f"A failed order is tried again three times before the {third} alarm rings.",
            f"### Rollback\n\nStop the workers first, and wait until the {second} queue has drained.",
            f"```sh\n# Take the last good build\ndeploy {name} --previous\n```",
        ]
    parts.insert(41, f"## billing-api\n\n### Ownership\n\n| Key | Value |\n|---|---|\n| Owner | {owner} |")
    return "\n\n".join(parts)


def test_a_handbook_says_who_owns_a_service_and_replacing_it_changes_the_answer(api):
    for owner, other in (("Ines Rocha", "Bo Lind"), ("Bo Lind", "Ines Rocha")):
        saved = put(api, write_handbook(40_000, owner), scope="shared", user_id=None)
        answer = api.post("/context", user_id="ada", query="who owns billing-api?")

        assert (answer["facts"][0]["from"]["name"], answer["facts"][0]["to"]["name"]) == (owner, "billing-api")
        assert owner in answer["context"]
        assert other not in answer["context"]
    assert (saved["added"], saved["removed"]) == (1, 1)
