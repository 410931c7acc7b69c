from datetime import UTC, datetime, time
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from rest_framework import serializers as s

from memory.api.fields import Id, Input
from memory.content.content_json import iso
from memory.models import AuditEvent
from memory.privacy.audit import LOGGED_TYPES, NEWEST_FIRST, Action, find_subjects, record, search_events
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import name_actors, paginate, respond_with_csv
from shirube_site.console.routing import ConsoleRequest, page, show, url_for
from shirube_site.console.user_ids import find_typed

CSV_HEADER = (
    "time",
    "action",
    "actor",
    "subject",
    "agent_id",
    "entities_found",
    "original_hash",
    "details",
    "recorded_subject",
)
UNKNOWN = "No subject has that user id. It is case-sensitive, and an erased one is not known any more."


class AuditFilters(Input):
    action = s.ChoiceField(sorted(action.value for action in Action), required=False)
    type = s.ChoiceField(LOGGED_TYPES, required=False)
    user_id = Id(required=False)
    subject = s.UUIDField(required=False)
    since = s.DateField(required=False)
    until = s.DateField(required=False)


def _read_filters(request: ConsoleRequest) -> dict[str, Any]:
    """A user id is swapped for the internal one, which may go into a URL. It is left only if nobody has it."""
    filters = read_form(request.asked, AuditFilters)
    if "user_id" in filters and (subject := find_typed(filters["user_id"])):
        del filters["user_id"]
        filters["subject"] = subject.id
    return filters


def _select(filters: dict[str, Any]) -> QuerySet[AuditEvent]:
    return search_events(
        user_id=filters.get("user_id"),
        subject=filters.get("subject"),
        action=filters.get("action", ""),
        entity_type=filters.get("type", ""),
        since=datetime.combine(filters["since"], time.min, UTC) if "since" in filters else None,
        until=datetime.combine(filters["until"], time.max, UTC) if "until" in filters else None,
    )


def describe_events(request: ConsoleRequest, events: QuerySet[AuditEvent]) -> dict[str, Any]:
    """The context of parts/events.html."""
    rows = paginate(request, events.order_by(*NEWEST_FIRST))
    members = {event: f"user:{event.details['user']}" for event in rows if "user" in event.details}
    actors = name_actors([*(event.actor for event in rows), *members.values()])
    for event, label in members.items():
        event.details["user"] = actors[label]
    return {
        "rows": rows,
        "actors": actors,
        "subjects": find_subjects(event.subject for event in rows),
    }


def _count_types(events: QuerySet[AuditEvent]) -> list[tuple[str, int]]:
    sql, params = (
        events.filter(action=Action.PII_ANONYMIZATION).order_by().values("entities_found").query.sql_with_params()
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT entity->>'type', count(*) FROM ({sql}) events, jsonb_array_elements(entities_found) entity "
            "GROUP BY 1 ORDER BY 2 DESC, 1",
            params,
        )
        return cursor.fetchall()


@page("audit/", "audit", Right.AUDIT)
def show_audit_log(request: ConsoleRequest) -> HttpResponse:
    filters = _read_filters(request)
    unknown = "user_id" in filters
    if "user_id" in request.asked and not unknown:
        # Unlike a search's address, this one can be sent to a colleague.
        return redirect(f"{url_for(request, 'audit')}?{urlencode(filters)}")
    events = _select(filters)
    chosen = next(iter(find_subjects([filters.get("subject")]).values()), None)
    return show(
        request,
        "audit",
        "PII audit",
        filters=filters,
        user_id=filters.get("user_id") or (chosen and chosen.user_id) or "",
        problem=UNKNOWN if unknown else "",
        actions=sorted(Action),
        types=LOGGED_TYPES,
        shares=[] if unknown else _count_types(events),
        **describe_events(request, events),
    )


@page("audit/export/", "audit_csv", Right.AUDIT)
def export_audit_log(request: ConsoleRequest) -> HttpResponse:
    """Subjects are given by their internal ids, so that the file needs no erasing either."""
    filters = _read_filters(request)
    if "user_id" in filters:
        return show_audit_log(request)
    events = _select(filters)
    actors = name_actors(events.order_by().values_list("actor", flat=True).distinct())
    subjects = find_subjects(events.order_by().values_list("subject", flat=True).distinct())
    rows = (
        (
            iso(event.timestamp),
            event.action,
            actors.get(event.actor, event.actor),
            subjects[event.subject].id if event.subject in subjects else event.subject,
            event.agent_id,
            " ".join(entity["type"] for entity in event.entities_found),
            event.original_hash,
            " ".join(f"{name}={value}" for name, value in event.details.items()),
            event.subject,
        )
        for event in events.iterator()
    )
    response = respond_with_csv("audit", CSV_HEADER, rows)
    record(request.actor, Action.AUDIT_EXPORTED)
    return response
