"""Memories that a model drew from messages. The caller holds the subject's lock.

Invariants:
- A message gives its memories once. A model words them differently each time, so a second reading could neither be
  matched with the first nor be kept from bringing back what was deleted.
- An inferred memory never feeds the graph, and goes when the last message that it rests on is deleted.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone

from memory.content.deletion import remove_sources
from memory.content.lineage import withdraw_inferences
from memory.content.repeats import find_repeat, fingerprint_memory
from memory.content.writing import add_sources
from memory.jobs.queue import enqueue
from memory.models import Inference, Job, Memory, Message, Subject, Tenant
from memory.privacy.intake import scrub_for
from memory.privacy.scrubbing import Scrubbed


@dataclass(frozen=True, repr=False)
class Inferred:
    type: str
    content: Scrubbed


def save_inferred(
    tenant: Tenant, subject: Subject, by_message: Mapping[UUID, Sequence[Inferred]], *, extractor: str, bulk: bool
) -> None:
    """`by_message` holds every message that was read, also those that gave nothing."""
    unread = Message.objects.filter(id__in=by_message, subject=subject, inferred_from=False)
    added: dict[str, Memory] = {}
    links = []
    for message in unread.order_by("created_at", "sequence"):
        for inferred in dict.fromkeys(by_message[message.id]):
            draft = _draft_memory(tenant, subject, message, inferred, extractor)
            same = Inference.objects.filter(subject=subject, fingerprint=draft.fingerprint)
            if same.filter(dismissed_at__gt=message.stored_at).exists():
                continue
            memory = find_repeat(draft) or added.setdefault(draft.fingerprint, draft)
            links.append(
                Inference(
                    subject=subject,
                    contributor_id=message.contributor_id,
                    message=message,
                    memory=memory,
                    fingerprint=draft.fingerprint,
                )
            )
    add_sources(subject, list(added.values()), active=False)
    Inference.objects.bulk_create(links)
    unread.update(inferred_from=True)
    if added:
        priority = Job.Priority.BULK if bulk else Job.Priority.LIVE
        enqueue(subject, [memory.id for memory in added.values()], graph=False, priority=priority)


def _draft_memory(tenant: Tenant, subject: Subject, message: Message, inferred: Inferred, extractor: str) -> Memory:
    now = timezone.now()
    memory = Memory(
        subject=subject,
        contributor_id=message.contributor_id,
        type=inferred.type,
        content=inferred.content,
        agent_id=scrub_for(tenant, message.agent_id),
        extractor=extractor,
        feeds_graph=False,
        created_at=message.created_at,
        stored_at=now,
        expires_at=tenant.default_expiry(inferred.type, now),
    )
    memory.fingerprint = fingerprint_memory(memory)
    return memory


def remove_borrowed_memories(subject: Subject, message_ids: Sequence[UUID], going: Iterable[Message]) -> None:
    """Delete these messages' memories that took a word, such as the name behind "he", from one that is going."""
    lost = set().union(*(_telling_words(message.content) for message in going))
    rows = Inference.objects.filter(message__in=message_ids).exclude(memory=None)
    borrowed = [
        inference_id
        for inference_id, memory, message in rows.values_list("id", "memory__content", "message__content")
        if (_telling_words(memory) & lost) - _telling_words(message)
    ]
    if borrowed:
        remove_sources(subject, withdraw_inferences(Inference.objects.filter(id__in=borrowed)))


def _telling_words(text: str) -> set[str]:
    """Long words, numbers, and capitalised words that do not begin the text."""
    words = enumerate(re.findall(r"\w+", text))
    return {word.casefold() for at, word in words if len(word) > 4 or word.isdigit() or (at and not word.islower())}
