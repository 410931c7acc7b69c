"""Carrying out an approved privacy request.

It takes four transactions: the request is marked as running; other people's rows that will remain are noted; the
subjects are erased and the counts are saved; and every store is scanned again before the receipt is signed. A crash
between any two leaves it running, and housekeeping takes it up from there. Repeating a part changes nothing. The
erasure goes into the ledger before the last: only once it has committed, and before anyone is told that it is complete.

Subjects are locked before the request, because an erasure writes to all of a subject's requests.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from django.db import DatabaseError
from django.db.models import Q
from django_q.tasks import async_task

from memory.compliance.erasure import delete_rows, erase_subject, note_erasure
from memory.compliance.groups import TOUCHED
from memory.compliance.lookup import Ground, find_unmerged
from memory.compliance.names import list_names
from memory.compliance.preview import read_added_names
from memory.compliance.receipts import issue_receipt
from memory.compliance.remnants import MENTION, QUOTE, Remnant, find_remnants, keep_unchanged
from memory.compliance.requests import (
    CORRECTED,
    EXPORTED,
    Status,
    approve_request,
    changing,
    close,
    find_request,
    open_request,
    record_step,
    subjects_of,
)
from memory.compliance.staleness import (
    Stale,
    count_arrivals,
    find_left_out,
    find_new_matches,
    refuse_new_data,
    refuse_new_matches,
)
from memory.compliance.verification import verify_request
from memory.content.guards import refuse_if_held
from memory.jobs.attempts import describe_failure
from memory.jobs.stages import HOUSEKEEPING
from memory.ledger.entries import write_ledger
from memory.ledger.lines import LedgerError, check_writable
from memory.lib.disk import blame_disk
from memory.lib.due import Times, at_once_if
from memory.lib.errors import Conflict, OnHold
from memory.models import PrivacyRequest, Subject, Tenant
from memory.privacy.audit import Action, record
from memory.privacy.registry import count_rows_of
from memory.tenancy.actors import Actor, system_actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject_by_hash, hash_user_id, lock_subjects

logger = logging.getLogger("shirube.privacy")

ERASURE = PrivacyRequest.Kind.ERASURE
RUNNABLE = (Status.APPROVED, Status.FAILED, Status.RUNNING, Status.COMPLETED)
# Of each kind. The receipt counts them all.
MAX_TO_REVIEW = 500


def is_exported(request: PrivacyRequest) -> bool:
    """Since it was last settled whom the request covers."""
    last = request.steps.filter(step__in=[EXPORTED, CORRECTED]).last()
    return last is not None and last.step == EXPORTED


def _start(actor: Actor, request: PrivacyRequest, *, accept_changes: bool) -> None:
    if request.counts is None:
        subjects = subjects_of(request)
        if request.kind == ERASURE:
            for subject in subjects:
                refuse_if_held(subject)
        elif subjects and not is_exported(request):
            raise Conflict(
                "Export the person's data, and send it to them, before completing this.", code="not_exported"
            )
        if not accept_changes:
            refuse_new_data(request, subjects)
    request.status, request.error, request.accepts_changes = Status.RUNNING, "", accept_changes
    record_step(actor, request, Status.RUNNING)


def start_request(*, actor: Actor, request_id: UUID, accept_changes: bool = False) -> None:
    """`accept_changes` goes ahead whatever has arrived, or a person who keeps talking could never be erased."""
    with changing(actor, request_id, *RUNNABLE) as request:
        if request.status in (Status.RUNNING, Status.COMPLETED):
            return
        if request.counts is None:
            refuse_new_matches(request, subjects_of(request))
        _start(actor, request, accept_changes=accept_changes)


def run_request(*, actor: Actor, request_id: UUID, accept_changes: bool = False) -> PrivacyRequest:
    """Call it outside any transaction."""
    start_request(actor=actor, request_id=request_id, accept_changes=accept_changes)
    return _finish(actor, request_id)


def run_request_soon(*, actor: Actor, request_id: UUID, accept_changes: bool = False) -> None:
    """Leave the work to housekeeping, and wake it rather than wait for its schedule."""
    start_request(actor=actor, request_id=request_id, accept_changes=accept_changes)
    async_task("memory.jobs.runner.sweep", HOUSEKEEPING, cluster=HOUSEKEEPING)


def when_requests_run(tenant: Tenant) -> Times:
    return at_once_if(PrivacyRequest.objects.filter(status=Status.RUNNING))


def resume_requests(tenant: Tenant) -> None:
    """Finish the requests that were left running."""
    with tenant_scope(tenant.id):
        running = list(PrivacyRequest.objects.filter(status=Status.RUNNING).values_list("id", flat=True))
    for request_id in running:
        _finish(system_actor(tenant), request_id)


def lock_subjects_of(request_id: UUID) -> list[Subject]:
    """In the request's order, whatever the order of their locks."""
    subjects = subjects_of(find_request(request_id))
    return sorted(lock_subjects(subject.id for subject in subjects), key=subjects.index)


