from datetime import UTC, datetime, time
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from rest_framework import serializers as s

from memory.api.fields import Input
from memory.content.content_json import iso
from memory.models import AuditEvent, Subject
from memory.privacy.audit import Action, record, select_events
from memory.privacy.scrubbing import ENTITY_TYPES
from memory.tenancy.subjects import find_subject
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import name_actors, paginate, respond_with_csv
from shirube_site.console.routing import ConsoleRequest, page, show, url_for

TYPES = sorted({*ENTITY_TYPES, "DENIED_TERM"})
CSV_HEADER = ("time", "action", "actor", "subject", "agent_id", "entities_found", "original_hash", "details")


class AuditFilters(Input):
    action = s.ChoiceField(sorted(action.value for action in Action), required=False)
    type = s.ChoiceField(TYPES, required=False)
    subject = s.UUIDField(required=False)
    since = s.DateField(required=False)
    until = s.DateField(required=False)


def _select(filters: dict[str, Any]) -> QuerySet[AuditEvent]:
    """A subject who was erased can still be filtered by, through the internal id that leads to nobody."""
    subject_id = filters.get("subject")
    return select_events(
        subject=subject_id and (Subject.objects.filter(id=subject_id).first() or subject_id),
        action=filters.get("action", ""),
        entity_type=filters.get("type", ""),
        since=datetime.combine(filters["since"], time.min, UTC) if "since" in filters else None,
        until=datetime.combine(filters["until"], time.max, UTC) if "until" in filters else None,
    )


def describe_events(request: ConsoleRequest, events: QuerySet[AuditEvent]) -> dict[str, Any]:
    """The context of parts/events.html."""
    rows = paginate(request, events.order_by("-timestamp", "id"))
    subjects = Subject.objects.filter(id__in={event.subject for event in rows if event.subject})
    return {
        "rows": rows,
        "actors": name_actors(event.actor for event in rows),
        "subjects": {subject.id: subject.user_id or "Shared scope" for subject in subjects},
    }


def _count_types(events: QuerySet[AuditEvent]) -> list[tuple[str, int]]:
    sql, params = events.filter(action=Action.PII_ANONYMIZATION).values("entities_found").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT entity->>'type', count(*) FROM ({sql}) events, jsonb_array_elements(entities_found) entity "
            "GROUP BY 1 ORDER BY 2 DESC, 1",
            params,
        )
        return cursor.fetchall()


@page("audit/", "audit", Right.AUDIT)
def show_audit_log(request: ConsoleRequest) -> HttpResponse:
    """The form is posted, and its user id swapped for the internal one, before the filters go into the URL."""
    filters = read_form(request.POST or request.GET, AuditFilters)
    user_id, unknown = request.POST.get("user_id", ""), False
    if user_id:
        subject = find_subject(user_id)
        unknown = subject is None
        filters["subject"] = subject and subject.id
    if request.POST and not unknown:
        return redirect(f"{url_for(request, 'audit')}?{urlencode(filters)}")
    events = AuditEvent.objects.none() if unknown else _select(filters)
    shares = [] if unknown else _count_types(events)
    chosen = Subject.objects.filter(id=filters["subject"]).first() if filters.get("subject") else None
    return show(
        request,
        "audit",
        "PII audit",
        filters=filters,
        user_id=user_id or (chosen and chosen.user_id) or "",
        unknown=unknown,
        actions=sorted(Action),
        types=TYPES,
        shares=shares,
        **describe_events(request, events),
    )


@page("audit/export/", "audit_csv", Right.AUDIT)
def export_audit_log(request: ConsoleRequest) -> HttpResponse:
    """Subjects are given by their internal ids, so that the file needs no erasing either."""
    events = _select(read_form(request.GET, AuditFilters))
    actors = name_actors(events.values_list("actor", flat=True).distinct())
    rows = (
        (
            iso(event.timestamp),
            event.action,
            actors.get(event.actor, event.actor),
            event.subject,
            event.agent_id,
            " ".join(entity["type"] for entity in event.entities_found),
            event.original_hash,
            " ".join(f"{name}={value}" for name, value in event.details.items()),
        )
        for event in events.order_by("timestamp").iterator()
    )
    response = respond_with_csv("audit", CSV_HEADER, rows)
    record(request.actor, Action.AUDIT_EXPORTED)
    return response
