import json
import threading
import time
from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from memory.models import Memory, Message
from memory.recall import access_counts
from tests.support.api import do_chores, work
from tests.support.database import as_admin, at_once, tables_holding
from tests.support.server import wait_until


def listed(api, **query):
    return [memory["content"] for memory in api.get("/memories", **{"user_id": "ada"} | query)["results"]]


def expire(api, model):
    with api.scope():
        model.objects.update(expires_at=timezone.now())


def days_left(row):
    return row["expires_at"] and round((datetime.fromisoformat(row["expires_at"]) - timezone.now()) / timedelta(days=1))


def test_each_type_lives_as_long_as_the_tenant_says_from_when_it_is_stored(api):
    def lifetimes(text):
        return [days_left(api.remember(text, type=kind, created_at="2020-01-01")) for kind in Memory.Type.values]

    assert lifetimes("First") == [None, 90, None]
    api.patch("/settings", episodic_days=None, long_term_days=7)
    assert lifetimes("Second") == [7, None, None]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"type": "episodic"}, ["Tea with Noor"]),
        ({"agent_id": "shop"}, ["Buys green tea"]),
        ({"since": "2025-03-01"}, ["Tea is a plant"]),
        ({"since": "2025-01-15", "until": "2025-02-15"}, ["Tea with Noor"]),
        ({"metadata": {"tags": ["drink"]}}, ["Buys green tea"]),
        ({"metadata": {"tags": ["food"]}}, []),
    ],
)
def test_lists_and_searches_filter_alike(api, filters, expected):
    api.remember("Buys green tea", agent_id="shop", metadata={"tags": ["drink", "hot"]}, created_at="2025-01-01")
    api.remember("Tea with Noor", type="episodic", created_at="2025-02-01")
    api.remember("Tea is a plant", type="semantic", created_at="2025-03-01")
    api.remember("Tea too", "bruno", type="episodic", agent_id="shop")
    assert listed(api, **{name: json.dumps(v) if name == "metadata" else v for name, v in filters.items()}) == expected
    assert api.search("tea", **({"types": [filters["type"]]} if "type" in filters else filters)) == expected


def test_listing_needs_a_subject_or_the_shared_scope(api):
    api.remember("Own")
    api.remember("Common", scope="shared")
    assert api.request("GET", "/memories").status_code == 400
    assert (listed(api), listed(api, scope="shared"), listed(api, user_id="stranger")) == (["Own"], ["Common"], [])


@pytest.mark.parametrize(
    "pair",
    [
        ("The audit is on March 3", "The audit is on March 4"),
        ("Friday deploys are allowed", "Friday deploys are not allowed"),
    ],
)
def test_a_near_repeat_is_kept_and_the_later_one_comes_first(api, pair):
    for content in pair:
        assert api.request("POST", "/memories", {"user_id": "ada", "content": content}).status_code == 201
    work()
    assert listed(api) == api.search(pair[0].rsplit(" ", 2)[0]) == list(pair[::-1])


def test_an_edit_keeps_history_and_changes_search_and_the_graph(api):
    memory = api.remember("I live in Porto.", metadata={"v": 1})
    assert api.search("Porto") == ["I live in Porto."]
    edited = api.patch(f"/memories/{memory['id']}", user_id="ada", content="I live in Graz. Mail a@example.org")
    assert (edited["content"], edited["metadata"]) == ("I live in Graz. Mail <EMAIL_ADDRESS>", {"v": 1})
    assert api.facts() == set()
    work()
    assert (api.search("Porto"), api.facts()) == ([edited["content"]], {"@user LIVES_IN Graz"})
    assert days_left(api.patch(f"/memories/{memory['id']}", type="episodic")) == 90
    assert api.patch(f"/memories/{memory['id']}", type="episodic")["job_id"] is None
    history = api.get(f"/memories/{memory['id']}/history")["results"]
    assert [(version["content"][:14], version["type"], version["current"]) for version in history] == [
        ("I live in Port", "long_term", False),
        ("I live in Graz", "long_term", False),
        ("I live in Graz", "episodic", True),
    ]
    assert api.patch(f"/memories/{memory['id']}", expires_at=None)["expires_at"] is None