def _lock_if_running(request_id: UUID) -> PrivacyRequest | None:
    return PrivacyRequest.objects.select_for_update().filter(id=request_id, status=Status.RUNNING).first()


def _finish(actor: Actor, request_id: UUID) -> PrivacyRequest:
    tenant_id = actor.tenant.id
    try:
        with tenant_scope(tenant_id):
            _note_remnants(request_id)
        _carry_out_and_record(actor, request_id)
        with tenant_scope(tenant_id):
            if request := _lock_if_running(request_id):
                _scan_again(actor, request)
    except (OnHold, Stale, LedgerError, DatabaseError) as error:
        if blame_disk(error):
            raise  # It stays running, so housekeeping finishes it once there is room.
        logger.exception("privacy request %s failed", request_id)
        with tenant_scope(tenant_id):
            if request := _lock_if_running(request_id):
                _fail(actor, request, describe_failure(error) if isinstance(error, DatabaseError) else error.message)
    with tenant_scope(tenant_id):
        return find_request(request_id)


def _note_remnants(request_id: UUID) -> None:
    unerased = PrivacyRequest.objects.filter(id=request_id, kind=ERASURE, status=Status.RUNNING, counts__isnull=True)
    if request := unerased.first():
        subjects = subjects_of(request)
        names = list_names(subjects) | set(read_added_names(request))
        unerased.update(remnants=find_remnants(subjects, names), findings={"names_searched": len(names)})


def _carry_out_and_record(actor: Actor, request_id: UUID) -> None:
    with tenant_scope(actor.tenant.id):
        subjects = lock_subjects_of(request_id)
        request = _lock_if_running(request_id)
        if request is None:
            return
        _carry_out(actor, request, subjects)
        request.save()
    if request.kind == ERASURE:
        write_ledger(actor.tenant)


def _carry_out(actor: Actor, request: PrivacyRequest, subjects: Sequence[Subject]) -> None:
    if request.counts is None:
        _settle_coverage(request, subjects)
        if request.kind == ERASURE:
            _erase(actor, request, subjects)
        else:
            request.counts = count_rows_of(request.subject_ids)
    elif request.remaining:
        for subject_id in request.subject_ids:
            delete_rows(subject_id)


def _settle_coverage(request: PrivacyRequest, subjects: Sequence[Subject]) -> None:
    """Under the subjects' locks, since housekeeping may have come to the request long after it was started."""
    if not request.accepts_changes:
        refuse_new_matches(request, subjects)
        refuse_new_data(request, subjects)
    if subjects:
        request.cover(subjects)
    left_out = find_left_out(request, subjects)
    request.findings |= {
        "matches_left_out": len(left_out),
        "merges_left": sum(match.ground == Ground.MERGED for match in left_out),
        "unreviewed": sum(count_arrivals(request, subjects).values()) if request.accepts_changes else 0,
    }


