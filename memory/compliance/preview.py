"""What erasing someone would remove, and what it would leave for a person to review."""

import json
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any
from uuid import UUID

from memory.compliance.groups import group_counts
from memory.compliance.lookup import find_merged, find_unmerged
from memory.compliance.names import list_names
from memory.compliance.remnants import find_mentions, load_rows
from memory.compliance.requests import find_request, first_hold, is_undecided, subjects_of
from memory.compliance.staleness import take_stock
from memory.content.content_json import iso, scope_name
from memory.lib.errors import Conflict
from memory.models import AuditEvent, Identifier, PrivacyRequest, Subject
from memory.privacy.audit import Action
from memory.privacy.registry import count_rows_of
from memory.tenancy.actors import Actor
from memory.tenancy.datakey import seal, unseal
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import hash_user_id

MAX_MENTIONS = 200
MAX_ADDED_NAMES = 20
EXCERPT_MARGIN = 80


def preview_user(*, actor: Actor, user_id: str, names: Sequence[str] = ()) -> dict[str, Any]:
    with tenant_scope(actor.tenant.id):
        preview = preview_subjects(actor, find_unmerged(user_id), names=names)
        return preview | {"merges_left": len(find_merged(hash_user_id(actor.tenant.id, user_id)))}


def preview_request(*, actor: Actor, request_id: UUID, names: Sequence[str] = ()) -> dict[str, Any]:
    """What is held now counts as reviewed for erasure, and `names` are looked for again when it runs."""
    with tenant_scope(actor.tenant.id):
        request = find_request(request_id)
        subjects, merged = subjects_of(request), find_merged(request.id_hash)
        if merged and not subjects and request.status == PrivacyRequest.Status.RECEIVED:
            raise Conflict("This user id was merged into another. Verify which is meant first.", code="subject_merged")
        # Before the preview is read, so that nothing can count as reviewed that the preview lacks.
        stock = take_stock(subjects)
        names = list(dict.fromkeys([*names, *read_added_names(request)]))[:MAX_ADDED_NAMES]
        preview = preview_subjects(actor, subjects, names=names)
        request = find_request(request_id, lock=True)
        if is_undecided(request):
            request.sealed_names = seal(request.tenant_id, "names", json.dumps(names)) if names else ""
            if request.kind == PrivacyRequest.Kind.ERASURE:
                request.reviewed = stock
            request.save(update_fields=["sealed_names", "reviewed"])
        return preview | {"merges_left": len(set(merged) - set(subjects))}


def read_added_names(request: PrivacyRequest) -> list[str]:
    return json.loads(unseal(request.tenant_id, "names", request.sealed_names)) if request.sealed_names else []


def preview_subjects(actor: Actor, subjects: Sequence[Subject], *, names: Sequence[str] = ()) -> dict[str, Any]:
    """`names` adds to those that the stores know the person by. Runs inside a tenant scope."""
    known = list_names(subjects) | set(names)
    mentions = [*_find_mentioned_identifiers(subjects), *_find_names(subjects, known)]
    shown = mentions[:MAX_MENTIONS]
    authors = {getattr(row, "contributor_id", None) or row.subject_id for _, row, excerpt in shown if excerpt}
    _record_views(actor, {subject.id for subject in subjects} | authors - {actor.tenant.id})
    counts = count_rows_of(subject.id for subject in subjects)
    return {
        "counts": counts,
        "groups": group_counts(counts),
        "legal_hold_since": iso(first_hold(subjects)),
        "names": sorted(known),
        "mentions": [_describe_mention(*mention) for mention in shown],
        "truncated": len(mentions) > MAX_MENTIONS,
    }


def _record_views(actor: Actor, subject_ids: Iterable[UUID]) -> None:
    AuditEvent.objects.bulk_create(
        AuditEvent(actor=actor.label, action=Action.SUBJECT_VIEWED, subject=subject_id, details={"page": "preview"})
        for subject_id in subject_ids
    )


def _describe_mention(store: str, row: Any, excerpt: str | None) -> dict[str, Any]:
    return {
        "store": store,
        "id": str(row.id),
        "subject": str(row.subject_id),
        "scope": scope_name(row),
        "user_id": row.subject.user_id,
        "excerpt": excerpt,
    }


def _find_mentioned_identifiers(subjects: Sequence[Subject]) -> list[tuple[str, Any, str | None]]:
    theirs = Identifier.objects.filter(subject__in=subjects, registered=True).values("value_hash")
    others = Identifier.objects.filter(value_hash__in=theirs).exclude(subject__in=subjects).select_related("subject")
    return [("identifiers", row, None) for row in others.distinct("subject")[: MAX_MENTIONS + 1]]


def _find_names(subjects: Sequence[Subject], names: set[str]) -> list[tuple[str, Any, str | None]]:
    excerpts = {
        (store.name, str(row_id)): text[max(0, at - EXCERPT_MARGIN) : at + EXCERPT_MARGIN]
        for store, row_id, text, at in islice(find_mentions(subjects, names), MAX_MENTIONS + 1)
    }
    rows = load_rows(excerpts)
    return [(place[0], rows[place], excerpt) for place, excerpt in excerpts.items() if place in rows]
