from datetime import datetime, time
from typing import Any
from uuid import UUID

from django.utils.dateparse import parse_date
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Id, Time
from memory.api.outputs import Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.content.content_json import describe_event
from memory.privacy.audit import LOGGED_TYPES, NEWEST_FIRST, Action, find_subjects, search_events
from memory.tenancy.scope import tenant_scope


class LastTime(Time):
    """As in the console, a date alone takes in the whole of that day."""

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        return datetime.combine(moment, time.max, moment.tzinfo) if parse_date(value) else moment


class AuditQuery(PageQuery):
    user_id = Id(default=None)
    subject = s.UUIDField(default=None, help_text="An internal id, in place of `user_id`. It may be an erased one.")
    type = s.ChoiceField(LOGGED_TYPES, default="", help_text="Only rows in which this type was scrubbed.")
    action = s.ChoiceField([action.value for action in Action], default="")
    since = Time(default=None)
    until = LastTime(default=None, help_text="A date alone includes that whole day, in UTC.")


class EntityFound(Output):
    type = s.CharField()
    score = s.FloatField()


class AuditEventOut(Output):
    id = s.UUIDField()
    timestamp = s.DateTimeField()
    actor = s.CharField()
    subject = s.UUIDField(allow_null=True, help_text="The subject's internal id, as `GET /users` gives it.")
    recorded_subject = s.UUIDField(allow_null=True, help_text="The id at the time. It differs after a merge.")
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
            filters = {name: query[name] for name in ("user_id", "subject", "action", "since", "until")}
            events = search_events(entity_type=query["type"], **filters)
            response = paginate(request, query, events, describe_event, NEWEST_FIRST)
            _follow_merges(response.data["results"])
            return response


def _follow_merges(rows: list[dict[str, Any]]) -> None:
    subjects = find_subjects(UUID(row["subject"]) for row in rows if row["subject"])
    present = {str(recorded): str(subject.id) for recorded, subject in subjects.items()}
    for row in rows:
        row.update(subject=present.get(row["subject"], row["subject"]), recorded_subject=row["subject"])