def _erase(actor: Actor, request: PrivacyRequest, subjects: Sequence[Subject]) -> None:
    check_writable()
    request.save()  # Erasure finds a subject's requests by whom they cover.
    counts, touched = Counter(count_rows_of([])), Counter(dict.fromkeys(TOUCHED, 0))
    id_hashes = [id_hash for subject in subjects for id_hash in (subject.id_hash, *subject.former_id_hashes)]
    for subject in subjects:
        erasure = erase_subject(actor, subject)
        counts.update(erasure.counts)
        touched.update(erasure.touched)
        record(
            actor,
            Action.USER_FORGOTTEN,
            subject.id,
            request_id=request.id,
            erased=erasure.counts,
            touched=erasure.touched,
        )
    if not subjects:
        record(actor, Action.USER_FORGOTTEN, request.subject, request_id=request.id, erased=counts, touched={})
    # An import must not bring in the user_id that was asked for, even if nobody had it.
    if request.id_hash not in id_hashes and not find_subject_by_hash(request.id_hash):
        note_erasure(actor, [request.id_hash])
    request.counts, request.identifier_hashes, request.sealed_names = dict(counts), [], ""
    request.findings |= {"touched": dict(touched)}


def _scan_again(actor: Actor, request: PrivacyRequest) -> None:
    if request.counts is None:  # It had failed during the first part, and has just been started again.
        return
    left = count_rows_of(request.subject_ids if request.kind == ERASURE else [])
    request.remaining = sum(left.values())
    if request.remaining:
        _fail(actor, request, f"Rows remain in: {', '.join(name for name, count in left.items() if count)}.")
        return
    if request.remnants is not None:
        _count_remnants(request, keep_unchanged([Remnant(*each) for each in request.remnants]))
    close(request, Status.COMPLETED)
    request.receipt = issue_receipt(request)
    record_step(actor, request, Status.COMPLETED)


def _count_remnants(request: PrivacyRequest, remnants: list[Remnant]) -> None:
    quotes, mentions = ([each for each in remnants if each.kind == kind] for kind in (QUOTE, MENTION))
    request.findings |= {"quotes_remaining": len(quotes), "mentions_remaining": len(mentions)}
    request.to_review = [[each.kind, each.store, each.id] for each in quotes[:MAX_TO_REVIEW] + mentions[:MAX_TO_REVIEW]]
    request.remnants = None


def _fail(actor: Actor, request: PrivacyRequest, error: str) -> None:
    request.status, request.error = Status.FAILED, error
    record_step(actor, request, Status.FAILED)


def request_directly(actor: Actor, kind: str, user_id: str) -> PrivacyRequest:
    """A verified request for this user_id and nobody else: one that is waiting, or a new one."""
    subjects = find_unmerged(user_id, lock=True)  # So that no merge comes between this and the request.
    same = Q(id_hash=hash_user_id(actor.tenant.id, user_id)) | Q(subject__in=[subject.id for subject in subjects])
    waiting = PrivacyRequest.objects.filter(same, kind=kind, closed_at=None, counts__isnull=True).select_for_update()
    # One that covers anyone else, or leaves staff a choice, is theirs to finish.
    alike = (each for each in waiting.order_by("created_at") if subjects_of(each) == subjects)
    request = next((each for each in alike if not find_new_matches(each, subjects)), None)
    request = request or open_request(actor=actor, kind=kind, user_id=user_id, suggest=False)
    if request.status == Status.RECEIVED:
        return verify_request(actor=actor, request_id=request.id, user_ids=[user_id] if subjects else [])
    return request


def run_directly(actor: Actor, request_id: UUID) -> PrivacyRequest:
    """For an app, which means all that is held under a user_id and previews nothing."""
    with changing(actor, request_id, *RUNNABLE) as request:
        if request.status == Status.RUNNING:
            request.accepts_changes = True
            request.save(update_fields=["accepts_changes"])
        elif request.status != Status.COMPLETED:
            _start(actor, request, accept_changes=True)
    return _finish(actor, request_id)


def forget_user(*, actor: Actor, user_id: str) -> PrivacyRequest:
    """Every step in one call, for an app that has verified the person itself.

    It does not get round a tenant's rule of a second approver, or a legal hold: the request then waits in the queue.
    """
    with tenant_scope(actor.tenant.id):
        request = request_directly(actor, ERASURE, user_id)
        if request.status == Status.VERIFIED:
            if actor.tenant.require_second_approver:
                return request
            approve_request(actor=actor, request_id=request.id)
    return run_directly(actor, request.id)
