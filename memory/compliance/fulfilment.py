"""Carrying out an approved privacy request.

It takes three transactions: the request is marked as running; the subject is erased and the counts are saved; and every
store is scanned again before the request is called completed. A crash between any two leaves it running, and
housekeeping takes it up from there. Repeating a part changes nothing. The erasure goes into the ledger between the
second and the third: only once it has committed, and before anyone is told that it is complete.

The subject is locked before the request, because an erasure writes to all of the subject's requests.
"""

import logging
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import DatabaseError
from django.utils import timezone
from django_q.tasks import async_task

from memory.compliance.erasure import delete_rows, erase_subject, note_erasure
from memory.compliance.export import export_subjects
from memory.compliance.preview import preview_subject
from memory.compliance.requests import (
    Status,
    approve_request,
    changing,
    find_request,
    open_request,
    record_step,
    subject_of,
    verify_request,
)
from memory.content.guards import OnHold, refuse_if_held
from memory.jobs.attempts import describe_failure
from memory.jobs.stages import HOUSEKEEPING
from memory.ledger.entries import write_ledger
from memory.ledger.lines import LedgerError, check_writable
from memory.lib.errors import Conflict, found
from memory.models import PrivacyRequest, Subject, Tenant
from memory.privacy.audit import Action, record
from memory.privacy.registry import count_rows
from memory.tenancy.actors import Actor, system_actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject_by_hash, hash_user_id

logger = logging.getLogger("shirube.privacy")

ERASURE = PrivacyRequest.Kind.ERASURE
IDENTITY_KNOWN = (Status.VERIFIED, Status.APPROVED, Status.FAILED, Status.COMPLETED)


def preview_request(*, actor: Actor, request_id: UUID, names: Sequence[str] = ()) -> dict[str, Any]:
    with tenant_scope(actor.tenant.id):
        return preview_subject(actor, subject_of(find_request(request_id)), names=names)


def export_request(*, actor: Actor, request_id: UUID) -> dict[str, Any]:
    with tenant_scope(actor.tenant.id):
        _lock_subject_of(request_id)
        with changing(actor, request_id, *IDENTITY_KNOWN) as request:
            subject = found(subject_of(request), "subject")
            record_step(actor, request, "exported")
            return export_subjects(actor, [subject], reference=request.reference, law=request.law)


def start_request(*, actor: Actor, request_id: UUID) -> None:
    with changing(actor, request_id, Status.APPROVED, Status.FAILED, Status.RUNNING, Status.COMPLETED) as request:
        if request.status in (Status.RUNNING, Status.COMPLETED):
            return
        if request.kind == ERASURE:
            refuse_if_held(subject_of(request))
        elif subject_of(request) and not request.steps.filter(step="exported").exists():
            raise Conflict(
                "Export the person's data, and send it to them, before completing this.", code="not_exported"
            )
        request.status, request.error = Status.RUNNING, ""
        record_step(actor, request, Status.RUNNING)


def run_request(*, actor: Actor, request_id: UUID) -> PrivacyRequest:
    """Call it outside any transaction."""
    start_request(actor=actor, request_id=request_id)
    return _finish(actor, request_id)


def run_request_soon(*, actor: Actor, request_id: UUID) -> None:
    """Leave the work to housekeeping, and wake it rather than wait for its schedule."""
    start_request(actor=actor, request_id=request_id)
    async_task("memory.jobs.runner.sweep", HOUSEKEEPING, cluster=HOUSEKEEPING)


def resume_requests(tenant: Tenant) -> None:
    """Finish what was left undone: running requests, and once in each process, erasures that the ledger lacks."""
    with tenant_scope(tenant.id):
        running = list(PrivacyRequest.objects.filter(status=Status.RUNNING).values_list("id", flat=True))
    for request_id in running:
        _finish(system_actor(tenant), request_id)


def _lock_subject_of(request_id: UUID) -> Subject | None:
    """By the user_id rather than the subject that was found earlier: they may have first written since."""
    return find_subject_by_hash(find_request(request_id).id_hash, lock=True)


def _lock_if_running(request_id: UUID) -> PrivacyRequest | None:
    return PrivacyRequest.objects.select_for_update().filter(id=request_id, status=Status.RUNNING).first()


def _finish(actor: Actor, request_id: UUID) -> PrivacyRequest:
    tenant_id = actor.tenant.id
    try:
        _carry_out_and_record(actor, request_id)
        with tenant_scope(tenant_id):
            if request := _lock_if_running(request_id):
                _scan_again(actor, request)
    except (OnHold, LedgerError, DatabaseError) as error:
        logger.exception("privacy request %s failed", request_id)
        with tenant_scope(tenant_id):
            if request := _lock_if_running(request_id):
                _fail(actor, request, describe_failure(error) if isinstance(error, DatabaseError) else error.message)
    with tenant_scope(tenant_id):
        return find_request(request_id)


def _carry_out_and_record(actor: Actor, request_id: UUID) -> None:
    with tenant_scope(actor.tenant.id):
        subject = _lock_subject_of(request_id)
        request = _lock_if_running(request_id)
        if request is None:
            return
        _carry_out(actor, request, subject)
    if request.kind == ERASURE:
        write_ledger(actor.tenant)


def _carry_out(actor: Actor, request: PrivacyRequest, subject: Subject | None) -> None:
    if request.kind != ERASURE:
        request.counts = count_rows(request.subject)
    elif request.counts is None:
        check_writable()
        if subject:
            request.subject = subject.id
            request.save(update_fields=["subject"])
            request.counts = erase_subject(actor, subject).counts
        else:
            request.counts = count_rows(None)
            note_erasure(actor, [request.id_hash])
        request.identifier_hashes = []
        record(actor, Action.USER_FORGOTTEN, request.subject, request_id=request.id, erased=request.counts)
    elif request.remaining and request.subject:
        delete_rows(request.subject)
    request.save()


def _scan_again(actor: Actor, request: PrivacyRequest) -> None:
    if request.counts is None:  # It had failed during the first part, and has just been started again.
        return
    left = count_rows(request.subject if request.kind == ERASURE else None)
    request.remaining = sum(left.values())
    if request.remaining:
        _fail(actor, request, f"Rows remain in: {', '.join(name for name, count in left.items() if count)}.")
    else:
        request.status, request.closed_at = Status.COMPLETED, timezone.now()
        record_step(actor, request, Status.COMPLETED)


def _fail(actor: Actor, request: PrivacyRequest, error: str) -> None:
    request.status, request.error = Status.FAILED, error
    record_step(actor, request, Status.FAILED)


def forget_user(*, actor: Actor, user_id: str) -> PrivacyRequest:
    """Every step in one call, for an app that has verified the person itself.

    It does not get round a tenant's rule of a second approver, or a legal hold: the request then waits in the queue.
    """
    with tenant_scope(actor.tenant.id):
        same = PrivacyRequest.objects.filter(kind=ERASURE, id_hash=hash_user_id(actor.tenant.id, user_id))
        waiting = same.filter(closed_at=None, counts__isnull=True).order_by("created_at").first()
        request = waiting or open_request(actor=actor, kind=ERASURE, user_id=user_id)
        if request.status == Status.RECEIVED:
            request = verify_request(actor=actor, request_id=request.id)
        if request.status == Status.VERIFIED:
            if actor.tenant.require_second_approver:
                return request
            approve_request(actor=actor, request_id=request.id)
    return run_request(actor=actor, request_id=request.id)