def test_an_edit_cannot_move_a_memory_or_make_a_repeat(api):
    api.remember("Likes tea")
    path = f"/memories/{api.remember('Likes coffee')['id']}"
    for body, status in [({"user_id": "bruno"}, 400), ({"scope": "shared"}, 400), ({"content": "Likes tea"}, 409)]:
        assert api.request("PATCH", path, body).status_code == status
    assert len(api.get(f"{path}/history")["results"]) == 1


def test_editing_or_deleting_a_shared_memory_needs_the_share_scope(api):
    path = f"/memories/{api.remember('Common', scope='shared')['id']}"
    writer = api.with_scopes("write")
    assert (
        writer.request("PATCH", path, {"content": "x"}).status_code == writer.request("DELETE", path).status_code == 403
    )


def test_after_an_edit_and_a_delete_neither_text_is_in_any_table(api):

    def save():
        body = {"user_id": "ada", "content": "I work at Halvern."}
        return api.request("POST", "/memories", body, headers={"Idempotency-Key": "k"})

    path = f"/memories/{save().json()['id']}"
    work()
    api.patch(path, content="I work at Dunmere.")
    work()
    assert tables_holding("Halvern") == {"memory_memoryversion"}
    assert tables_holding("Dunmere") >= {"memory_memory", "graphapp_node"}
    api.delete(path)
    assert tables_holding("Halvern") == tables_holding("Dunmere") == set()
    assert api.request("GET", path).status_code == api.request("GET", f"{path}/history").status_code == 404
    assert save().json()["error"]["code"] == "response_deleted"
    assert len(api.get("/audit", action="memory_deleted", user_id="ada")["results"]) == 1


def test_a_held_subjects_data_cannot_be_deleted(api):
    sent, memory = api.say("Hello", session_id="s"), api.remember("Common", scope="shared")
    api.post("/users/hold", user_id="ada")
    for path in (f"/memories/{memory['id']}", f"/messages/{sent['message_ids'][0]}", "/sessions/s?user_id=ada"):
        assert api.request("DELETE", path).json()["error"]["code"] == "legal_hold"


def test_what_has_expired_is_never_returned_and_is_then_really_deleted(api):
    api.patch("/settings", infer_memories=False)
    memory = api.remember("Marzipan is a treat")
    api.say("I work at Halvern.", ("assistant", "Marzipan again!"), session_id="s")
    assert len(api.search("marzipan")) == 3
    assert "Marzipan again!" in api.context("marzipan", session_id="s")
    assert "Marzipan is a treat" in api.context("")
    expire(api, Memory)
    expire(api, Message)

    assert api.search("marzipan") == listed(api) == api.get("/sessions/s/messages", user_id="ada")["results"] == []
    assert "Marzipan" not in api.context("marzipan", session_id="s") + api.context("")
    assert api.request("GET", f"/memories/{memory['id']}").status_code == 404
    assert tables_holding("Marzipan")
    do_chores(api)

    assert tables_holding("Marzipan") == set()
    assert as_admin("SELECT id FROM memory_passage") == api.get("/sessions", user_id="ada")["results"] == []
    [row] = api.get("/audit", action="data_expired")["results"]
    assert row["details"] == {"messages": 2, "memories": 1, "sessions": 1}
    assert api.facts() == {"@user WORKS_AT Halvern"}


def test_a_memory_that_has_expired_can_be_saved_again_before_the_sweep(api):
    first = api.remember("Likes tea")
    expire(api, Memory)
    assert api.remember("Likes tea")["id"] != first["id"]
    assert listed(api) == ["Likes tea"]


def test_recalling_a_memory_raises_its_count_by_itself_and_listing_does_not(api):
    memory = api.remember("Likes green tea")
    api.search("tea")
    api.context("tea")
    wait_until(lambda: as_admin("SELECT access_count FROM memory_memory") == [(2,)], "the count to be stored")
    listed(api)
    assert api.get(f"/memories/{memory['id']}")["access_count"] == 2


