from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, time
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import urlencode
from rest_framework import serializers as s

from memory.api.downloads import respond_with_file
from memory.api.fields import Id, Input
from memory.content.content_json import iso
from memory.models import AuditEvent, Subject
from memory.privacy.audit import LOGGED_TYPES, NEWEST_FIRST, Action, find_subjects, record, search_events
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import CSV, encode_csv, name_actors, paginate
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
CSV_COLUMNS = (
    "id",
    "timestamp",
    "action",
    "actor",
    "subject",
    "agent_id",
    "entities_found",
    "original_hash",
    "details",
)
CSV_PAGE_ROWS = 2000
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
def export_audit_log(request: ConsoleRequest) -> HttpResponseBase:
    """Subjects are given by their internal ids, so that the file needs no erasing either."""
    filters = _read_filters(request)
    if "user_id" in filters:
        return show_audit_log(request)
    events = _select(filters)
    # Up to this moment, which leaves out the row about this very file.
    events = events.filter(timestamp__lte=events.values_list("timestamp", flat=True).first() or timezone.now())
    record(request.actor, Action.AUDIT_EXPORTED)
    return respond_with_file(request, encode_csv(CSV_HEADER, _list_pages(request.actor, events)), "audit.csv", CSV)


def _list_pages(actor: Actor, events: QuerySet[AuditEvent]) -> Iterator[Iterable[Sequence[object]]]:
    """Each is a transaction of its own. The log is append-only, so they agree without a snapshot."""
    older = rows = events.values_list(*CSV_COLUMNS, named=True)
    while True:
        with tenant_scope(actor.tenant.id):
            found = list(older[:CSV_PAGE_ROWS])
            actors = name_actors(event.actor for event in found)
            subjects = find_subjects(event.subject for event in found)
        yield [_list_cells(event, actors, subjects) for event in found]
        if len(found) < CSV_PAGE_ROWS:
            return
        last = found[-1]
        older = rows.filter(timestamp__lte=last.timestamp).exclude(timestamp=last.timestamp, id__gte=last.id)


def _list_cells(event: Any, actors: dict[str, str], subjects: dict[UUID, Subject]) -> Sequence[object]:
    return (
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
