"""Privacy requests and their receipts as plain JSON. `describe_request` runs inside a tenant scope."""

from typing import Any

from memory.compliance.lookup import Ground, Match, find_candidates
from memory.compliance.receipt_files import REQUEST_FORMAT
from memory.compliance.receipts import describe_outcome, receipt_of, with_signature
from memory.compliance.requests import Status, first_hold, subjects_of
from memory.content.content_json import iso
from memory.models import PrivacyRequest, PrivacyStep


def describe_match(match: Match) -> dict[str, Any]:
    return {"user_id": match.subject.user_id, "match": match.ground.value}


def describe_receipt(request: PrivacyRequest) -> dict[str, Any]:
    """Counts, and no content. It is signed once the request is completed."""
    return receipt_of(request) if request.status == Status.COMPLETED else describe_outcome(request)


def _describe_step(step: PrivacyStep) -> dict[str, Any]:
    return {
        "step": step.step,
        "actor": step.actor,
        "at": iso(step.at),
        "note": step.note or None,
        "reason_code": step.reason_code or None,
        "changes": step.changes,
    }


def describe_request(request: PrivacyRequest) -> dict[str, Any]:
    """A completed one is signed as a whole, so that whoever saved it as the receipt can verify that too."""
    subjects, completed = subjects_of(request), request.status == Status.COMPLETED
    matches = find_candidates(request) if request.closed_at is None else []
    body = describe_receipt(request) | {
        "user_id": subjects[0].user_id if subjects else None,
        "user_ids": [subject.user_id for subject in subjects],
        "matches": [
            describe_match(match)
            for match in matches
            if match.ground != Ground.USER_ID or match.subject not in subjects
        ],
        "legal_hold_since": iso(first_hold(subjects)),
        "overdue": request.is_overdue,
        "missed_on": request.missed_on and request.missed_on.isoformat(),
        "error": request.error or None,
        "steps": [_describe_step(step) for step in request.steps.all()],
        "to_review": [{"kind": kind, "store": store, "id": row_id} for kind, store, row_id in request.to_review],
    }
    body.pop("signature", None)
    return with_signature(body | {"format": REQUEST_FORMAT}) if completed else body