def test_a_reader_waits_for_counts_that_another_thread_is_storing(api, monkeypatch):
    memory, taken, store = api.remember("Likes green tea"), threading.Event(), access_counts._store

    def store_slowly(*arguments):
        taken.set()
        time.sleep(0.2)
        store(*arguments)

    def read_meanwhile():
        taken.wait()
        return api.get(f"/memories/{memory['id']}")["access_count"]

    monkeypatch.setattr(access_counts, "_store", store_slowly)
    api.search("tea")
    assert at_once(access_counts.store_all_accesses, read_meanwhile)[1] == 1


def test_only_rewording_a_shared_memory_makes_it_someone_elses(api):
    path = f"/memories/{api.remember('I live in Gusville.', 'gus', scope='shared')['id']}"
    assert api.request("PATCH", path, {"user_id": "bob", "metadata": {"reviewed": True}}).status_code == 400
    api.patch(path, metadata={"reviewed": True})
    assert tables_holding("Gusville") >= {"memory_memory", "graphapp_node"}
    api.post("/users/forget", user_id="gus")
    assert tables_holding("Gusville") == set()


def test_saving_again_what_was_replaced_makes_it_the_latest_word(api):
    allowed = api.remember("Friday deploys are allowed")
    assert api.remember("Friday deploys are allowed")["job_id"] is None
    api.remember("Friday deploys are not allowed")
    assert api.remember("Friday deploys are allowed")["id"] == allowed["id"]
    assert api.search("Can I deploy on Friday?")[0] == "Friday deploys are allowed"

    api.remember("I live in Lisbon.")
    api.say("I moved to Berlin.")
    api.remember("I live in Lisbon.", imported=True)
    assert api.facts() == {"@user LIVES_IN Berlin"}
    api.remember("I live in Lisbon.")
    assert api.facts() == {"@user LIVES_IN Lisbon"}


def test_a_reworded_memory_counts_as_said_at_the_edit(api):
    memory = api.remember("I live in Lisbon.")
    api.say("I moved to Berlin.")
    assert api.patch(f"/memories/{memory['id']}", content="I live in Madrid.")["created_at"] == memory["created_at"]
    work()
    assert api.facts() == {"@user LIVES_IN Madrid"}


def test_a_bulk_delete_takes_one_subjects_matching_memories_and_their_facts(api):
    api.remember("I work at Halvern", metadata={"topic": "work"})
    api.remember("I like tea", agent_id="cook")
    api.remember("I saw the dentist", type="episodic")
    api.remember("I work at Halvern", user_id="bo", metadata={"topic": "work"})
    api.remember("Deploys are on Tuesdays", scope="shared")
    assert "@user WORKS_AT Halvern" in api.facts()
    assert api.delete("/memories", user_id="ada", metadata='{"topic": "work"}') == {"deleted": 1}
    assert "@user WORKS_AT Halvern" in api.facts("bo") - api.facts()
    assert api.delete("/memories", user_id="ada", type="episodic") == {"deleted": 1}
    assert api.delete("/memories", user_id="nobody") == {"deleted": 0}
    assert listed(api) == ["I like tea"]
    assert api.delete("/memories", user_id="ada") == {"deleted": 1}
    assert api.search("tea") == ["Deploys are on Tuesdays"]
    assert [row["details"] for row in api.get("/audit", action="memory_deleted")["results"]] == [{"memories": 1}] * 3


def test_a_bulk_delete_with_no_filter_or_one_that_says_too_little_deletes_nothing(api):
    api.post("/memories", user_id="ada", content="I like tea", metadata={"tags": ["hot"], "to": "a@example.org"})
    api.post("/memories", user_id="bo", content="I like coffee")
    api.post("/users/forget", user_id="bo")
    vague = [{"metadata": text} for text in ("{}", '{"tags": []}', '{"to": "b@example.org"}')] + [{"kind": "x"}]
    for query in [{}, {"user_id": ""}, {"user_id": ["bo", "ada"]}, *({"user_id": "ada"} | each for each in vague)]:
        assert api.request("DELETE", "/memories", query=query).status_code == 400, query
    assert api.request("DELETE", "/memories", {"type": "episodic"}, query={"user_id": "ada"}).status_code == 400
    api.post("/users/hold", user_id="ada")
    assert api.request("DELETE", "/memories", query={"user_id": "ada"}).status_code == 409
    assert listed(api) == ["I like tea"]
