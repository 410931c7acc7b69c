"""Which passages a subject has lost lately, so that a cached index can drop them and need not be loaded again.

Each `Removal` names the purge before it. A purge that leaves none, such as a merge, breaks the chain, and so does one
whose row has been deleted. An index from before the break is loaded again.
"""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from memory.models import Passage, Removal, Subject
from memory.tenancy.subjects import advance_revision

# Longer than an unused index is cached.
KEEP = timedelta(minutes=10)


def remove_passages(subject: Subject, source_ids: Sequence[UUID], *, active: bool = False) -> None:
    """Call it with the subject locked, before the sources are deleted or indexed again. It advances the revision."""
    passages = Passage.objects.filter(Q(message__in=source_ids) | Q(memory__in=source_ids))
    removal = Removal(subject=subject, follows=subject.purged_revision)
    removal.passage_ids = list(passages.values_list("id", flat=True))
    passages.delete()
    advance_revision(subject, purge=True, active=active)
    removal.revision = subject.revision
    removal.save(force_insert=True)
    Removal.objects.filter(subject=subject, created_at__lt=timezone.now() - KEEP).delete()


def read_removed(subject: Subject, *, since: int) -> list[UUID] | None:
    """The passages that went after the purge at revision `since`, or None if that is not known."""
    removals = Removal.objects.filter(subject=subject, revision__gt=since, revision__lte=subject.purged_revision)
    removed = []
    for follows, revision, ids in removals.order_by("revision").values_list("follows", "revision", "passage_ids"):
        if follows != since:
            return None
        removed += ids
        since = revision
    return removed if since == subject.purged_revision else None
