"""Recording that the requester is who they say, and which subjects are theirs."""

from collections.abc import Sequence
from uuid import UUID

from memory.compliance.lookup import Ground, Match, find_candidates
from memory.compliance.requests import CORRECTED, Status, deciding, record_step, subjects_of
from memory.compliance.staleness import find_left_out, take_stock
from memory.lib.errors import Conflict, Invalid, found
from memory.models import PrivacyRequest, Subject
from memory.tenancy.actors import Actor
from memory.tenancy.subjects import find_subject

MAX_SUBJECTS = 20


def verify_request(
    *, actor: Actor, request_id: UUID, user_id: str | None = None, user_ids: Sequence[str] | None = None, note: str = ""
) -> PrivacyRequest:
    """An empty `user_ids` says that no subject is theirs. A later choice is a correction, and needs a new approval."""
    if user_id is not None and user_ids is not None:
        raise Invalid.field("user_ids", "Give either user_id or user_ids.")
    chosen = user_ids if user_id is None else [user_id]
    with deciding(actor, request_id) as request:
        correcting, before, matches = request.status != Status.RECEIVED, request.subject_ids, find_candidates(request)
        if chosen is not None:
            subjects = _find_chosen(request, matches, chosen, note)
        elif correcting:
            raise Conflict(f"The request is {request.status}. To correct it, say whom it covers.", code="wrong_state")
        else:
            subjects = _find_settled(request, matches)
        request.cover(subjects)
        request.left_out = [match.subject.id for match in find_left_out(request, subjects)]
        # An earlier preview stands: what has arrived since is still to be reviewed.
        request.reviewed = take_stock(subjects) | (request.reviewed or {})
        request.status, request.error = Status.VERIFIED, ""
        changes = {"subjects": (list(map(str, before)), list(map(str, request.subject_ids)))}
        record_step(
            actor, request, CORRECTED if correcting else Status.VERIFIED, note, changes=changes if correcting else None
        )
    return request


def _find_chosen(request: PrivacyRequest, matches: list[Match], user_ids: Sequence[str], note: str) -> list[Subject]:
    subjects = [found(find_subject(user_id), "subject") for user_id in dict.fromkeys(user_ids)]
    evident = {*request.subject_ids, *(match.subject.id for match in matches if match.is_evident)}
    if not note.strip() and any(subject.id not in evident for subject in subjects):
        raise Invalid.field(
            "note", "Nothing on record shows that this subject is the requester. Say how you know that it is them."
        )
    return subjects


def _find_settled(request: PrivacyRequest, matches: list[Match]) -> list[Subject]:
    """Whom a request covers if staff choose nobody. That will not do where there is a choice to make."""
    subjects = subjects_of(request)
    others = {match.ground for match in matches if match.subject not in subjects}
    if Ground.MERGED in others:
        raise Invalid.field("user_id", "This user id was merged into another subject. Say whom the request covers.")
    if Ground.REGISTERED in others and not request.id_hash:
        raise Invalid.field("user_id", "Say which of the subjects with this identifier are the requester.")
    return subjects
