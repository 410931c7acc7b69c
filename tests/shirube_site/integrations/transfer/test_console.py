import html
import json
import re
import shlex

from django.core.files.uploadedfile import SimpleUploadedFile

from graphapp.transfer.exporting import FORMAT as GRAPH_FORMAT
from memory.models import Tenant
from shirube_site.console.pages.transfer import MAX_UNPACKED_BYTES
from shirube_site.console.pages.transfer_wording import reword
from shirube_site.integrations.transfer.advice import Advice
from tests.shirube_site.integrations.transfer.app_files import build_zip
from tests.shirube_site.integrations.transfer.files import FORMATS
from tests.support.api import work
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

    assert "choose which comes first" in upload(staff, file, user_id="ada").json()["error"]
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
    assert compliance.attempt("export_data", user_id="bo").json() == {
        "error": "No subject has this user id. Look it up on the Subjects page."
    }
    events = api.get("/audit", user_id="ada")["results"]
    by_them = {event["action"] for event in events if event["actor"] == f"user:{compliance.user.id}"}
    assert by_them == {"user_exported", "data_exported"}


def test_a_user_id_that_was_typed_with_spaces_is_trimmed(api):
    api.send("Hello")
    staff = Staff(api)
    upload(staff, b"content\nTea", user_id="ada ")

    assert [user["user_id"] for user in api.get("/users")["results"]] == ["ada"]
    assert api.get("/memories", user_id="ada")["results"][0]["content"] == "Tea"
    assert json.loads(staff.attempt("export_data", user_id=" ada ").getvalue())["user_id"] == "ada"
    assert staff.attempt("export_data", user_id=" ").status_code == 400


def test_errors_and_reports_are_in_the_pages_own_words(api):
    staff = Staff(api)
    rows = b"user_id,content,created_at\nbo,Tea,\n,Nobody's,\nbo,Cake,soon\nbo,,2024-03-25\n"
    report, with_owner = (upload(staff, rows, **fields).json()["html"] for fields in ({}, {"user_id": "ada"}))
    files = [b"content\nTea", b"Dear diary", b"%PDF-1.4", json.dumps({"format": GRAPH_FORMAT}).encode()]
    errors = [upload(staff, file).json()["error"] for file in files]

    assert "Line 3: It does not say whose it is. Fill in “User id”" in report
    assert "Line 4: Date: This is not a date" in report
    assert "Line 5: Text: It is missing." in report
    assert "“User id” is only for rows that name nobody" in with_owner
    assert errors[0] == "The file does not say whose data it is. Fill in “User id”."
    assert re.findall(r"--\w+|\w+_\w+|POST|pandoc", " ".join([report, with_owner, *errors])) == []
    assert re.findall(r"--\w+|\w+_\w+|POST|`", " ".join(map(reword, Advice))) == []


def test_the_commands_on_the_page_can_be_pasted(api):
    Tenant.objects.filter(id=api.tenant.id).update(name=(name := "Bo's  $HOME; shop"))
    commands = re.findall(r'<code class="sh-text">(shirube .*?)</code>', Staff(api).read("transfer"))

    assert [shlex.split(html.unescape(command)) for command in commands] == [
        ["shirube", verb, "FILE", "--tenant", name] for verb in ("import", "export")
    ]


def test_a_chat_with_names_is_imported_once_the_form_names_the_person(api):
    staff, file = Staff(api), b"sender,message\nAna,I work at Halvern.\nMarvin,I live in Oslo.\n"

    assert '"Ana", "Marvin". Under “The person in a chat”' in upload(staff, file, user_id="ada").json()["error"]
    assert "Added 2 rows." in upload(staff, file, user_id="ada", persons="Ana\r\n").json()["html"]
    work()
    assert api.facts() == {"@user WORKS_AT Halvern"}


def test_an_exports_zip_is_imported_unless_it_unpacks_to_too_much_for_a_page(api):
    staff, large = Staff(api), build_zip({"conversations.json": b" " * (MAX_UNPACKED_BYTES + 1)})

    assert "Added 1 row." in upload(staff, FORMATS["chatgpt"]("ada", "Hi", "2024-03-25")).json()["html"]
    assert upload(staff, large).json()["error"].endswith("over 32 MiB. Run the command that is shown under “File”.")
