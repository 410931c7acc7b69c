"""What a request must be able to show later: who approved it, why, when, and what was changed."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.utils import timezone

from memory.compliance.notes import delete_old_notes
from memory.models import PrivacyRequest
from tests.memory.compliance.steps import audit, code, open_request, read, step, steps
from tests.support.api import do_chores
from tests.support.database import as_admin, tables_holding


def days_ago(days):
    return (timezone.now().date() - timedelta(days)).isoformat()


def test_two_people_are_enough_and_nothing_is_exported_before_approval(api):
    api.send("I sail to Quillharbour.")
    api.patch("/settings", require_second_approver=True)
    colleague, request = api.with_scopes("erase"), open_request(api, kind="access", user_id="ada")
    steps(colleague, request, "verify")
    assert code(step(api, request, "export")) == code(step(colleague, request, "approve")) == "second_approver_needed"
    assert "Quillharbour" in str(steps(api, request, "approve", "export"))

    step(api, request, "verify", user_id="ada")
    assert code(step(api, request, "export")) == code(step(api, request, "approve")) == "second_approver_needed"
    assert steps(colleague, request, "approve")["status"] == "approved"


def test_a_direct_export_waits_for_the_second_approver_and_uses_the_approval_up(api):
    api.send("I sail to Quillharbour.")
    api.patch("/settings", require_second_approver=True)
    refusals = [api.request("POST", "/users/export", {"user_id": "ada"}) for _ in range(2)]
    [request] = api.get("/privacy-requests")["results"]
    assert {(each.status_code, code(each)) for each in refusals} == {(409, "second_approver_needed")}
    assert request["id"] in refusals[0].json()["error"]["message"]

    steps(api.with_scopes("erase"), request, "approve")

    assert "Quillharbour" in str(api.post("/users/export", user_id="ada"))
    assert read(api, request)["status"] == "completed"
    assert api.request("POST", "/users/export", {"user_id": "ada"}).status_code == 409


def test_reason_codes_outlive_erasure(api):
    api.send("Hello")
    request = open_request(api, user_id="ada")
    assert step(api, request, "extend", reason_code="legal_claims").status_code == 400
    assert step(api, request, "deny", reason_code="other").status_code == 400
    step(api, request, "extend", reason_code="complex")
    step(api, request, "deny", reason_code="legal_claims", reason="Quillfeather is suing")
    assert tables_holding("Quillfeather")
    api.post("/users/forget", user_id="ada")
    assert [each["reason_code"] for each in read(api, request)["steps"]] == [None, "complex", "legal_claims"]
    assert "legal_claims" in [event["details"].get("reason") for event in audit(api, "privacy_request")]
    assert tables_holding("Quillfeather") == set()


def test_notes_and_hashes_go_after_their_period_unless_open_held_or_kept(api):
    api.send("Hello")
    api.post("/users/hold", user_id="ada")
    unmatched = open_request(api, identifier="quill@example.org", note="Quillfeather wrote")
    steps(api, unmatched, "cancel")
    steps(api, open_request(api, user_id="ada", note="Marrowgate wrote"), "cancel")
    open_request(api, user_id="bruno", note="Stillopen wrote")
    with api.scope():
        PrivacyRequest.objects.exclude(closed_at=None).update(closed_at=timezone.now() - timedelta(40))
        [identifier_hash] = PrivacyRequest.objects.get(id=unmatched["id"]).identifier_hashes
    for days in (None, 41):
        api.patch("/settings", request_note_days=days)
        delete_old_notes(api.actor.tenant)
    assert tables_holding("Quillfeather") and tables_holding(identifier_hash)

    api.patch("/settings", request_note_days=39)
    do_chores(api)

    assert tables_holding("Quillfeather") == tables_holding(identifier_hash) == set()
    assert tables_holding("Marrowgate") and tables_holding("Stillopen")


@pytest.mark.parametrize(
    ("fields", "method", "path", "change"),
    [
        ({"received_on": days_ago(40)}, "POST", "/extend", {"reason": "Busy"}),
        ({"received_on": days_ago(40)}, "PATCH", "", {"received_on": days_ago(1)}),
        ({"received_on": days_ago(20), "law": "lgpd"}, "PATCH", "", {"law": "gdpr"}),
    ],
)
def test_moving_a_due_date_that_has_passed_keeps_the_request_late(api, fields, method, path, change):
    request = open_request(api, user_id="ada", **fields)
    moved = api.request(method, f"/privacy-requests/{request['id']}{path}", change).json()
    assert moved["due_on"] > days_ago(0)
    assert (moved["overdue"], moved["missed_on"]) == (True, request["due_on"])
    with api.scope():
        assert PrivacyRequest.objects.filter(PrivacyRequest.overdue()).count() == 1
    assert steps(api, request, "verify", "approve", "run").items() >= {"late": True, "overdue": False}.items()


def test_an_extension_is_on_time_until_an_earlier_arrival_shows_otherwise(api):
    request = open_request(api, user_id="ada")
    assert step(api, request, "extend", reason="Busy").json()["late"] is False
    assert api.patch(f"/privacy-requests/{request['id']}", received_on=days_ago(40))["late"] is True


def test_the_upgrade_marks_extensions_that_were_late(api):
    requests = [open_request(api, user_id="ada", received_on=days_ago(days)) for days in (40, 5)]
    for request in requests:
        step(api, request, "extend", reason="Busy")
    as_admin("UPDATE memory_privacyrequest SET missed_on = NULL")
    [(name,)] = as_admin("SELECT name FROM django_migrations WHERE name LIKE '%%request_coverage_and_receipts'")
    as_admin(import_module(f"memory.migrations.{name}").MARK_LATE_EXTENSIONS)
    assert [read(api, request)["missed_on"] for request in requests] == [requests[0]["due_on"], None]


def test_an_edit_is_logged_with_its_old_and_new_values(api):
    request = open_request(api, user_id="ada", received_on="2025-03-05")
    edited = api.patch(f"/privacy-requests/{request['id']}", law="lgpd")
    assert edited["steps"][-1]["changes"] == {
        "law": {"old": "gdpr", "new": "lgpd"},
        "due_on": {"old": "2025-04-05", "new": "2025-03-20"},
    }
    [details] = [each["details"] for each in audit(api, "privacy_request") if each["details"]["step"] == "edited"]
    assert details.items() >= {"old_law": "gdpr", "new_law": "lgpd", "new_due_on": "2025-03-20"}.items()


def test_a_request_is_found_by_its_reference(api):
    request, _ = (open_request(api, user_id="ada") for _ in range(2))
    found = api.get("/privacy-requests", reference=request["reference"].upper())["results"]
    assert [each["id"] for each in found] == [request["id"]]
    assert api.get("/privacy-requests", reference="nonsense")["results"] == []
