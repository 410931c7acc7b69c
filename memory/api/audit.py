from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Id, Time
from memory.api.outputs import Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.content.content_json import describe_event
from memory.privacy.audit import Action, select_events
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject


class AuditQuery(PageQuery):
    user_id = Id(default=None)
    action = s.ChoiceField([action.value for action in Action], default="")
    since = Time(default=None)
    until = Time(default=None)


class EntityFound(Output):
    type = s.CharField()
    score = s.FloatField()


class AuditEventOut(Output):
    id = s.UUIDField()
    timestamp = s.DateTimeField()
    actor = s.CharField()
    subject = s.UUIDField(allow_null=True, help_text="The subject's internal id, as `GET /users` gives it.")
    agent_id = s.CharField(allow_null=True)
    action = s.CharField()
    entities_found = EntityFound(many=True)
    original_hash = s.CharField(allow_null=True)
    details = s.DictField()


class AuditView(ApiView):
    scopes = {"get": "admin"}

    @extend_schema(parameters=[AuditQuery], responses=page_of(AuditEventOut))
    def get(self, request: Request) -> Response:
        """The audit log, newest first."""
        query = self.read_query(AuditQuery)
        with tenant_scope(self.actor.tenant.id):
            subject = find_subject(query["user_id"]) if query["user_id"] else None
            events = select_events(subject=subject, action=query["action"], since=query["since"], until=query["until"])
            if query["user_id"] and subject is None:
                events = events.none()
            return paginate(request, query, events, describe_event, ("-timestamp", "-id"))
