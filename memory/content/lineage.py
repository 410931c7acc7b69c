"""What inferred memories rest on, and what becomes of them when that goes. The subject is locked.

Each time that a memory was said supports it alone, so it stays until the last of them is deleted. One such time can be
a bundle of messages, which the memory quotes or summarises. Deleting any of those withdraws the whole bundle.
"""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from memory.models import Inference, Memory, MemoryVersion, Message


def draft_inferences(memory: Memory, messages: Sequence[Message], gist: str) -> list[Inference]:
    """For one time that it was said."""
    bundle = uuid4() if len(messages) > 1 else None
    return [
        Inference(
            subject_id=memory.subject_id,
            contributor_id=message.contributor_id,
            message=message,
            session_id=message.session_id,
            memory=memory,
            bundle=bundle,
            fingerprint=gist,
        )
        for message in messages
    ]


def dismiss_memories(memory_ids: Sequence[UUID]) -> None:
    Inference.objects.filter(memory__in=memory_ids).update(memory=None, dismissed_at=timezone.now())


def withdraw_inferences(inferences: QuerySet[Inference]) -> list[UUID]:
    """Delete these. Returns the inferred memories that now rest on nothing, for the caller to delete."""
    memories = list(Memory.objects.filter(id__in=inferences.values("memory")).exclude(extractor=""))
    bundled = Inference.objects.filter(memory__in=inferences.values("memory"), bundle__in=inferences.values("bundle"))
    going = inferences.values("id").union(bundled.values("id"))
    staying = Inference.objects.filter(version=OuterRef("id")).exclude(id__in=going)
    MemoryVersion.objects.filter(~Exists(staying), id__in=inferences.values("version")).delete()
    # A dismissal stays, since it also holds for other messages.
    Inference.objects.filter(id__in=going, dismissed_at=None).delete()
    backers = defaultdict(list)
    for inference in Inference.objects.filter(memory__in=memories):
        backers[inference.memory_id].append(inference.contributor_id)
    for memory in memories:
        if backers[memory.id] and memory.contributor_id not in backers[memory.id]:
            Memory.objects.filter(id=memory.id).update(contributor=backers[memory.id][0], metadata={})
    return [memory.id for memory in memories if not backers[memory.id]]
