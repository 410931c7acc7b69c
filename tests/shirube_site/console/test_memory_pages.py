"""Changing what the agent believes, on a subject's Memories and Documents tabs."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from memory.tenancy.subjects import find_subject
from tests.support.api import work
from tests.support.console import Staff


@pytest.fixture
def operator(api):
    return Staff(api, "operator")


@pytest.fixture
def ada(api):
    api.send("Hello")
    with api.scope():
        return find_subject("ada").id


def listed(staff, subject, **filters):
    page = staff.client.post(staff.url("subject_memories", subject), filters, follow=True)
    return [row.content for row in page.context["rows"]]


def upload(staff, subject, data, filename="notes.md", **fields):
    return staff.attempt("upload_document", subject, file=SimpleUploadedFile(filename, data), **fields)


@pytest.mark.parametrize("where", [{"user_id": "ada"}, {"scope": "shared"}])
def test_a_memory_is_added_replaced_and_unpinned(api, operator, ada, where):
    subject = ada if "user_id" in where else api.tenant.id
    operator.do("add_memory", subject, content="Mail a@example.org", category="instruction", pinned="true")
    [old] = api.get("/memories", **where)["results"]
    assert (old["content"], old["category"], old["pinned"]) == ("Mail <EMAIL_ADDRESS>", "instruction", True)
    assert api.get("/audit", action="memory_added")["results"][0]["actor"] == f"user:{operator.user.pk}"
    assert f"Saved by {operator.user.username}" in operator.read("subject", subject)

    assert "same words" in operator.attempt("replace_memory", old["id"], content=old["content"]).json()["error"]
    operator.do("replace_memory", old["id"], content="Never send mail", category="work")
    new, old = api.get("/memories", **where)["results"]
    assert (old["replaced_by"], new["category"]) == (new["id"], "work")
    assert api.context("thanks").endswith("] Never send mail")
    operator.do("pin_memory", new["id"], pinned="false")
    assert api.context("thanks") == ""


def test_a_replacement_passes_the_filters_that_the_old_memory_did(api, operator):
    old = api.remember("Drinks tea", agent_id="barista", type="semantic", metadata={"shop": 7, "said_by": "tool"})
    operator.do("replace_memory", old["id"], content="Gave up tea")
    new = api.get("/memories", user_id="ada")["results"][0]
    assert (new["agent_id"], new["type"], new["metadata"]) == ("barista", "semantic", {"shop": 7})


def test_repeated_words_are_explained(api, operator, ada):
    api.remember("Drinks tea")
    other = api.remember("Drinks coffee")
    operator.do("add_memory", ada, content="Drinks tea")
    assert "no second one was added" in operator.read("subject_memories", ada)
    refusal = operator.attempt("edit_memory", other["id"], content="Drinks tea").json()
    assert refusal["fields"]["content"].startswith("Another memory already says this")


def test_memories_are_filtered_with_and_without_a_search(api, operator, ada):
    old = api.remember("Drinks tea", category="preference")
    api.remember("Gave up tea", category="health", replaces=old["id"])
    api.post("/documents", user_id="ada", name="tea.md", content="Brew tea hot.")
    api.remember("Has a cat", category="people", pinned=True)
    assert listed(operator, ada) == ["Has a cat", "Gave up tea", "Drinks tea"]
    assert listed(operator, ada, category="health") == ["Gave up tea"]
    assert listed(operator, ada, state="pinned") == ["Has a cat"]
    assert listed(operator, ada, state="replaced") == listed(operator, ada, memory=old["id"]) == ["Drinks tea"]
    assert sorted(listed(operator, ada, q="tea", state="current")) == ["Gave up tea", "tea.md\nBrew tea hot."]
    assert listed(operator, ada, q="tea", category="preference") == ["Drinks tea"]


def test_only_the_deletion_that_brings_a_memory_back_says_so(api, operator, ada):
    first = api.remember("Drinks tea")
    second = api.remember("Drinks coffee", replaces=first["id"])
    third = api.remember("Drinks water", replaces=second["id"])
    questions = re.findall('data-confirm="([^"]+)"', operator.read("subject_memories", ada))
    assert [re.findall("“(.+)”, becomes current again", each) for each in questions] == [["Drinks coffee"], [], []]
    operator.do("delete_memory", third["id"])
    assert listed(operator, ada, state="current") == ["Drinks coffee"]


def test_a_stale_form_changes_a_memory_only_on_purpose(api, operator, ada):
    memory = api.remember("Drinks tea")["id"]
    seen = operator.seen("subject_memories", ada)
    operator.do("pin_memory", memory, pinned="true")
    operator.do("edit_memory", memory, content="Drinks green tea", seen=seen)
    assert operator.attempt("edit_memory", memory, content="Drinks black tea", seen=seen).status_code == 409
    assert f"Reworded by {operator.user.username}" in operator.read("subject_memories", ada)

    seen = operator.seen("subject_memories", ada)
    operator.do("replace_memory", memory, content="Drinks coffee", seen=seen)
    refusal = operator.attempt("replace_memory", memory, content="Drinks water", seen=seen).json()
    assert listed(operator, ada) == ["Drinks coffee", "Drinks green tea"]
    operator.do("replace_memory", memory, content="Drinks water", seen=refusal["seen"])
    assert listed(operator, ada, state="current") == ["Drinks water"]


def test_a_stale_form_does_not_overwrite_a_holds_reason(api, ada):
    staff = Staff(api, "compliance")
    seen = staff.seen("subject_privacy", ada)
    staff.do("hold_subject", ada, held="true", reason="Case 12", seen=seen)
    assert staff.attempt("hold_subject", ada, held="true", reason="Case 13", seen=seen).status_code == 409
    assert "Case 12" in staff.read("subject_privacy", ada)


@pytest.mark.parametrize(("where", "encoding"), [({"user_id": "ada"}, "utf-16"), ({"scope": "shared"}, "cp1252")])
def test_a_document_is_uploaded_read_and_deleted(api, operator, ada, where, encoding):
    subject = ada if "user_id" in where else api.tenant.id
    text = "# billing-api\r\nOwner: Payments team\r\n## Operação\r\nNão reinicie <à noite>.\r\n"
    assert upload(operator, subject, text.encode(encoding)).status_code == 200
    work()
    [document] = api.get("/documents", **where)["results"]
    assert "2 sections · changed" in operator.read("subject_documents", subject)
    page = Staff(api, "viewer").read("document", document["id"])
    assert f'href="{operator.url("workers")}"' in page
    assert page.index("Owner: Payments team") < page.index("Operação") < page.index("Não reinicie &lt;à noite&gt;.")
    assert len(api.get("/graph", **where)["edges"]) == 1
    operator.do("delete_document", document["id"])
    assert api.get("/documents", **where)["results"] == api.get("/graph", **where)["edges"] == []


def test_a_document_is_replaced_only_in_the_version_that_was_asked_about(api, operator, ada):
    document = api.post("/documents", user_id="ada", name="notes.md", content="First")

    def read():
        return api.get(f"/documents/{document['id']}")["sections"][0]["content"]

    asked = upload(operator, ada, b"Mine").json()
    assert ("already a document named “notes.md”" in asked["question"], read()) == (True, "notes.md\nFirst")
    api.post("/documents", user_id="ada", name="notes.md", content="Theirs")
    again = upload(operator, ada, b"Mine", **asked["again_with"]).json()
    assert read() == "notes.md\nTheirs"
    upload(operator, ada, b"Mine", "other.txt", name="notes.md", **again["again_with"])
    assert read() == "notes.md\nMine"


def test_a_file_that_is_not_a_document_is_refused_in_plain_words(api, operator, ada):
    for filename, data, problem in (
        ("a.pdf", b"%PDF-1.7", "save it as text first"),
        ("a.DOCX", b"PK\x03\x04", "save it as text first"),
        ("a.txt", b"%PDF-1.7", "cannot be read as text"),
        ("a.txt", bytes(range(256)) * 9, "cannot be read as text"),
        ("a.md", b"", "has no text"),
        ("a.md", b"\xef\xbb\xbf \r\n", "has no text"),
        ("a.md", b"word " * 100_001, "too large"),
        ("a.md", b"word " * 500_000, "too large"),
    ):
        assert problem in upload(operator, ada, data, filename).json()["fields"]["file"], (filename, data[:9])
    assert api.get("/documents", user_id="ada")["results"] == []
