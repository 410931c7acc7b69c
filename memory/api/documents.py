import re
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Id, Metadata, Scoped, Text, Write
from memory.api.outputs import Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.api.waiting import respond_to_write
from memory.content.content_json import describe_document
from memory.content.documents import delete_document, hash_name, list_documents, save_document
from memory.content.idempotency import Outcome
from memory.lib import limits
from memory.lib.errors import found
from memory.models import Job, Memory, unexpired
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_scope

# How a PDF, a ZIP (as Word's files are) and an image begin: as they are, in base64, or as a data URL.
_BINARY_START = re.compile(r"\s*(?:%PDF-\d|PK\x03\x04|JVBERi0|UEsDB|iVBORw0KGgo|/9j/4|data:[\w/.+-]+;base64,)")
# Control characters, and what a decoder leaves of bytes that are not text.
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1a\ufffd\ud800-\udfff]")
UNPRINTABLE_SHARE = 0.05


class DocumentText(Text):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            max_length=limits.MAX_DOCUMENT_CHARS,
            error_messages={"max_length": limits.DOCUMENT_TOO_LONG},
            help_text="Markdown or plain text.",
            **kwargs,
        )

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if _BINARY_START.match(text) or len(_UNPRINTABLE.findall(text)) > UNPRINTABLE_SHARE * len(text):
            raise s.ValidationError(limits.NOT_TEXT)
        return text


class DocumentIn(Write):
    agent_id = None  # type: ignore[assignment]
    name = Id(help_text="The same name in the same scope replaces the document.")
    content = DocumentText()
    metadata = Metadata(required=False, help_text="Every section gets it too.")


class DocumentQuery(Scoped, PageQuery):
    name = Id(required=False, help_text="Only the document that was sent under this name.")


class DocumentOut(Output):
    id = s.UUIDField()
    name = s.CharField()
    scope = s.ChoiceField(["user", "shared"])
    metadata = s.DictField()
    section_count = s.IntegerField()
    created_at = s.DateTimeField()
    updated_at = s.DateTimeField()


class SectionOut(Output):
    id = s.UUIDField(help_text="The id of its memory.")
    content = s.CharField(help_text="The first line is its heading path.")


class WholeDocumentOut(DocumentOut):
    sections = SectionOut(many=True)


class SavedDocumentOut(DocumentOut):
    added = s.IntegerField(help_text="How many sections are new or changed.")
    removed = s.IntegerField(help_text="How many sections of the last version are gone or changed.")
    job_id = s.UUIDField(allow_null=True, help_text="Null if nothing had to be queued.")
    status = s.ChoiceField(Job.Status.values, allow_null=True, help_text="The job's status.")


class DocumentsView(ApiView):
    scopes = {"get": "read", "post": "write"}

    @extend_schema(parameters=[DocumentQuery], responses=page_of(DocumentOut))
    def get(self, request: Request) -> Response:
        """One subject's documents, or the shared ones, newest first."""
        query, tenant = self.read_query(DocumentQuery), self.actor.tenant
        with tenant_scope(tenant.id):
            documents = list_documents().filter(subject=find_scope(query["user_id"], shared=query["shared"]))
            if "name" in query:
                documents = documents.filter(name_hash=hash_name(tenant, query["name"]))
            return paginate(request, query, documents, describe_document)

    @extend_schema(request=DocumentIn, responses={201: SavedDocumentOut, 200: SavedDocumentOut})
    def post(self, request: Request) -> HttpResponse:
        """Scrub a document, and store each section as a semantic memory. Replacing one answers 200."""
        data = self.read_body(DocumentIn)
        wait = data.pop("wait")

        def write() -> Outcome:
            saved = save_document(actor=self.actor, **data)
            with tenant_scope(self.actor.tenant.id):
                body = describe_document(saved.document) | {"added": saved.added, "removed": saved.removed}
            body |= {"job_id": saved.job_id and str(saved.job_id), "status": saved.job_id and Job.Status.QUEUED.value}
            return Outcome(201 if saved.created else 200, body, saved.author, saved.section_ids.values())

        return respond_to_write(self, self.create_once(write), wait=wait)


class DocumentView(ApiView):
    scopes = {"get": "read", "delete": "write"}

    @extend_schema(responses=WholeDocumentOut)
    def get(self, request: Request, document_id: UUID) -> Response:
        """The document with its sections, in order."""
        with tenant_scope(self.actor.tenant.id):
            document = found(list_documents().filter(id=document_id).first(), "document")
            sections = Memory.objects.filter(unexpired(), document=document).order_by("position")
            return Response(describe_document(document) | {"sections": list(sections.values("id", "content"))})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, document_id: UUID) -> Response:
        """Delete the document, its sections, and the facts that rested on them alone."""
        delete_document(actor=self.actor, document_id=document_id)
        return Response(status=204)
