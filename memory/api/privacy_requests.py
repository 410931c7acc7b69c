from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api import privacy_serializers as shared
from memory.api.base import ANY_SCOPE, ApiView, respond
from memory.api.fields import Id, Input, Text
from memory.api.outputs import Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.compliance import deadlines, disclosure, fulfilment, preview, requests, verification
from memory.compliance.receipts import find_receipt
from memory.compliance.remnants import MENTION, QUOTE
from memory.compliance.request_json import describe_request
from memory.content.idempotency import Outcome
from memory.models import PrivacyRequest, PrivacyStep
from memory.privacy.signing import encode, public_key_pem
from memory.tenancy.scope import tenant_scope

PEM = "application/x-pem-file"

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
    user_ids = s.ListField(
        child=Id(),
        max_length=verification.MAX_SUBJECTS,
        required=False,
        help_text="Every subject that is the requester, in place of `user_id`. Empty if none is.",
    )


class ReasonIn(Input):
    reason = Text(max_length=MAX_NOTE_CHARS, required=False, help_text="Needed unless `reason_code` says why.")
    reason_code = s.ChoiceField(PrivacyStep.Denial.values, required=False, help_text="It outlives `reason`.")


class ExtendIn(ReasonIn):
    reason_code = s.ChoiceField(PrivacyStep.Extension.values, required=False, help_text="It outlives `reason`.")
    months = s.IntegerField(min_value=1, max_value=deadlines.MAX_EXTENSION_MONTHS, required=False)


class RunRequestIn(Input):
    accept_changes = s.BooleanField(default=False, help_text="Go ahead even if data has arrived since the last review.")


class RequestQuery(PageQuery):
    status = s.ChoiceField(PrivacyRequest.Status.values, required=False)
    kind = s.ChoiceField(PrivacyRequest.Kind.values, required=False)
    reference = s.CharField(max_length=36, required=False)


class StepOut(Output):
    step = s.CharField()
    actor = s.CharField()
    at = s.DateTimeField()
    note = s.CharField(allow_null=True)
    reason_code = s.CharField(allow_null=True)
    changes = s.DictField(child=s.DictField(), help_text="The `old` and `new` value of whatever the step changed.")


class RemnantOut(Output):
    kind = s.ChoiceField([MENTION, QUOTE])
    store = s.CharField()
    id = s.UUIDField()


class RequestOut(shared.ReceiptOut):
    user_id = s.CharField(allow_null=True, help_text="Null until it is known who is meant, and after their erasure.")
    user_ids = s.ListField(child=s.CharField(), help_text="Every subject that it covers. `user_id` is the first.")
    matches = shared.MatchOut(many=True)
    legal_hold_since = s.DateTimeField(allow_null=True)
    overdue = s.BooleanField(help_text="It is open, and late.")
    missed_on = s.DateField(allow_null=True, help_text="A due date that had passed when it was moved.")
    error = s.CharField(allow_null=True)
    steps = StepOut(many=True)
    to_review = RemnantOut(many=True, help_text="Other people's rows that still name or quote an erased person.")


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
            if "reference" in query:
                rows = requests.with_reference(rows, query["reference"])
            return paginate(request, query, rows.prefetch_related("steps"), describe_request, ("due_on", "id"))

    @extend_schema(request=RequestIn, responses={201: RequestOut})
    def post(self, request: Request) -> Response:
        """Record a request, for a `user_id` or for an `identifier`."""
        data = self.read_body(RequestIn)

        def write() -> Outcome:
            body = self.describe(requests.open_request(actor=self.actor, **data))
            # The record may outlive the people whom the answer names.
            steps = [step | {"note": None} for step in body["steps"]]
            nameless = {"user_id": None, "user_ids": [], "matches": [], "steps": steps}
            return Outcome(201, body, replay_body=body | nameless)

        return respond(self.create_once(write))


class RequestView(PrivacyView):
    scopes = {"get": "erase", "patch": "erase"}

    @extend_schema(responses=RequestOut)
    def get(self, request: Request, request_id: UUID) -> Response:
        """The request. Once it is completed, it has its receipt's fields and a signature of its own."""
        with tenant_scope(self.actor.tenant.id):
            return Response(describe_request(requests.find_request(request_id)))

    @extend_schema(request=RequestEditIn, responses=RequestOut)
    def patch(self, request: Request, request_id: UUID) -> Response:
        """Correct the received date or the law, and with them the due date."""
        changes = self.read_body(RequestEditIn)
        return Response(self.describe(deadlines.edit_request(actor=self.actor, request_id=request_id, **changes)))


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
        return Response(preview.preview_request(actor=self.actor, request_id=request_id, **data))


class ExportView(PrivacyView):
    @extend_schema(request=shared.ExportIn, responses=shared.EXPORT_RESPONSES)
    def post(self, request: Request, request_id: UUID) -> HttpResponseBase:
        """Everything about the person, once the request is verified, and approved if that takes two people."""
        data = self.read_body(shared.ExportIn)
        return shared.respond_with_export(
            request, disclosure.export_request(actor=self.actor, request_id=request_id), **data
        )


def respond_with_receipt(receipt: dict[str, Any]) -> HttpResponse:
    """Exactly the fields that were signed, and no byte to spare."""
    disposition = f'attachment; filename="receipt-{receipt["reference"]}.json"'
    return HttpResponse(encode(receipt), content_type="application/json", headers={"Content-Disposition": disposition})


class ReceiptView(PrivacyView):
    scopes = {"get": "erase"}

    @extend_schema(responses=shared.ReceiptOut)
    def get(self, request: Request, request_id: UUID) -> HttpResponse:
        """The signed receipt of a completed request, for `shirube receipt verify`."""
        return respond_with_receipt(find_receipt(actor=self.actor, request_id=request_id))


class PublicKeyView(ApiView):
    scopes = {"get": ANY_SCOPE}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Whoever checks a receipt has no API key."""

    @extend_schema(auth=[], responses={(200, PEM): str})
    def get(self, request: Request) -> HttpResponse:
        """The key that checks receipts and audit seals."""
        disposition = 'attachment; filename="shirube-public-key.pem"'
        headers = {"Content-Type": PEM, "Content-Disposition": disposition}
        return HttpResponse(public_key_pem(), headers=headers)


STEP_VIEWS = {
    "verify": _step_view(verification.verify_request, VerifyIn, "Record who the requester is, or correct that."),
    "preview": PreviewView,
    "export": ExportView,
    "approve": _step_view(requests.approve_request, NoteIn, "Approve a verified request."),
    "deny": _step_view(requests.deny_request, ReasonIn, "Refuse the request, with a reason."),
    "cancel": _step_view(requests.cancel_request, NoteIn, "Close a request that was withdrawn."),
    "extend": _step_view(deadlines.extend_request, ExtendIn, "Extend a GDPR request by up to two months."),
    "run": _step_view(
        fulfilment.run_request, RunRequestIn, "Carry out an approved request, or try a failed one again."
    ),
}
