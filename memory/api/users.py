"""Routes about one subject. They are POSTs so that a user_id or an identifier stays out of URLs."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api import privacy_serializers as shared
from memory.api.base import ApiView, respond
from memory.api.fields import Id, Input, Text
from memory.api.outputs import Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.compliance.disclosure import export_directly
from memory.compliance.fulfilment import forget_user
from memory.compliance.holds import set_hold
from memory.compliance.lookup import look_up, register_identifiers
from memory.compliance.preview import preview_user
from memory.compliance.request_json import describe_match, describe_receipt
from memory.content.content_json import describe_subject
from memory.content.idempotency import Outcome
from memory.content.merging import merge_subjects
from memory.lib.errors import ShirubeError
from memory.models import PrivacyRequest
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import list_people


class UserIn(Input):
    user_id = Id()


class UserOut(Output):
    id = s.UUIDField(help_text="The internal id, by which the audit log names the subject.")
    user_id = s.CharField()
    created_at = s.DateTimeField()
    last_active_at = s.DateTimeField()
    legal_hold_since = s.DateTimeField(allow_null=True)


class UsersView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(parameters=[PageQuery], responses=page_of(UserOut))
    def get(self, request: Request) -> Response:
        """The tenant's subjects, newest first."""
        with tenant_scope(self.actor.tenant.id):
            return paginate(request, self.read_query(PageQuery), list_people(), describe_subject)


class IdentifiersIn(UserIn):
    identifiers = s.ListField(child=s.CharField(max_length=320), allow_empty=False, max_length=100)


class IdentifiersView(ApiView):
    scopes = {"post": "write"}

    @extend_schema(request=IdentifiersIn, responses=UserOut)
    def post(self, request: Request) -> Response:
        """Say which e-mail addresses, phone numbers and CPFs are this person's. Only keyed hashes are stored."""
        return Response(describe_subject(register_identifiers(actor=self.actor, **self.read_body(IdentifiersIn))))


class LookupIn(Input):
    identifier = s.CharField(max_length=320)


class LookupOut(Output):
    results = shared.MatchOut(many=True)
    next = s.URLField(allow_null=True)


class LookupView(ApiView):
    scopes = {"post": "erase"}

    @extend_schema(request=LookupIn, responses=LookupOut)
    def post(self, request: Request) -> Response:
        """Who has this e-mail address, phone number or CPF, and who only mentioned it."""
        matches = look_up(actor=self.actor, **self.read_body(LookupIn))
        return Response({"results": [describe_match(match) for match in matches], "next": None})


class MergeIn(UserIn):
    into = Id()


class MergeOut(UserOut):
    moved = s.DictField(child=s.IntegerField())


class MergeView(ApiView):
    scopes = {"post": "write"}

    @extend_schema(request=MergeIn, responses=MergeOut)
    def post(self, request: Request) -> Response:
        """Give everything of `user_id` to the subject `into`, as when a visitor logs in."""
        data = self.read_body(MergeIn)

        def write() -> Outcome:
            subject, moved = merge_subjects(actor=self.actor, **data)
            return Outcome(200, describe_subject(subject) | {"moved": moved}, subject)

        return respond(self.create_once(write))


class HoldFields(Input):
    held = s.BooleanField(default=True, help_text="False lifts the hold.")
    reason = Text(
        max_length=500, required=False, allow_blank=True, help_text="Why, such as a case number. It is scrubbed."
    )


class HoldIn(HoldFields, UserIn):
    pass


class HoldOut(UserOut):
    reason = s.CharField(allow_null=True)


class HoldView(ApiView):
    scopes = {"post": "erase"}

    @extend_schema(request=HoldIn, responses=HoldOut)
    def post(self, request: Request) -> Response:
        """Place or lift a legal hold, which blocks erasure, deletion, overwriting and expiry."""
        subject = set_hold(actor=self.actor, **self.read_body(HoldIn))
        return Response(describe_subject(subject) | {"reason": subject.hold_reason or None})


class UserPreviewIn(UserIn, shared.PreviewIn):
    pass


class PreviewView(ApiView):
    scopes = {"post": "erase"}

    @extend_schema(request=UserPreviewIn, responses=shared.PreviewOut)
    def post(self, request: Request) -> Response:
        """What erasure would remove, and where other subjects' data names the person."""
        return Response(preview_user(actor=self.actor, **self.read_body(UserPreviewIn)))


class UserExportIn(UserIn, shared.ExportIn):
    pass


class ExportView(ApiView):
    scopes = {"post": "erase"}

    @extend_schema(request=UserExportIn, responses=shared.EXPORT_RESPONSES)
    def post(self, request: Request) -> HttpResponseBase:
        """Everything about the person, under `provided`, `inferred` and `records`.

        Where a second approver is required, it opens a privacy request and answers 409 until that is approved.
        """
        data = self.read_body(UserExportIn)
        return shared.respond_with_export(
            request, export_directly(actor=self.actor, user_id=data["user_id"]), data["format"]
        )


class ForgetView(ApiView):
    scopes = {"post": "erase"}

    @extend_schema(request=UserIn, responses={200: shared.ReceiptOut, 202: shared.ReceiptOut})
    def post(self, request: Request) -> Response:
        """Erase the person from every store. 202 if it is still running, or is waiting for a second approver."""
        data = self.read_body(UserIn)
        key = self.idempotency_key()
        if key and (earlier := key.replay()):
            return respond(earlier)
        erasure = forget_user(actor=self.actor, **data)
        if erasure.status == PrivacyRequest.Status.FAILED:
            raise ShirubeError(f"Privacy request {erasure.id} failed. {erasure.error}", code="erasure_failed")
        if erasure.status != PrivacyRequest.Status.COMPLETED:
            return Response(describe_receipt(erasure), 202)
        return respond(self.create_once(lambda: Outcome(200, describe_receipt(erasure))))
