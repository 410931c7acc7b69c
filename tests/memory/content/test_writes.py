from functools import partial

import pytest
from django.db import IntegrityError, connection

from memory.content import messages
from memory.content.new_sources import NewMessage
from memory.models import Job, Memory, Message
from tests.support.api import work
from tests.support.database import at_once, tables_holding

BODY = {"user_id": "ada", "messages": [{"role": "user", "content": "I use Rust."}]}


def test_a_message_is_acknowledged_then_processed(api):
    response = api.request("POST", "/messages", BODY)
    sent = response.json()
    assert (response.status_code, sent["status"], len(sent["message_ids"])) == (202, "queued", 1)
    assert api.get(f"/jobs/{sent['job_id']}")["status"] == "queued"
    work()
    assert api.get(f"/jobs/{sent['job_id']}").items() >= {"status": "done", "tries": 1, "error": None}.items()
    [hit] = api.post("/search", user_id="ada", query="programming language", kinds=["message"])["results"]
    assert (hit["id"], hit["kind"], hit["session_id"]) == (sent["message_ids"][0], "message", sent["session_id"])


def test_identifiers_are_scrubbed_and_audited_before_anything_is_stored(api):
    api.say("Mail ines@example.org or call +351 912 345 678", agent_id="helper")
    assert api.search("mail") == ["Mail <EMAIL_ADDRESS> or call <PHONE_NUMBER>"]
    assert tables_holding("ines@") == tables_holding("912 345") == set()
    [row] = api.get("/audit", user_id="ada", action="pii_anonymization")["results"]
    assert [entity["type"] for entity in row["entities_found"]] == ["EMAIL_ADDRESS", "PHONE_NUMBER"]
    assert (row["agent_id"], len(row["original_hash"])) == ("helper", 64)


def test_a_write_that_the_database_refuses_halfway_stores_nothing_and_the_next_one_works(api, monkeypatch):
    (taken,) = api.send("First.")["message_ids"]
    connection.close()  # So that the statements which follow the refused one have yet to be prepared.
    with monkeypatch.context() as patch, pytest.raises(IntegrityError):
        patch.setattr(messages, "Message", partial(Message, id=taken))
        messages.store_messages(actor=api.actor, user_id="ada", messages=[NewMessage(role="user", content="Second.")])

    api.send("Third.")

    with api.scope():
        assert {message.content for message in Message.objects.all()} == {"First.", "Third."}
        assert Job.objects.values("ticket").distinct().count() == 2


def test_text_that_was_not_scrubbed_cannot_be_stored(api):
    api.send("Hello")
    with api.scope(), pytest.raises(TypeError, match="from the scrubber"):
        Message.objects.update(content="raw text")
    with api.scope(), pytest.raises(TypeError, match="from the scrubber"):
        Message.objects.update(metadata={"raw": "data"})


def test_a_repeated_memory_gives_the_existing_one(api):
    body = {"user_id": "ada", "content": "Likes tea"}
    first, second = api.request("POST", "/memories", body), api.request("POST", "/memories", body)
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json()["id"] == second.json()["id"]
    assert first.json().items() >= {"type": "long_term", "expires_at": None, "access_count": 0}.items()


def test_the_same_statement_twice_at_the_same_instant_is_one_memory_and_one_edge(api):
    save = lambda: api.request("POST", "/memories", {"user_id": "new", "content": "I use Rust."})  # noqa: E731
    assert sorted(response.status_code for response in at_once(save, save)) == [200, 201]
    at_once(*[lambda: api.send("I use Rust.", user_id="new")] * 2)
    at_once(work, work)
    with api.scope():
        assert Memory.objects.count() == 1
    [edge] = api.graph("new")["edges"]
    assert edge["mentions"] == 3


def post_with_key(api, body=BODY, key="once"):
    return api.request("POST", "/messages", body, headers={"Idempotency-Key": key})


def test_an_idempotency_key_stores_once_even_when_requests_race(api):
    responses = [*at_once(*[lambda: post_with_key(api)] * 4), post_with_key(api)]
    assert {(response.status_code, response.json()["job_id"]) for response in responses} == {
        (202, responses[0].json()["job_id"])
    }
    assert sum("Idempotent-Replayed" in response for response in responses) == 4
    with api.scope():
        assert Message.objects.count() == 1


def test_an_idempotency_key_cannot_be_used_for_another_request(api):
    post_with_key(api)
    response = post_with_key(api, BODY | {"user_id": "bruno"})
    assert (response.status_code, response.json()["error"]["code"]) == (409, "idempotency_key_reused")


def test_idempotency_keys_are_per_tenant_and_a_failure_does_not_use_one_up(api, outsider):
    assert post_with_key(api.with_scopes("write"), BODY | {"scope": "shared"}).status_code == 403
    assert post_with_key(api).json()["job_id"] != post_with_key(outsider).json()["job_id"]
