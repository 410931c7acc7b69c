import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.shirube_site.integrations.transfer.files import FORMATS
from tests.support.console import Staff
from tests.support.database import tables_holding


def upload(staff, data, **fields):
    return staff.attempt("import_file", file=SimpleUploadedFile("file", data), **fields)


def test_an_upload_is_tried_imported_and_forgotten(api):
    staff, file = Staff(api, "operator"), FORMATS["sqlite"]("ada", "I work on Wombat.", "2024-03-25")

    assert "1 row would be added" in upload(staff, file, dry_run="true").json()["html"]
    assert tables_holding("wombat") == set()
    assert "Added 1 row." in upload(staff, file).json()["html"]
    assert "memory_memory" in tables_holding("wombat")
    api.post("/users/forget", user_id="ada")
    assert tables_holding("wombat") == set()


def test_an_ambiguous_file_is_refused_until_the_form_settles_it(api):
    staff, file = Staff(api), b"content;date\nTea;01/02/2024\n"

    assert "--dates day-first" in upload(staff, file, user_id="ada").json()["error"]
    assert staff.attempt("import_file").json() == {"error": "Choose a file."}
    upload(staff, file, user_id="ada", dates="month-first")
    assert api.get("/memories", user_id="ada")["results"][0]["created_at"] == "2024-01-02T00:00:00Z"


def test_operators_import_and_compliance_staff_export(api):
    api.send("Hello")
    operator, compliance = Staff(api, "operator"), Staff(api, "compliance")

    assert operator.attempt("export_data").status_code == upload(compliance, b"content\nTea").status_code == 403
    assert "shirube import FILE" in operator.read("transfer")
    assert "Export the whole tenant" in compliance.read("transfer")
    files = [json.loads(compliance.attempt("export_data", user_id=user_id).getvalue()) for user_id in ("ada", "")]
    assert [file["format"] for file in files] == ["shirube-subject", "shirube-tenant"]
    assert compliance.attempt("export_data", user_id="bo").json() == {"error": "No subject has this user ID."}
    events = api.get("/audit", user_id="ada")["results"]
    by_them = {event["action"] for event in events if event["actor"] == f"user:{compliance.user.id}"}
    assert by_them == {"user_exported", "data_exported"}
