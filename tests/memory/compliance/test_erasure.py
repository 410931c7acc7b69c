from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import OperationalError, models
from django.test.utils import isolate_apps
from django.utils import timezone

from memory.accounts.tenants import delete_tenant
from memory.compliance.fulfilment import start_request
from memory.jobs.attempts import run_claim
from memory.jobs.queue import claim_jobs
from memory.jobs.stages import STAGES
from memory.models import IdempotencyRecord, Message, Subject
from memory.privacy import registry
from memory.privacy.registry import STORES, count_rows, unclassed_models
from memory.recall.access_counts import store_accesses
from memory.recall.cache import INDEXES
from memory.tenancy.datakey import unseal
from memory.tenancy.subjects import find_subject
from tests.support.api import do_chores, triples, work
from tests.support.database import as_admin, at_once, tables_holding
from tests.support.effort import count_examples
from tests.support.markers import make_caller, plant_two_subjects, routes_that_write

PROJECT = {"type": "Project", "name": "Halvernby"}


def forget(api, user_id="ada"):
    return api.post("/users/forget", user_id=user_id)


def caller(api, used=None):
    def send(method, path, body, query, headers):
        if path.endswith("/graph/flush"):
            work()
        return api.request(method, f"http://testserver{path}", body, query=query, headers=headers)

    return make_caller(send, used)


def decrypted(api):
    with api.scope():
        responses = IdempotencyRecord.objects.exclude(sealed_response="").values_list("sealed_response", flat=True)
        ids = [subject.user_id for subject in Subject.objects.all()]
        return repr([ids, [unseal(api.tenant.id, "response", sealed) for sealed in responses]]).lower()


