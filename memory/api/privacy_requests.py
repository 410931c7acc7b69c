from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api import privacy_serializers as shared
from memory.api.base import ApiView, respond
from memory.api.fields import Id, Input, Text
from memory.api.outputs import Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.compliance import fulfilment, requests
from memory.compliance.request_json import describe_request
from memory.content.idempotency import Outcome
from memory.models import PrivacyRequest
from memory.tenancy.scope import tenant_scope

MAX_NOTE_CHARS = 2000


class NoteIn(Input):
    note = Text(max_length=MAX_NOTE_CHARS, allow_blank=True, required=False)


class RequestEditIn(Input):
    law = s.ChoiceField(PrivacyRequest.Law.values, required=False, help_text="`lgpd` for a `pt` tenant, else `gdpr`.")
    received_on = s.DateField(required=False, help_text="The due date runs from this day. Today, by default.")


class RequestIn(NoteIn, RequestEditIn):
    kind = s.ChoiceField(PrivacyRequest.Kind.values)
    user_id = Id(required=False)
    identifier = s.CharField(max_length=320, required=False, help_text="An e-mail address, phone number or CPF.")


class VerifyIn(NoteIn):
    user_id = Id(required=False)


class ReasonIn(Input):
    reason = Text(max_length=MAX_NOTE_CHARS)


class ExtendIn(ReasonIn):
    months = s.IntegerField(min_value=1, max_value=requests.MAX_EXTENSION_MONTHS, required=False)


class RequestQuery(PageQuery):
    status = s.ChoiceField(PrivacyRequest.Status.values, required=False)
    kind = s.ChoiceField(PrivacyRequest.Kind.values, required=False)


class StepOut(Output):
    step = s.CharField()
    actor = s.CharField()
    at = s.DateTimeField()
    note = s.CharField(allow_null=True)


class RequestOut(shared.ReceiptOut):
    kind = s.ChoiceField(PrivacyRequest.Kind.values)
    law = s.ChoiceField(PrivacyRequest.Law.values)
    user_id = s.CharField(allow_null=True, help_text="Null until it is known who is meant, and after their erasure.")
    matches = shared.MatchOut(many=True)
    legal_hold_since = s.DateTimeField(allow_null=True)
    received_on = s.DateField()
    due_on = s.DateField()
    overdue = s.BooleanField()
    error = s.CharField(allow_null=True)
    steps = StepOut(many=True)


class PrivacyView(ApiView):
    scopes = {"post": "erase"}

    def describe(self, request: PrivacyRequest) -> dict[str, Any]:
        with tenant_scope(self.actor.tenant.id):
            return describe_request(request)


class RequestsView(PrivacyView):
    scopes = {"get": "erase", "post": "erase"}

    @extend_schema(parameters=[RequestQuery], responses=page_of(RequestOut))
    def get(self, request: Request) -> Response:
        """Privacy requests, by due date."""
        query = self.read_query(RequestQuery)
        with tenant_scope(self.actor.tenant.id):
            rows = PrivacyRequest.objects.filter(**{name: query[name] for name in ("status", "kind") if name in query})
            return paginate(request, query, rows.prefetch_related("steps"), describe_request, ("due_on", "id"))

    @extend_schema(request=RequestIn, responses={201: RequestOut})
    def post(self, request: Request) -> Response:
        """Record a request, for a `user_id` or for an `identifier`."""
        data = self.read_body(RequestIn)

        def write() -> Outcome:
            body = self.describe(requests.open_request(actor=self.actor, **data))
            # The record may outlive the people whom the answer names.
            nameless = {"user_id": None, "matches": [], "steps": [step | {"note": None} for step in body["steps"]]}
            return Outcome(201, body, replay_body=body | nameless)

        return respond(self.create_once(write))


class RequestView(PrivacyView):
    scopes = {"get": "erase", "patch": "erase"}

    @extend_schema(responses=RequestOut)
    def get(self, request: Request, request_id: UUID) -> Response:
        """The request, which is also its receipt once it is completed."""
        with tenant_scope(self.actor.tenant.id):
            return Response(describe_request(requests.find_request(request_id)))

    @extend_schema(request=RequestEditIn, responses=RequestOut)
    def patch(self, request: Request, request_id: UUID) -> Response:
        """Correct the received date or the law, and with them the due date."""
        changes = self.read_body(RequestEditIn)
        return Response(self.describe(requests.edit_request(actor=self.actor, request_id=request_id, **changes)))


def _step_view(take_step: Callable[..., PrivacyRequest], fields: type[Input], description: str) -> type[ApiView]:
    class StepView(PrivacyView):
        @extend_schema(request=fields, responses=RequestOut, description=description)
        def post(self, request: Request, request_id: UUID) -> Response:
            return Response(self.describe(take_step(actor=self.actor, request_id=request_id, **self.read_body(fields))))

    return StepView


class PreviewView(PrivacyView):
    @extend_schema(request=shared.PreviewIn, responses=shared.PreviewOut)
    def post(self, request: Request, request_id: UUID) -> Response:
        """What erasure would remove, and where other subjects' data names the person."""
        data = self.read_body(shared.PreviewIn)
        return Response(fulfilment.preview_request(actor=self.actor, request_id=request_id, **data))


class ExportView(PrivacyView):
    @extend_schema(request=shared.ExportIn, responses=shared.EXPORT_RESPONSES)
    def post(self, request: Request, request_id: UUID) -> HttpResponse:
        """Everything about the person, once the request is verified."""
        data = self.read_body(shared.ExportIn)
        return shared.respond_with_export(fulfilment.export_request(actor=self.actor, request_id=request_id), **data)


STEP_VIEWS = {
    "verify": _step_view(requests.verify_request, VerifyIn, "Record that the requester is who they say."),
    "preview": PreviewView,
    "export": ExportView,
    "approve": _step_view(requests.approve_request, NoteIn, "Approve a verified request."),
    "deny": _step_view(requests.deny_request, ReasonIn, "Refuse the request, with a reason."),
    "cancel": _step_view(requests.cancel_request, NoteIn, "Close a request that was withdrawn."),
    "extend": _step_view(requests.extend_request, ExtendIn, "Extend a GDPR request by up to two months."),
    "run": _step_view(fulfilment.run_request, Input, "Carry out an approved request, or try a failed one again."),
}
