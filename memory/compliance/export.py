"""Everything that is held about one person, with what they provided apart from what was inferred."""

import json
from collections.abc import Callable
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from memory.content.content_json import describe_event, describe_restoration, iso
from memory.models import Subject
from memory.privacy.audit import Action, record, select_events
from memory.privacy.registry import STORES, Origin, count_rows
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject

FORMAT, VERSION = "shirube-subject", 1

SECTIONS = {
    Origin.PROVIDED: (
        "What you provided",
        "Your conversations, and what was saved about you. Identifiers were removed.",
    ),
    Origin.INFERRED: ("What was inferred", "Software drew these from what you provided. They can be wrong."),
    Origin.RECORDS: ("Records", "What the service keeps in order to work, and what was done with your data."),
}
# They mean nothing to a reader. The JSON has them.
INTERNAL_COLUMNS = {
    "id",
    "subject",
    "source",
    "original_hash",
    "details",
    "restore",
    "sources",
    "document_id",
    "replaces",
    "replaces_all",
}


def export_user(*, actor: Actor, user_id: str) -> dict[str, Any]:
    """An unknown user_id has no data, and its export says so."""
    with tenant_scope(actor.tenant.id):
        return export_subject(actor, find_subject(user_id, lock=True)) | {"user_id": user_id}


def export_subject(actor: Actor, subject: Subject | None) -> dict[str, Any]:
    """Call it with the subject locked, so that the stores agree. What a hold keeps past its expiry is in it."""
    counts = count_rows(subject.id if subject else None)
    sections: dict[str, dict[str, Any]] = {origin.value: {} for origin in Origin}
    for store in STORES.values():
        if store.describe is None:
            continue
        sections[store.origin if isinstance(store.origin, Origin) else Origin.PROVIDED][store.name] = []
        rows = store.rows(subject.id) if subject else store.model.objects.none()
        for row in (rows.select_related(*store.related) if store.related else rows).order_by(*store.order, "pk"):
            origin = store.origin if isinstance(store.origin, Origin) else store.origin(row)
            sections[origin].setdefault(store.name, []).append(describe_row(store.describe, row))
    record(actor, Action.USER_EXPORTED, subject, counts=counts)
    events = select_events(subject=subject).order_by("timestamp") if subject else []
    sections[Origin.RECORDS]["audit"] = [describe_event(event) for event in events]
    head = {
        "format": FORMAT,
        "version": VERSION,
        "user_id": subject and subject.user_id,
        "exported_at": iso(timezone.now()),
    }
    return head | {"subject_found": subject is not None, "counts": counts} | sections


def describe_row(describe: Callable[[Any], dict[str, Any]], row: Any) -> dict[str, Any]:
    restore = describe_restoration(row)
    return describe(row) | ({"restore": restore} if restore else {})


def render_export(export: dict[str, Any]) -> str:
    """The export as one page that needs nothing else to be read."""
    sections = [
        {
            "title": title,
            "about": about,
            "tables": [_tabulate(name, rows) for name, rows in export[origin].items() if rows],
        }
        for origin, (title, about) in SECTIONS.items()
    ]
    return render_to_string("privacy/export.html", {"export": export, "sections": sections})


def _tabulate(name: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    columns = [column for column in rows[0] if column not in INTERNAL_COLUMNS and any(row[column] for row in rows)]
    return {
        "title": name.replace("_", " "),
        "columns": [column.replace("_", " ") for column in columns],
        "rows": [[_show(column, row[column]) for column in columns] for row in rows],
    }


def _show(column: str, value: Any) -> str:
    if column == "replaced_by":
        return "a newer memory" if value else ""
    if isinstance(value, list):
        return ", ".join(_show(column, item) for item in value)
    if isinstance(value, dict):
        # A node or a finding is shown by its name. Metadata is the person's own, and is shown whole.
        label = None if column in ("metadata", "properties") else value.get("name") or value.get("type")
        return str(label or (json.dumps(value, ensure_ascii=False) if value else ""))
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, str) and column.endswith(("_at", "_from", "_to", "timestamp")):
        return value[:16].replace("T", " ")
    return "" if value is None else str(value)
