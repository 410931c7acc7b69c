from datetime import timedelta

import pytest
from django.utils import timezone

from memory.accounts.tenants import delete_tenant
from memory.lib.errors import Conflict
from memory.models import Memory, Message
from tests.memory.compliance.steps import code, open_request, step, steps
from tests.support.api import do_chores
from tests.support.database import tables_holding

CPF = "529.982.247-25"


def look_up(api, identifier):
    return [(row["user_id"], row["match"]) for row in api.post("/users/lookup", identifier=identifier)["results"]]


@pytest.mark.parametrize(
    ("registered", "typed"),
    [
        ("Ines@Example.org", "ines@example.org"),
        ("+55 11 98214-3370", "(11) 98214-3370"),
        ("+351 912 345 678", "912 345 678"),
        (CPF, "52998224725"),
    ],
)
def test_a_person_is_found_by_any_spelling_and_told_apart_from_who_mentioned_them(api, registered, typed):
    api.post("/users/identifiers", user_id="ines", identifiers=[registered])
    api.say(f"My friend's details: {registered}", user_id="bruno")
    api.say(f"Mine is {registered}", user_id="ines")
    assert look_up(api, typed) == [("ines", "registered"), ("bruno", "mentioned")]
    assert tables_holding(registered) == set()


def test_a_user_id_that_is_an_identifier_counts_as_registered(api, outsider):
    api.say("Hello", user_id="ines@example.org")
    assert look_up(api, "INES@example.org") == [("ines@example.org", "registered")]
    assert look_up(outsider, "ines@example.org") == []
    assert api.request("POST", "/users/lookup", {"identifier": "Ines"}).status_code == 400


def test_from_an_address_to_a_receipt(api):
    api.say("I work at Halvern.", user_id="ines@example.org")
    api.say("Ask ines@example.org", user_id="bruno")
    request = open_request(api, identifier="ines@example.org", note="She wrote from ines@example.org")
    assert (request["status"], request["user_id"]) == ("received", "ines@example.org")
    assert code(step(api, request, "run")) == code(step(api, request, "approve")) == "wrong_state"
    assert step(api, request, "export").status_code == 409
    preview = step(api, request, "preview").json()

    done = steps(api, request, "verify", "approve", "run")

    assert [each["step"] for each in done["steps"]] == ["received", "verified", "approved", "running", "completed"]
    assert all(each["actor"].startswith("key:") and each["at"] for each in done["steps"])
    assert (done["erased"], done["remaining"], done["user_id"]) == (preview["counts"], 0, None)
    assert "ines" not in str(done)
    assert look_up(api, "ines@example.org") == [("bruno", "mentioned")]
    assert steps(api, request, "run") == done
    assert code(step(api, request, "cancel")) == "wrong_state"


def test_someone_who_only_mentioned_the_address_is_not_erased_on_that_ground(api):
    api.say("Ask ines@example.org", user_id="bruno")
    request = open_request(api, identifier="ines@example.org")
    assert (request["user_id"], request["matches"]) == (None, [{"user_id": "bruno", "match": "mentioned"}])
    assert "note" in step(api, request, "verify", user_id="bruno").json()["error"]["fields"]
    done = steps(api, request, "verify", "approve", "run")
    assert (done["subject_found"], sum(done["erased"].values())) == (False, 0)
    assert api.search("ask", "bruno") == ["Ask <EMAIL_ADDRESS>"]

    request = open_request(api, identifier="ines@example.org")
    step(api, request, "verify", user_id="bruno", note="Confirmed from the account's own login")
    assert steps(api, request, "approve", "run")["erased"]["messages"] == 1


def test_an_identifier_that_two_subjects_share_must_be_settled_by_a_person(api):
    for user_id in ("ines", "bruno"):
        api.post("/users/identifiers", user_id=user_id, identifiers=["home@example.org"])
    request = open_request(api, identifier="home@example.org")
    assert step(api, request, "verify").status_code == 400
    assert step(api, request, "verify", user_id="ines").json()["user_id"] == "ines"


def test_a_denial_needs_a_reason(api):
    request = open_request(api, user_id="ada")
    assert step(api, request, "deny").status_code == step(api, request, "deny", reason=" ").status_code == 400
    denied = step(api, request, "deny", reason="Identity not shown").json()
    assert (denied["status"], denied["steps"][-1]["note"]) == ("denied", "Identity not shown")


def test_a_tenant_can_require_a_second_person_and_forget_does_not_get_round_it(api):
    api.say("I work at Halvern.")
    api.patch("/settings", require_second_approver=True)
    waiting = api.request("POST", "/users/forget", {"user_id": "ada"})
    assert (waiting.status_code, waiting.json()["status"]) == (202, "verified")
    assert code(step(api, waiting.json(), "approve")) == "second_approver_needed"
    assert api.facts()
    assert steps(api.with_scopes("erase"), waiting.json(), "approve", "run")["status"] == "completed"


