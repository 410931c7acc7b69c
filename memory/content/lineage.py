"""What becomes of inferred memories when they, their messages or their contributors go. The subject is locked."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from memory.models import Inference, Memory, Subject


def dismiss_memories(memory_ids: Sequence[UUID]) -> None:
    Inference.objects.filter(memory__in=memory_ids).update(memory=None, dismissed_at=timezone.now())


def withdraw_inferences(inferences: QuerySet[Inference]) -> list[UUID]:
    """Delete these. Returns the inferred memories that now rest on nothing, for the caller to delete."""
    memories = list(Memory.objects.filter(id__in=inferences.values("memory")).exclude(extractor=""))
    # A dismissal stays, since it also holds for other messages.
    inferences.filter(dismissed_at=None).delete()
    backers = defaultdict(list)
    for inference in Inference.objects.filter(memory__in=memories):
        backers[inference.memory_id].append(inference.contributor_id)
    for memory in memories:
        if backers[memory.id] and memory.contributor_id not in backers[memory.id]:
            Memory.objects.filter(id=memory.id).update(contributor=backers[memory.id][0], metadata={})
    return [memory.id for memory in memories if not backers[memory.id]]


def release_inferences(subject: Subject) -> None:
    """A shared memory that was also inferred from someone else's words becomes theirs. Erasure deletes the rest."""
    withdraw_inferences(Inference.objects.filter(contributor=subject))
