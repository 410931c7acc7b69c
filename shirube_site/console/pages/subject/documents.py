"""A subject's documents, or the shared ones."""

import unicodedata
from pathlib import PurePath
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.template.defaultfilters import date, pluralize
from rest_framework import serializers as s

from memory.api.documents import DocumentText
from memory.api.fields import Input
from memory.content.by_hand import add_document, name_version
from memory.content.documents import NewDocument, delete_document, list_documents
from memory.lib.errors import Invalid, found
from memory.lib.limits import MAX_DOCUMENT_CHARS, MAX_ID_CHARS
from memory.models import Document, Memory, unexpired
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import paginate
from shirube_site.console.pages.subject.tabs import BASE, get_subject, show_tab
from shirube_site.console.routing import ConsoleRequest, action, ask, done, page, url_for
from shirube_site.integrations.transfer.readers.decoding import read_text
from shirube_site.integrations.transfer.readers.markdown_files import MARKDOWN_SUFFIXES, MAX_BYTES, TEXT_SUFFIXES

SUFFIXES = (*MARKDOWN_SUFFIXES, *TEXT_SUFFIXES)
OTHER_KIND = "This is not a Markdown (.md) or text (.txt) file. If it is a PDF or a Word file, save it as text first."
UNREADABLE = "This file cannot be read as text. Open it in the program that made it, and save it as text in UTF-8."
EMPTY = "This file has no text. Choose another."
TOO_LARGE = f"This file is too large. Split it into files of up to {MAX_DOCUMENT_CHARS:,} characters."


class UploadIn(Input):
    name = s.CharField(max_length=MAX_ID_CHARS, allow_blank=True, default="")
    replacing = s.CharField(default="")


def read_upload(file: "UploadedFile[bytes]") -> str:
    """The decoder's and the API's own refusals speak of flags and tools, so each is put in the page's words."""
    if PurePath(file.name or "").suffix.lower() not in ("", *SUFFIXES):
        raise Invalid.field("file", OTHER_KIND)
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise Invalid.field("file", TOO_LARGE)
    try:
        return DocumentText().run_validation(read_text(data, None)[0])
    except Invalid:
        raise Invalid.field("file", UNREADABLE) from None
    except s.ValidationError as error:
        codes: Any = error.get_codes()
        raise Invalid.field("file", {"blank": EMPTY, "max_length": TOO_LARGE}.get(codes[0], UNREADABLE)) from None


def _get_document(document_id: UUID) -> Document:
    return found(list_documents().select_related("subject", "contributor").filter(id=document_id).first(), "document")


@page(f"{BASE}documents/", "subject_documents")
def show_documents(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = get_subject(request, subject_id)
    documents = list_documents().filter(subject=subject).select_related("contributor")
    rows = paginate(request, documents.order_by("-updated_at", "id"))
    upload = {"suffixes": SUFFIXES, "max_chars": MAX_DOCUMENT_CHARS, "max_bytes": MAX_BYTES, "too_large": TOO_LARGE}
    contributors = [row.contributor for row in rows if row.contributor]
    return show_tab(request, subject, "documents", "documents", contributors, rows=rows, upload=upload)


@page("documents/<uuid:document_id>/", "document")
def show_document(request: ConsoleRequest, document_id: UUID) -> HttpResponse:
    document = _get_document(document_id)
    rows = paginate(request, Memory.objects.filter(unexpired(), document=document).order_by("position"))
    sections = [(row, row.content.partition("\n")[2].strip("\n")) for row in rows]
    parts: dict[str, Any] = {"document": document, "rows": rows, "sections": sections}
    return show_tab(request, document.subject, "document", "documents", rows, **parts)


@action(f"{BASE}documents/upload/", "upload_document", Right.DATA)
def upload(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    """If the name is taken, it asks first."""
    form = read_form(request.POST, UploadIn)
    if "file" not in request.FILES:
        raise Invalid.field("file", "Choose a file.")
    file = request.FILES.getlist("file")[0]
    # macOS and Linux spell an accent in a file's name differently.
    name, content = unicodedata.normalize("NFC", form["name"] or file.name or ""), read_upload(file)
    try:
        new = NewDocument.read(request.actor.tenant, name=name, content=content)
    except Invalid as error:
        raise Invalid.field("file", (error.fields or {}).get("content", [error.message])[0]) from None
    saved = add_document(actor=request.actor, subject_id=subject_id, new=new, replacing=form["replacing"])
    if isinstance(saved, Document):
        question = (
            f"There is already a document named “{saved.name}”, last changed on {date(saved.updated_at, 'j M Y, H:i')} "
            "UTC. Replace it? Sections that this file lacks go, with their facts, and no earlier version is kept."
        )
        return ask(question, replacing=name_version(saved))
    sections = f"{saved.added:,} section{pluralize(saved.added)}"
    if saved.created:
        return done(request, f"The document is stored, in {sections}.")
    replaced = f"The document is replaced: {sections} added, and {saved.removed:,} removed."
    return done(request, replaced if saved.changed else "The document already had this text.")


@action("documents/<uuid:document_id>/delete/", "delete_document", Right.DATA)
def remove(request: ConsoleRequest, document_id: UUID) -> HttpResponse:
    with tenant_scope(request.actor.tenant.id):
        then = url_for(request, "subject_documents", _get_document(document_id).subject_id)
    delete_document(actor=request.actor, document_id=document_id)
    return done(request, "The document is deleted, with the facts that rested only on it.", then=then)
