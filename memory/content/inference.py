"""The one way in for memories that an extractor drew from messages. The caller holds the subject's lock.

Invariants:
- A message gives its memories once. Another reading may word them differently, so it could neither be matched with the
  first nor be kept from bringing back what was deleted.
- An inferred memory never feeds the graph. It outlives its messages' expiry, but not their deletion: see `lineage`.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max
from django.utils import timezone

from memory.content.deletion import remove_sources
from memory.content.lineage import draft_inferences, withdraw_inferences
from memory.content.memories import restate_memory
from memory.content.repeats import InferredRepeats, fingerprint_memory, hash_gist
from memory.content.replacement import Basis, Replacements
from memory.content.writing import add_sources
from memory.jobs.queue import enqueue_sequel
from memory.jobs.stages import Batch
from memory.lib.categories import Category
from memory.models import Inference, Memory, Message, Subject, Tenant, unexpired
from memory.privacy.intake import scrub_for, scrub_json_for
from memory.privacy.scrubbing import Scrubbed
from memory.recall.reembedding import EMBED


@dataclass(frozen=True, repr=False)
class Inferred:
    type: str
    content: Scrubbed
    category: Category
    # Further categories that it touches. It is dropped if the tenant skips any of them.
    also_about: Collection[Category] = ()
    event_date: date | None = None
    # Further messages that it quotes or summarises. Deleting any of them removes it.
    also_from: Collection[UUID] = ()
    # A stored memory that this makes untrue.
    replaces: UUID | None = None
    # A stored memory that this says again in other words.
    repeats: UUID | None = None


class _Telling(NamedTuple):
    """One time that something was said."""

    inferred: Inferred
    message: Message
    sources: list[Message]
    draft: Memory


def save_inferred(
    batch: Batch, subject: Subject, by_message: Mapping[UUID, Sequence[Inferred]], *, extractor: str, once: bool = True
) -> None:
    """`by_message` holds every message that was read, also those that gave nothing.

    A summary is not saved `once`: it comes besides what its messages gave, and does not use up their turn.
    """
    tenant, is_local = batch.tenant, extractor == Memory.Extractor.LOCAL
    if is_local and not tenant.infer_memories:
        return
    tellings = _draft_tellings(tenant, subject, by_message, extractor, once=once)
    if once:
        # Where the local extractor kept nothing, an LLM or another setting may yet keep something.
        spent = [telling.message.id for telling in tellings] if is_local else list(by_message)
        Message.objects.filter(id__in=spent, subject=subject, inferred_from=False).update(inferred_from=True)
    if not (tellings := _drop_dismissed(subject, tellings)):
        return
    told = _match_repeats(tenant, subject, tellings)
    add_sources(subject, [memory for telling, memory in told if memory is telling.draft], active=False)
    Inference.objects.bulk_create(
        row for telling, memory in told for row in draft_inferences(memory, telling.sources, telling.draft.gist)
    )
    _settle_replacements(subject, told)
    # Repeats too: whoever waits for one must not return before the memory itself is embedded.
    enqueue_sequel(batch, subject, EMBED, [(telling.message.id, memory.id) for telling, memory in told])


def _draft_tellings(
    tenant: Tenant, subject: Subject, by_message: Mapping[UUID, Sequence[Inferred]], extractor: str, *, once: bool
) -> list[_Telling]:
    """In the order in which they were said. One that rests on a message that has gone meanwhile is left out."""
    skipped = set(tenant.skip_categories)
    kept = {
        message_id: [each for each in found if skipped.isdisjoint([each.category, *each.also_about])]
        for message_id, found in by_message.items()
    }
    ids = {source for message_id, found in kept.items() for each in found for source in (message_id, *each.also_from)}
    rows = Message.objects.filter(id__in=ids, subject=subject).order_by("created_at", "sequence")
    messages = {message.id: message for message in rows}
    tellings = []
    for message in messages.values():
        for inferred in [] if once and message.inferred_from else kept.get(message.id, []):
            if (sources := {message.id, *inferred.also_from}) <= messages.keys():
                draft = _draft_memory(tenant, subject, message, inferred, extractor)
                if not once:
                    draft.metadata = scrub_json_for(tenant, {Memory.SUMMARY: True})
                tellings.append(_Telling(inferred, message, [messages[source] for source in sources], draft))
    return tellings


def _draft_memory(tenant: Tenant, subject: Subject, message: Message, inferred: Inferred, extractor: str) -> Memory:
    now = timezone.now()
    memory = Memory(
        subject=subject,
        contributor_id=message.contributor_id,
        type=inferred.type,
        content=inferred.content,
        category=inferred.category,
        event_date=inferred.event_date,
        agent_id=scrub_for(tenant, message.agent_id),
        extractor=extractor,
        feeds_graph=False,
        created_at=message.created_at,
        stored_at=now,
        expires_at=tenant.default_expiry(inferred.type, now, inferred=True),
    )
    if memory.is_quote and message.name:
        memory.metadata = scrub_json_for(tenant, {Memory.SPEAKER: message.name})
    memory.fingerprint, memory.gist = fingerprint_memory(memory), hash_gist(memory)
    return memory


def _drop_dismissed(subject: Subject, tellings: list[_Telling]) -> list[_Telling]:
    """A memory that was deleted comes back only if it is said anew."""
    hashes = [each for telling in tellings for each in (telling.draft.gist, telling.draft.fingerprint)]
    rows = Inference.objects.filter(subject=subject, fingerprint__in=hashes).exclude(dismissed_at=None)
    dismissed = dict(rows.values_list("fingerprint").annotate(Max("dismissed_at")))
    return [
        telling
        for telling in tellings
        if not any(
            each in dismissed and dismissed[each] > telling.message.stored_at
            for each in (telling.draft.gist, telling.draft.fingerprint)
        )
    ]


def _match_repeats(tenant: Tenant, subject: Subject, tellings: list[_Telling]) -> list[tuple[_Telling, Memory]]:
    """Each with the memory that it repeats, or else with its own draft. Each agent keeps its own memories."""
    repeats = InferredRepeats(subject, [telling.draft for telling in tellings], loosely=tenant.infer_memories)
    ids = [telling.inferred.repeats for telling in tellings if telling.inferred.repeats]
    named = Memory.objects.filter(unexpired(), subject=subject).in_bulk(ids)
    told = []
    for telling in tellings:
        memory = named.get(telling.inferred.repeats)
        is_same = memory and memory.agent_id in ("", telling.draft.agent_id)
        told.append((telling, memory if memory and is_same else repeats.find_or_add(telling.draft)))
    return told


def _settle_replacements(subject: Subject, told: list[tuple[_Telling, Memory]]) -> None:
    named = [telling.inferred.replaces for telling, _ in told if telling.inferred.replaces]
    replaceable = Memory.objects.filter(unexpired(), subject=subject).in_bulk(named)
    if not replaceable and not any(memory.replaced_by_id for _, memory in told):
        return
    replacements = Replacements(subject)
    for telling, memory in told:
        said_at = telling.message.said_at
        if memory is not telling.draft and replacements.revive(memory.id, said_at):
            restate_memory(subject, memory, said_at)
        older = replaceable.get(telling.inferred.replaces)
        # A message that is read late cannot replace what was said after it.
        if older and older.said_at <= said_at and replacements.read_basis(older.id) != Basis.CALLER:
            replacements.link(older.id, memory.id, Basis.MODEL)


def remove_borrowed_memories(subject: Subject, message_ids: Sequence[UUID], going: Iterable[Message]) -> None:
    """Delete these messages' memories that took a word, such as the name behind "he", from one that is going."""
    lost = set().union(*(_telling_words(message.content) for message in going))
    # A quotation has no word but those of its own sources.
    rows = Inference.objects.filter(message__in=message_ids, memory__extractor=Memory.Extractor.LLM)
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
