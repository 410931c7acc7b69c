"""The stored memories that the model is shown, so that it can replace one or see that a turn repeats one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from graphapp.extraction.llm.grounding import MAX_MEMORY_CHARS
from graphapp.workers.excerpts import Excerpt
from memory.jobs.stages import Batch
from memory.models import Memory, Message, Subject, Tenant
from memory.recall.search import look_up
from memory.recall.sources import Filters
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope

PER_TURN = 5
PER_CALL = 16
# More than are shown, because recall also finds those that may not be.
SEARCHED = 30


def find_related_memories(batch: Batch, excerpts: Sequence[Excerpt]) -> list[Memory]:
    """Every turn's best match, then every turn's second best. It embeds them, so call it outside any transaction."""
    if not batch.tenant.infer_memories:
        return []
    with tenant_scope(batch.tenant.id):
        memory = Memory.objects.filter(subject=batch.subject_id).select_related("subject").first()
    if memory is None:
        return []
    turns = (excerpt.sources[index] for excerpt in excerpts for index in sorted(excerpt.wanted))
    found = [
        _recall(batch.tenant, memory.subject, turn)
        for turn in turns
        if isinstance(turn, Message) and not turn.inferred_from
    ]
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*found)))))[:PER_CALL]


def _recall(tenant: Tenant, subject: Subject, turn: Message) -> list[Memory]:
    """A weak match is kept too: "I eat fish now" has little in common with the "is vegan" that it replaces."""
    with look_up(system_actor(tenant), subject.user_id, turn.content) as lookup:
        hits = replace(lookup, subjects=[subject]).find_hits(SEARCHED, Filters(kinds=["memory"]), keep=lambda _: True)
    memories = (hit.source for hit in hits if isinstance(hit.source, Memory))
    return [memory for memory in memories if _may_show(tenant, memory, turn)][:PER_TURN]


def _may_show(tenant: Tenant, memory: Memory, turn: Message) -> bool:
    return (
        memory.replaced_by_id is None
        # Another contributor's erasure would not reach what the model took from their words.
        and memory.contributor_id in (None, turn.contributor_id)
        and memory.category not in tenant.skip_categories
        # One turn neither repeats a long text nor makes all of it untrue.
        and len(memory.content) <= MAX_MEMORY_CHARS
        and not memory.is_summary
        and not memory.document_id
        and Memory.SAID_BY not in memory.metadata
    )
