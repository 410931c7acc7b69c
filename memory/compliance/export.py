"""Everything that is held about one person, with what they provided apart from what was inferred."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from memory.compliance.notice import describe_notice, describe_retention
from memory.compliance.own_data import Draft, Row, keep_own_data
from memory.compliance.requests import default_law
from memory.content.content_json import describe_event, describe_restoration, iso
from memory.lib.chunks import spool
from memory.models import Subject
from memory.privacy.audit import Action, record, select_events
from memory.privacy.registry import STORES, Origin, count_rows
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject

FORMAT, VERSION = "shirube-subject", 1
SECTIONS = tuple(Origin)
PIECES_PER_CHUNK = 1000


def export_user(*, actor: Actor, user_id: str) -> dict[str, Any]:
    """An export outside a privacy request. An unknown user_id has no data, and its export says so."""
    with tenant_scope(actor.tenant.id):
        subject = find_subject(user_id, lock=True)
        export = export_subjects(
            actor, [subject] if subject else [], reference=secrets.token_hex(4), law=default_law(actor.tenant)
        )
    return export | {"user_id": user_id}


def export_subjects(actor: Actor, subjects: Sequence[Subject], *, reference: str, law: str) -> dict[str, Any]:
    """The subjects are one person. Call it with them locked, so that the stores agree.

    What a hold keeps past its expiry is in it.
    """
    tenant, counts = actor.tenant, Counter(count_rows(None))
    for subject in subjects or (None,):
        own_counts = count_rows(subject.id if subject else None)
        counts.update(own_counts)
        record(actor, Action.USER_EXPORTED, subject, counts=own_counts, reference=reference)
    draft = Draft([subject.id for subject in subjects], _describe_stores(subjects))
    keep_own_data(draft)
    events = [event for subject in subjects for event in select_events(subject=subject)]
    events.sort(key=lambda event: event.timestamp)
    draft.sections[Origin.RECORDS]["audit"] = [describe_event(event) for event in events]
    return {
        "format": FORMAT,
        "version": VERSION,
        "user_id": subjects[0].user_id if subjects else None,
        "exported_at": iso(timezone.now()),
        "reference": reference,
        "law": str(law),
        "tenant": {"name": tenant.name, "language": str(tenant.language), "timezone": tenant.timezone},
        "privacy_notice": describe_notice(tenant),
        "retention": describe_retention(tenant),
        "subject_found": bool(subjects),
        "counts": dict(counts),
        "withheld": dict(+draft.withheld),
        **draft.sections,
    }


def encode_export(export: dict[str, Any]) -> Iterator[bytes]:
    """Spooled, so that a slow reader keeps neither the export nor its text in memory."""
    pieces = DjangoJSONEncoder(ensure_ascii=False, indent=1).iterencode(export)
    return spool(iter(lambda: "".join(islice(pieces, PIECES_PER_CHUNK)).encode(), b""))


def _describe_stores(subjects: Sequence[Subject]) -> dict[str, dict[str, list[Row]]]:
    sections: dict[str, dict[str, list[Row]]] = {origin.value: {} for origin in SECTIONS}
    for store in STORES.values():
        if store.describe is None:
            continue
        sections[store.origin if isinstance(store.origin, Origin) else Origin.PROVIDED][store.name] = []
        rows = store.model.objects.none()
        for subject in subjects:
            rows |= store.rows(subject.id)
        for row in (rows.select_related(*store.related) if store.related else rows).order_by(*store.order, "pk"):
            origin = store.origin if isinstance(store.origin, Origin) else store.origin(row)
            sections[origin].setdefault(store.name, []).append(describe_row(store.describe, row))
    return sections


def describe_row(describe: Callable[[Any], dict[str, Any]], row: Any) -> dict[str, Any]:
    restore = describe_restoration(row)
    return describe(row) | ({"restore": restore} if restore else {})
