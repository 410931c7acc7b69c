from datetime import timedelta

import pytest
from django.db import DatabaseError
from django.utils import timezone

from memory.models import AuditEvent
from memory.privacy.scrubbing import scrub as scrub_module
from tests.support.api import do_chores, work
from tests.support.database import tables_holding


def events(api, **query):
    return api.get("/audit", **query)["results"]


def test_an_address_in_content_nested_metadata_and_a_key_is_in_no_table(api):
    """tests/live/test_privacy.py reads the logs."""
    metadata = {"a": [{"b": "to zephyr2@example.org"}], "zephyr3@example.org": 1}
    api.post(
        "/messages",
        user_id="ada",
        messages=[
            {"role": "tool", "content": "zephyr1@example.org", "name": "zephyr4@example.org", "metadata": metadata}
        ],
    )
    api.remember("Write to zephyr1@example.org", metadata=metadata, agent_id="zephyr5@example.org")
    assert tables_holding("<EMAIL_ADDRESS>") >= {"memory_message", "memory_memory"}
    assert tables_holding("zephyr") == set()
    assert [len(row["entities_found"]) for row in events(api, action="pii_anonymization")] == [4, 4]


def test_three_addresses_in_a_row_are_three_placeholders_and_three_entries(api):
    text = "a@example.org b@example.org c@example.org"
    assert api.remember(text)["content"] == " ".join(["<EMAIL_ADDRESS>"] * 3)
    [row] = events(api, action="pii_anonymization")
    assert [set(entity) for entity in row["entities_found"]] == [{"type", "score"}] * 3
    tried = api.post("/pii/scrub", text=text)
    assert [text[entity["start"] : entity["end"]] for entity in tried["entities"]] == text.split()
    assert len(events(api, action="pii_anonymization")) == 1


def test_the_hash_is_under_a_secret_that_erasure_destroys(api):
    for user_id in ("ada", "ada", "bruno"):
        api.send("Mail a@example.org", user_id=user_id)
    api.post("/users/forget", user_id="ada")
    api.send("Mail a@example.org")
    afresh, bruno, second, first = (row["original_hash"] for row in events(api, action="pii_anonymization"))
    assert first == second
    assert len({first, bruno, afresh}) == 3
    assert len(events(api, user_id="ada")) == 1


def test_if_scrubbing_fails_the_write_fails(api, monkeypatch):
    monkeypatch.setattr(scrub_module, "detect_values", lambda *args: 1 / 0)
    response = api.request("POST", "/memories", {"user_id": "ada", "content": "Marzipan"})
    assert (response.status_code, response.json()["error"]["code"]) == (422, "scrub_failed")
    assert tables_holding("Marzipan") == set()


def test_a_placeholder_never_becomes_a_node(api):
    api.patch("/settings", deny_terms=["Nightjar"])
    api.say("I work on Nightjar. I live in 12 Elm Street. I report to boss@example.org. I use Rust.")
    api.post("/messages", user_id="ada", messages=[{"role": "user", "name": "a@example.org", "content": "I use Go."}])
    work()
    assert {node["name"] for node in api.graph()["nodes"]} == {"User", "Rust", "Go"}


def test_a_tenant_sets_its_own_policy_and_the_change_is_audited_without_the_terms(api, outsider):
    text = "Nightjar: help@example.org, ines@example.org, 84.113.57.201"
    api.patch("/settings", deny_terms=["nightjar"], allow_terms=["help@example.org"], disabled_types=["IP_ADDRESS"])
    assert api.remember(text)["content"] == "<DENIED_TERM>: help@example.org, <EMAIL_ADDRESS>, 84.113.57.201"
    assert outsider.post("/pii/scrub", text=text)["text"] == "Nightjar: <EMAIL_ADDRESS>, <EMAIL_ADDRESS>, <IP_ADDRESS>"
    assert events(api, action="policy_changed")[0]["details"] == {
        "deny_terms": 1,
        "allow_terms": 1,
        "disabled_types": ["IP_ADDRESS"],
    }
    assert tables_holding("nightjar") == set()
    assert api.patch("/settings", episodic_days=None)["deny_terms"] == ["nightjar"]


@pytest.mark.parametrize("required", ["EMAIL_ADDRESS", "PHONE_NUMBER", "BR_CPF"])
def test_some_types_cannot_be_turned_off(api, required):
    response = api.request("PATCH", "/settings", {"disabled_types": [required]})
    assert response.status_code == 400
    assert required in response.json()["error"]["message"]


def test_exports_previews_and_erasures_are_recorded(api):
    api.say("Hello")
    for action in ("preview", "export", "forget"):
        api.post(f"/users/{action}", user_id="ada")
    rows = [row for row in events(api) if row["action"] in ("subject_viewed", "user_exported", "user_forgotten")]
    assert [row["action"] for row in rows] == ["user_forgotten", "user_exported", "subject_viewed"]
    assert len({row["subject"] for row in rows} - {None}) == 1
    assert events(api, since=rows[1]["timestamp"], until=rows[1]["timestamp"]) == [rows[1]]


def test_the_database_refuses_updates_and_deletes_but_for_the_retention_period(api):
    with api.scope():
        old = AuditEvent.objects.create(actor="system", action="old", timestamp=timezone.now() - timedelta(days=40))
    for change in (lambda rows: rows.update(actor="x"), lambda rows: rows.delete()):
        with pytest.raises(DatabaseError, match="append-only"), api.scope():
            change(AuditEvent.objects.filter(id=old.id))
    assert api.request("PATCH", "/settings", {"audit_days": 29}).status_code == 400
    api.patch("/settings", audit_days=30)
    do_chores(api)
    assert [row["action"] for row in events(api)] == [
        "audit_trimmed",
        "policy_changed",
        "key_created",
        "tenant_created",
    ]
