"""What a request keeps that can lead to a person, and when it goes. Its steps, dates and reason codes stay."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.lib.due import Times, earliest
from memory.models import PrivacyRequest, PrivacyStep, Subject, Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope

REQUESTS_PER_SWEEP = 1000


def _without_held(requests: QuerySet[PrivacyRequest], subjects: QuerySet[Subject]) -> QuerySet[PrivacyRequest]:
    held = subjects.filter(held_since__isnull=False, id_hash__isnull=False)
    ids = held.values("id")
    return requests.exclude(Q(subject__in=ids) | Q(other_subjects__overlap=ids) | Q(id_hash__in=held.values("id_hash")))


def _clear(requests: QuerySet[PrivacyRequest], **more: object) -> int:
    ids = list(requests.values_list("id", flat=True))
    PrivacyStep.objects.filter(request__in=ids).update(note="")
    return PrivacyRequest.objects.filter(id__in=ids).update(identifier_hashes=[], sealed_names="", **more)


def clear_request_notes(subject: Subject) -> None:
    """On erasure. Notes are scrubbed, but can still name the person, also on a request that never found them."""
    unmatched = Q(id_hash__in=[subject.id_hash, *subject.former_id_hashes], subject=None, closed_at__isnull=False)
    theirs = PrivacyRequest.objects.filter(PrivacyRequest.covering(subject.id) | unmatched)
    _clear(_without_held(theirs, Subject.objects.exclude(id=subject.id)))


def when_notes_expire(tenant: Tenant) -> Times:
    if tenant.request_note_days is None:
        return []
    uncleared = _without_held(PrivacyRequest.objects.filter(cleared_at=None), Subject.objects.all())
    return earliest(uncleared, "closed_at", plus=timedelta(tenant.request_note_days))


def delete_old_notes(tenant: Tenant) -> None:
    if tenant.request_note_days is None:
        return
    now = timezone.now()
    with tenant_scope(tenant.id):
        old = PrivacyRequest.objects.filter(closed_at__lt=now - timedelta(tenant.request_note_days), cleared_at=None)
        due = _without_held(old, Subject.objects.all())[:REQUESTS_PER_SWEEP]
        if count := _clear(due, id_hash="", similar=[], cleared_at=now):
            record(system_actor(tenant), Action.DATA_EXPIRED, request_notes=count)
