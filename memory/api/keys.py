from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.accounts.keys import create_key, find_bound_subject, revoke_key
from memory.api.base import ApiView, respond
from memory.api.fields import Id, Input, Time
from memory.api.outputs import Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.content.content_json import iso
from memory.content.idempotency import Outcome
from memory.models import ApiKey
from memory.tenancy.actors import ALL_SCOPES
from memory.tenancy.scope import tenant_scope


class KeyIn(Input):
    name = s.CharField(max_length=100)
    scopes = s.ListField(child=s.ChoiceField(ALL_SCOPES), allow_empty=False)
    expires_at = Time(required=False)
    user_id = Id(required=False, help_text="Bind the key to this subject. It then works only at /mcp.")


class KeyOut(Output):
    id = s.UUIDField()
    name = s.CharField()
    prefix = s.CharField()
    scopes = s.ListField(child=s.ChoiceField(ALL_SCOPES))
    user_id = s.CharField(allow_null=True, help_text="The subject that the key is bound to.")
    created_at = s.DateTimeField()
    expires_at = s.DateTimeField(allow_null=True)
    revoked_at = s.DateTimeField(allow_null=True)
    created_by = s.CharField(
        allow_null=True, help_text="As in the audit log: user:ID, key:ID or system. Null if unknown."
    )
    last_used_at = s.DateTimeField(allow_null=True, help_text="To within a minute. Null if no use has been recorded.")


class NewKeyOut(KeyOut):
    api_key = s.CharField(allow_null=True, help_text="Shown once: null when an Idempotency-Key replays the answer.")


def describe_key(key: ApiKey) -> dict[str, Any]:
    times = {name: iso(getattr(key, name)) for name in ("created_at", "expires_at", "revoked_at", "last_used_at")}
    subject = find_bound_subject(key)
    return {
        "id": str(key.id),
        "name": key.label,
        "prefix": key.prefix,
        "scopes": key.scopes,
        "user_id": subject.user_id if subject else None,
        "created_by": key.created_by or None,
    } | times


class KeysView(ApiView):
    scopes = {"get": "admin", "post": "admin"}

    @extend_schema(parameters=[PageQuery], responses=page_of(KeyOut))
    def get(self, request: Request) -> Response:
        """The tenant's API keys, without their secrets."""
        with tenant_scope(self.actor.tenant.id):
            return paginate(request, self.read_query(PageQuery), ApiKey.objects.all(), describe_key)

    @extend_schema(request=KeyIn, responses={201: NewKeyOut})
    def post(self, request: Request) -> Response:
        """Make a key with some of the calling key's scopes."""
        data = self.read_body(KeyIn)

        def write() -> Outcome:
            with tenant_scope(self.actor.tenant.id):
                key, secret = create_key(actor=self.actor, **data)
                body, subject = describe_key(key), find_bound_subject(key)
            return Outcome(201, body | {"api_key": secret}, subject, replay_body=body | {"api_key": None})

        return respond(self.create_once(write))


class KeyView(ApiView):
    scopes = {"delete": "admin"}

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key_id: UUID) -> Response:
        """Revoke a key, at once."""
        revoke_key(actor=self.actor, key_id=key_id)
        return Response(status=204)
