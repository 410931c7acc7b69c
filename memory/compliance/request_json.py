"""Privacy requests and their receipts as plain JSON. These run inside a tenant scope."""

from typing import Any

from memory.compliance.lookup import Match, find_matches
from memory.compliance.requests import subject_of
from memory.content.content_json import iso
from memory.models import PrivacyRequest


def describe_match(match: Match) -> dict[str, Any]:
    return {"user_id": match.subject.user_id, "match": "registered" if match.registered else "mentioned"}


def describe_receipt(request: PrivacyRequest) -> dict[str, Any]:
    """Counts, and no content."""
    completed = request.status == PrivacyRequest.Status.COMPLETED
    return {
        "id": str(request.id),
        "status": request.status,
        "subject_found": request.subject is not None,
        "erased": (request.counts or {}) if request.kind == PrivacyRequest.Kind.ERASURE else {},
        "remaining": request.remaining,
        "completed_at": iso(request.closed_at) if completed else None,
    }


def describe_request(request: PrivacyRequest) -> dict[str, Any]:
    subject = subject_of(request)
    is_open = request.closed_at is None
    return describe_receipt(request) | {
        "kind": request.kind,
        "law": request.law,
        "user_id": subject.user_id if subject else None,
        "matches": [describe_match(match) for match in find_matches(request.identifier_hashes)] if is_open else [],
        "legal_hold_since": iso(subject.held_since) if subject else None,
        "received_on": request.received_on.isoformat(),
        "due_on": request.due_on.isoformat(),
        "overdue": request.is_overdue,
        "error": request.error or None,
        "steps": [
            {"step": step.step, "actor": step.actor, "at": iso(step.at), "note": step.note or None}
            for step in request.steps.all()
        ],
    }
