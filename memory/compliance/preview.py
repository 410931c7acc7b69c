"""What erasing a subject would remove, and what it would leave for a person to review."""

import re
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from memory.content.content_json import iso, scope_name
from memory.models import Identifier, Subject
from memory.privacy.audit import Action, record
from memory.privacy.registry import STORES, count_rows
from memory.tenancy.actors import Actor

MAX_MENTIONS = 200
EXCERPT_MARGIN = 80


def preview_subject(actor: Actor, subject: Subject | None, *, names: Sequence[str] = ()) -> dict[str, Any]:
    """`names` adds to those that the stores know the person by. Runs inside a tenant scope."""
    mentions: list[dict[str, Any]] = []
    known = set(names)
    if subject:
        record(actor, Action.SUBJECT_VIEWED, subject)
        known |= {name for store in STORES.values() if store.names for name in store.names(subject)}
        mentions += _find_mentioned_identifiers(subject)
    mentions += _find_names(subject, known)
    return {
        "counts": count_rows(subject.id if subject else None),
        "legal_hold_since": iso(subject.held_since) if subject else None,
        "names": sorted(known),
        "mentions": mentions[:MAX_MENTIONS],
        "truncated": len(mentions) > MAX_MENTIONS,
    }


def _describe_mention(store: str, row: Any, excerpt: str | None) -> dict[str, Any]:
    return {
        "store": store,
        "id": str(row.id),
        "subject": str(row.subject_id),
        "scope": scope_name(row),
        "user_id": row.subject.user_id,
        "excerpt": excerpt,
    }


def _find_mentioned_identifiers(subject: Subject) -> list[dict[str, Any]]:
    theirs = Identifier.objects.filter(subject=subject, registered=True).values("value_hash")
    others = Identifier.objects.filter(value_hash__in=theirs).exclude(subject=subject).select_related("subject")
    return [_describe_mention("identifiers", row, None) for row in others.distinct("subject")[: MAX_MENTIONS + 1]]


def _find_names(subject: Subject | None, names: set[str]) -> list[dict[str, Any]]:
    """This reads all of the tenant's text, which is acceptable for something that staff do by hand."""
    if not names:
        return []
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(names)))})(?!\w)"
    mentions = []
    for store in STORES.values():
        if not store.text:
            continue
        rows: QuerySet[Any] = store.model.objects.filter(**{f"{store.text}__iregex": pattern})
        if subject:
            rows = rows.exclude(store.owned_by(subject.id))
        for row in rows.select_related("subject")[: MAX_MENTIONS + 1]:
            text = getattr(row, store.text)
            at = match.start() if (match := re.search(pattern, text, re.IGNORECASE)) else 0
            mentions.append(_describe_mention(store.name, row, text[max(0, at - EXCERPT_MARGIN) : at + EXCERPT_MARGIN]))
    return mentions