def not_stored(markers):
    """Reads each table once, where `tables_holding` would read them all for each marker."""
    tables = as_admin("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    rows = " ".join(row for (table,) in tables for (row,) in as_admin(f'SELECT lower(t::text) FROM "{table}" t'))
    return [marker for marker in markers if marker.lower() not in rows]


def own_data(api, user_id):
    store_accesses(api.tenant.id)
    export = api.post("/users/export", user_id=user_id)
    return export["provided"], [
        row for rows in export["inferred"].values() for row in rows if row.get("scope") == "user"
    ]


def test_markers_planted_through_every_write_route_go_with_their_subject_or_their_tenant(
    api, outsider, model_server, settings
):
    settings.SHIRUBE_LARGE_SCOPE_PASSAGES = 1
    api.post("/agents", name="helper", instructions="", graph=True, memory=True, tools=True)
    api.patch("/settings", numbered_placeholders=True)
    used = set()
    markers, others = plant_two_subjects(caller(api, used), model_server)
    assert routes_that_write() <= used
    assert not_stored(markers) == []
    assert all("memory_memory" in tables_holding(f"Quokka{scope}summary") for scope in ("user", "shared"))
    assert "quokka" in decrypted(api)
    with api.scope():
        subject = find_subject("quokka")
        counts = count_rows(subject.id)
    assert all(counts.values()), "Every store must hold something, or its erasure is not tested."
    api.search("anything", "quokka")
    cached, before = len(INDEXES), own_data(api, "wombat")

    receipt = forget(api, "quokka")
    work()

    assert (receipt["status"], receipt["erased"], receipt["remaining"]) == ("completed", counts, 0)
    assert tables_holding("quokka") == set()
    assert "quokka" not in decrypted(api)
    assert tables_holding(str(subject.id)) == {"memory_auditevent", "memory_privacyrequest"}
    assert len(INDEXES) == cached - 1
    assert api.post("/users/lookup", identifier="quokka@example.com")["results"] == []
    assert own_data(api, "wombat") == before
    assert not_stored(others) == []

    outsider.say("I work at Halvern.")
    with api.scope():
        messages = Message.objects.count()
    assert delete_tenant(tenant=api.tenant, confirm=api.tenant.name)["messages"] == messages > 0
    assert tables_holding(str(api.tenant.id)) == tables_holding("wombat") == set()
    assert outsider.facts() == {"@user WORKS_AT Halvern"}


def test_every_model_is_in_the_register_and_a_new_one_would_be_noticed(monkeypatch):
    assert unclassed_models() == set()
    with isolate_apps("memory") as apps:
        type("Diary", (models.Model,), {"__module__": "memory.models"})
        monkeypatch.setattr(registry, "apps", apps)
        assert unclassed_models() == {"memory.Diary"}


def test_the_receipt_counts_all_of_148_memories_and_repeating_is_harmless(api):
    for number in range(148):
        api.post("/memories", user_id="ada", content=f"Marzipan note {number}")
    assert tables_holding("Marzipan")
    assert forget(api)["erased"]["memories"] == 148
    assert tables_holding("Marzipan") == set()
    again = forget(api)
    assert (again["status"], again["subject_found"], sum(again["erased"].values())) == ("completed", False, 0)


def test_nothing_comes_back_from_a_job_that_was_queued(api):
    api.send("I work at Halvern.")
    assert tables_holding("Halvern")
    forget(api)
    work()
    assert tables_holding("Halvern") == set()


@pytest.mark.parametrize("scope", ["user", "shared"])
@pytest.mark.parametrize("name", ["embed", "extract", "relate", "maintain"])
def test_nothing_comes_back_from_a_job_that_was_running(api, name, scope):
    """The subject is forgotten after the worker has read their text, and before it commits."""
    api.send("I work at Halvern.", scope=scope)
    for earlier in {"relate": ["extract"], "maintain": ["extract", "relate"]}.get(name, []):
        work(earlier)
    receipts = []

    def prepare(batch):
        commit = STAGES[name].prepare(batch)
        receipts.append(forget(api))
        return commit

    run_claim(claim_jobs(replace(STAGES[name], prepare=prepare)))
    work()
    assert receipts[0]["erased"]["messages"] == 1
    assert tables_holding("Halvern") == set()
    assert as_admin("SELECT id FROM memory_passage UNION SELECT id FROM graphapp_node") == []
    assert api.get("/graph/stats")[name]["failed"] == 0


def test_erasure_racing_workers_and_itself(api):
    for round_ in range(count_examples(4, thorough=20)):
        for scope in ("user", "shared"):
            api.send(f"I'm Ada. I work at Halvern{round_}.", scope=scope)
        assert "memory_message" in tables_holding(f"Halvern{round_}")
        at_once(work, lambda: forget(api), lambda: forget(api), work)
        work()
        assert tables_holding("Halvern") == set()
    assert api.get("/graph/stats")["extract"]["failed"] == 0


def test_a_shared_fact_stays_only_if_someone_else_stated_it(api):
    api.say("I'm Ada.")
    api.say("I own Turnstile. CheckOut depends on Ledger. Ledger uses Kafka.", scope="shared")
    api.say("Checkout depends on Ledger.", user_id="bruno", scope="shared")
    assert {"Ada OWNS Turnstile", "Ledger USES Kafka"} < triples(api.get("/graph", scope="shared"))
    assert "Turnstile" in api.context("Who owns Turnstile?", "carol")

    assert forget(api)["erased"]["edges"] == 2

    graph = api.get("/graph", scope="shared")
    assert triples(graph) == {"Checkout DEPENDS_ON Ledger"}
    assert sorted(node["aliases"] for node in graph["nodes"]) == [["Checkout"], ["Ledger"]]
    assert graph["edges"][0]["mentions"] == 1
    assert "Turnstile" not in api.context("Who owns Turnstile?", "carol")


def test_a_shared_memory_that_someone_else_saved_too_becomes_theirs(api):
    for user_id in ("ada", "bruno"):
        api.remember("Ledger uses Kafka.", user_id, scope="shared", metadata={"from": f"{user_id}-notes"})
    forget(api)
    [hit] = api.post("/search", user_id="carol", query="Ledger")["results"]
    assert hit["metadata"] == {"from": "bruno-notes"}
    assert triples(api.get("/graph", scope="shared")) == {"Ledger USES Kafka"}
    forget(api, "bruno")
    assert tables_holding("Ledger") == set()


def approved_request(api):
    request_id = api.post("/privacy-requests", kind="erasure", user_id="ada")["id"]
    for step in ("verify", "approve"):
        api.post(f"/privacy-requests/{request_id}/{step}")
    return request_id


def test_an_erasure_that_was_cut_short_is_taken_up_by_housekeeping(api, monkeypatch):
    api.say("I work at Halvern.")
    request_id = approved_request(api)
    start_request(actor=api.actor, request_id=request_id)

    def crash(subject):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setitem(STORES, "memory.Job", replace(STORES["memory.Job"], before_erase=crash))
        do_chores(api)
    assert api.get(f"/privacy-requests/{request_id}")["status"] == "running"
    assert api.facts() == {"@user WORKS_AT Halvern"}

    do_chores(api)
    request = api.get(f"/privacy-requests/{request_id}")
    assert (request["status"], request["erased"]["messages"]) == ("completed", 1)
    assert tables_holding("Halvern") == set()


def test_a_failed_erasure_says_so_and_can_be_run_again(api, monkeypatch):
    api.say("I work at Halvern.")

    def fail(subject):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setitem(STORES, "memory.Job", replace(STORES["memory.Job"], before_erase=fail))
        assert api.request("POST", "/users/forget", {"user_id": "ada"}).json()["error"]["code"] == "erasure_failed"
    [failed] = api.get("/privacy-requests", status="failed")["results"]
    assert forget(api).items() >= {"id": failed["id"], "status": "completed"}.items()


def test_the_second_scan_fails_the_request_if_the_database_kept_a_row(api):
    api.say("I work at Halvern.")
    request_id = approved_request(api)
    as_admin("CREATE RULE keep AS ON DELETE TO memory_subject DO INSTEAD NOTHING")
    try:
        request = api.post(f"/privacy-requests/{request_id}/run")
    finally:
        as_admin("DROP RULE keep ON memory_subject")
    assert (request["status"], request["remaining"], request["error"]) == ("failed", 1, "Rows remain in: user_id.")
    request = api.post(f"/privacy-requests/{request_id}/run")
    assert (request["status"], request["remaining"], request["erased"]["messages"]) == ("completed", 0, 1)


def test_an_import_does_not_bring_the_person_back_but_a_new_conversation_starts_afresh(api):
    api.say("I work at Halvern.", user_id="visitor")
    api.post("/users/merge", user_id="visitor", into="ada")
    forget(api)
    later = (timezone.now() + timedelta(minutes=1)).isoformat()
    turns = [{"role": "user", "content": "I work at Halvern.", "created_at": at} for at in (None, "2024-01-01")]

    for user_id in ("ada", "visitor"):
        assert api.post("/messages", user_id=user_id, messages=turns, imported=True)["skipped"] == 2
    assert api.send("I work at Halvern.", created_at="2024-01-01")["message_ids"] == [None]
    refused = api.request("POST", "/memories", {"user_id": "ada", "content": "Halvern", "imported": True})
    assert (refused.status_code, refused.json()["error"]["code"]) == (409, "subject_erased")
    assert api.get("/users")["results"] == []

    mixed = api.post(
        "/messages",
        user_id="ada",
        imported=True,
        messages=[*turns, {"role": "user", "content": "I use Go.", "created_at": later}],
    )
    assert [message_id is None for message_id in mixed["message_ids"]] == [True, True, False]
    api.say("I use Rust.")
    assert api.facts() == {"@user USES Go", "@user USES Rust"}


@pytest.mark.parametrize("scope", ["user", "shared"])
@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/messages", {"messages": [{"role": "user", "content": "I work at Halvernby."}]}),
        ("/memories", {"content": "Works at Halvernby."}),
        ("/documents", {"name": "notes", "content": "Halvernby"}),
        ("/graph/facts", {"from": {"type": "Person", "name": "@user"}, "type": "OWNS", "to": PROJECT}),
    ],
)
def test_retrying_a_write_after_the_erasure_stores_nothing(api, path, body, scope):
    def write(key):
        return api.request("POST", path, body | {"user_id": "ada", "scope": scope}, headers={"Idempotency-Key": key})

    assert write("first").status_code < 300 and tables_holding("Halvernby")
    forget(api)
    retry = write("first")
    if path == "/messages":
        assert (retry.status_code, retry.json()["skipped"], retry.json()["message_ids"]) == (200, 1, [None])
    else:
        assert (retry.status_code, retry.json()["error"]["code"]) == (409, "subject_erased")
    assert (api.get("/users")["results"], tables_holding("Halvernby")) == ([], set())
    assert write("second").status_code < 300


def test_another_persons_retry_is_still_answered_after_an_erasure(api):
    api.remember("Ledger uses Kafka.", scope="shared")
    body, headers = {"user_id": "bo", "scope": "shared", "content": "The lift works."}, {"Idempotency-Key": "k"}
    first = api.request("POST", "/memories", body, headers=headers).json()
    forget(api)
    assert api.request("POST", "/memories", body, headers=headers).json() == first
