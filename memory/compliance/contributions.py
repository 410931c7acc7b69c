"""Shared memories that outlast their contributor, because they are also someone else's. Both scopes are locked."""

from django.db.models import Subquery

from memory.content.editing import restore_version
from memory.content.lineage import withdraw_inferences
from memory.models import Endorsement, Inference, Memory, MemoryVersion, Subject


def hand_over_memories(subject: Subject) -> int:
    """Those that someone else also saved or said become theirs, with their own metadata. Returns how many."""
    theirs = Memory.objects.filter(contributor=subject)
    before = theirs.count()
    endorsements = Endorsement.objects.filter(memory__contributor=subject).exclude(contributor=subject)
    for heir in endorsements.order_by("memory", "created_at").distinct("memory"):
        endorsement = Endorsement.objects.filter(id=heir.id)
        Memory.objects.filter(id=heir.memory_id).update(
            contributor=heir.contributor_id,
            metadata=Subquery(endorsement.values("metadata")),
            created_at=heir.created_at,
        )
        endorsement.filter(contributor__held_since=None).delete()
    withdraw_inferences(Inference.objects.filter(contributor=subject))
    return before - theirs.count()


def restore_memories(subject: Subject, shared: Subject) -> int:
    """Those that they reworded go back to the last wording that was someone else's. Returns how many."""
    others = MemoryVersion.objects.exclude(contributor=subject)
    reworded = list(Memory.objects.filter(contributor=subject, id__in=others.values("memory")))
    for memory in reworded:
        restore_version(shared, memory, list(others.filter(memory=memory).order_by("written_at")))
    return len(reworded)