@pytest.mark.parametrize(
    ("law", "received", "due"),
    [("gdpr", "2025-03-05", "2025-04-05"), ("gdpr", "2024-01-31", "2024-02-29"), ("lgpd", "2025-01-31", "2025-02-15")],
)
def test_the_due_date_runs_from_an_editable_received_date(api, law, received, due):
    request = open_request(api, user_id="ada", law=law)
    assert request["overdue"] is False
    edited = api.patch(f"/privacy-requests/{request['id']}", received_on=received)
    assert (edited["due_on"], edited["overdue"]) == (due, True)


def test_only_a_gdpr_request_is_extended_and_by_two_months_with_a_reason(api):
    request = open_request(api, user_id="ada", received_on="2025-01-31")
    assert step(api, request, "extend").status_code == 400
    assert step(api, request, "extend", reason="Many systems").json()["due_on"] == "2025-04-30"
    assert code(step(api, request, "extend", reason="More", months=1)) == "not_extendable"
    assert code(step(api, open_request(api, user_id="ada", law="lgpd"), "extend", reason="Busy")) == "not_extendable"


def test_the_preview_lists_where_others_name_the_person(api):
    api.say("My name is Inês.", user_id="ines@example.org")
    api.say("I report to Inês.", "Inêsquecível!", "Ask ines@example.org, or Nené", user_id="bruno")
    mentions = api.post("/users/preview", user_id="ines@example.org", names=["nené"])["mentions"]
    assert {(row["user_id"], row["store"], row["excerpt"]) for row in mentions} == {
        ("bruno", "identifiers", None),
        ("bruno", "memories", "I report to Inês."),
        ("bruno", "messages", "I report to Inês."),
        ("bruno", "messages", "Ask <EMAIL_ADDRESS>, or Nené"),
        ("bruno", "nodes", "Inês"),
    }


def test_a_legal_hold_visibly_blocks_erasure_and_expiry(api):
    api.say("I work at Halvern.")
    api.say("Ledger uses Kafka.", scope="shared")
    assert api.search("Halvern")[0] == "I work at Halvern."
    api.post("/users/hold", user_id="ada")
    with api.scope():
        for model in (Message, Memory):
            model.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    do_chores(api)
    assert code(api.request("POST", "/users/forget", {"user_id": "ada"})) == "legal_hold"
    assert code(api.request("POST", "/users/merge", {"user_id": "ada", "into": "bruno"})) == "legal_hold"
    with pytest.raises(Conflict, match="legal hold"):
        delete_tenant(tenant=api.tenant, confirm=api.tenant.name)
    [request] = api.get("/privacy-requests")["results"]
    assert request["legal_hold_since"] == api.get("/users")["results"][0]["legal_hold_since"] is not None
    assert api.search("Halvern") == []
    exported = api.post("/users/export", user_id="ada")
    assert len(exported["provided"]["messages"]) == 2
    assert "I work at Halvern." in [memory["content"] for memory in exported["inferred"]["memories"]]

    api.post("/users/hold", user_id="ada", held=False)
    do_chores(api)
    assert {"memory_message", "memory_memory"}.isdisjoint(tables_holding("Halvern") | tables_holding("Ledger"))
    assert steps(api, request, "run")["status"] == "completed"


def test_an_access_request_exports_what_was_provided_apart_from_what_was_inferred(api):
    api.say("I work at Halvern. <script>x</script>", session_id="s1")
    api.remember("Likes tea")
    api.say("I work at Dunmere.", user_id="bruno")
    request = open_request(api, kind="access", user_id="ada")
    steps(api, request, "verify", "approve")
    assert code(step(api, request, "run")) == "not_exported"

    export = steps(api, request, "export")
    page = step(api, request, "export", format="html").content.decode()

    assert export["user_id"] == "ada"
    assert [row["session_id"] for row in export["provided"]["messages"]] == ["s1"]
    assert [row["content"] for row in export["provided"]["memories"]] == ["Likes tea"]
    assert ("WORKS_AT", "Halvern") in [(row["type"], row["to"]["name"]) for row in export["inferred"]["edges"]]
    assert "I work at Halvern." in [row["quote"] for row in export["inferred"]["evidence"]]
    assert page.index("&lt;script&gt;") < page.index("You work at Halvern")
    assert "<script" not in page
    assert "Dunmere" not in str(export) + page
    assert "Dunmere" in str(api.post("/users/export", user_id="bruno"))
    assert steps(api, request, "run").items() >= {"status": "completed", "erased": {}}.items()
    assert api.facts()


def test_the_export_of_an_unknown_user_id_is_empty_and_creates_nobody(api):
    api.say("I work at Halvern.")
    known = api.post("/users/export", user_id="ada")
    assert (known["subject_found"], len(known["provided"]["messages"])) == (True, 1)
    export = api.post("/users/export", user_id="stranger")
    assert (export["subject_found"], export["provided"]["messages"], export["records"]["audit"]) == (False, [], [])
    assert len(api.get("/users")["results"]) == 1
