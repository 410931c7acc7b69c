import csv
import io
from datetime import timedelta

from django.utils import timezone

from memory.compliance.receipt_files import verify_receipt
from memory.privacy.signing import public_key
from tests.memory.compliance.steps import approved, open_request, read, users
from tests.support.api import do_chores
from tests.support.console import Staff


def refusal(staff, name, *args, **fields):
    return staff.attempt(name, *args, **fields).json()["error"]


def test_nothing_is_preselected_and_a_choice_can_be_corrected(api):
    ids = [api.post("/users/identifiers", user_id=name, identifiers=["a@example.org"])["id"] for name in ("a ", "b")]
    staff, request = Staff(api, "compliance"), open_request(api, identifier="a@example.org")
    case, page = request["id"], staff.read("request", request["id"])
    assert page.count('name="subjects"') == 2 and " checked" not in page
    assert refusal(staff, "verify_request", case).startswith("Tick each subject")
    staff.do("verify_request", case, nobody="true")
    assert "Nobody was found" in staff.read("request", case)
    staff.do("verify_request", case, subjects=ids, note="Both hers")
    assert read(api, request)["user_ids"] == ["a ", "b"]
    assert "Subjects: 2 added, 0 removed" in staff.read("request", case)


def test_what_arrived_is_shown_and_the_receipt_leads_to_what_remains(api, tmp_path):
    api.send("Hello")
    [mention] = api.send("Ask Quillfeather", user_id="bruno")["message_ids"]
    staff, case = Staff(api, "compliance"), approved(api, user_id="ada")["id"]
    staff.do("preview_request", case, names="Quillfeather")
    assert "has arrived" not in staff.read("request", case)
    api.send("More")
    assert "Reload the page to see what" in refusal(staff, "run_request", case, confirm="ERASE")
    assert "has arrived since the last review" in staff.read("request", case)
    staff.do("run_request", case, confirm="ERASE", accept_changes="true")
    do_chores(api)

    page = staff.read("request", case)
    assert users(api) == {"bruno"}
    assert "Conversations and messages" in page and "dempotency" not in page and f"#m{mention}" in page
    (tmp_path / "receipt").write_bytes(staff.attempt("request_receipt", case).content)
    assert verify_receipt(tmp_path / "receipt", public_key())["unreviewed"] == 1


def test_a_late_match_and_an_edit_are_shown(api):
    api.send("Hello", user_id="a@example.org")
    staff, case = Staff(api, "compliance"), approved(api, identifier="a@example.org")["id"]
    staff.do("edit_request", case, law="lgpd")
    staff.do("run_request", case, confirm="ERASE")
    api.post("/users/identifiers", user_id="ines", identifiers=["a@example.org"])
    do_chores(api)
    page = staff.read("request", case)
    assert "The last attempt failed" in page and "also matches now" in page and "Law: GDPR → LGPD" in page
    assert users(api) == {"a@example.org", "ines"}


def test_the_queue_and_the_register_agree_on_a_late_extension_and_give_its_reference(api):
    request = open_request(api, user_id="ada", received_on=str(timezone.now().date() - timedelta(40)))
    staff = Staff(api, "compliance")
    staff.do("extend_request", request["id"], reason_code="complex", reason="", months="2")
    assert "Overdue" in staff.read("requests")
    [row] = csv.DictReader(io.StringIO(staff.read("register_csv")))
    assert (row["on_time"], row["reference"], row["extension_reason"]) == ("no", request["reference"], "complex")
    assert "The request is complex" in staff.read("requests", post={"reference": request["reference"]})
    assert "old due on" in staff.read("audit")


def test_refusals_name_no_field(api):
    staff, case = Staff(api, "compliance"), open_request(api, user_id="ada")["id"]
    assert refusal(staff, "open_request", kind="erasure", identifier="Ada").startswith("This is not an e-mail")
    assert refusal(staff, "edit_request", case, received_on="soon") == "Give a date, such as 2026-03-31."
    assert refusal(staff, "deny_request", case, reason_code="other") == "Say what the reason is."


def test_the_period_for_notes_is_set_on_the_retention_tab(api):
    owner = Staff(api)
    owner.do("save_retention", request_note_days="90")
    assert 'name="request_note_days" value="90"' in owner.read("policies")


def test_no_button_exports_a_person_before_the_second_approver(api):
    api.send("I sail to Quillharbour.")
    api.patch("/settings", require_second_approver=True)
    staff, [ada] = Staff(api, "compliance"), api.get("/users")["results"]
    assert "Someone else must approve" in refusal(staff, "export_subject", ada["id"])
    assert "Someone else must approve" in refusal(staff, "export_data", user_id="ada")
    [request] = api.get("/privacy-requests")["results"]
    api.post(f"/privacy-requests/{request['id']}/approve")
    assert b"Quillharbour" in staff.attempt("export_subject", ada["id"]).content
