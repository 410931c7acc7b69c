"""A memory is replaced by a newer one whose facts have ended all of its own. The caller holds the subject's lock."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from graphapp.extraction.names import fold, is_stand_in
from graphapp.models import DELIBERATE, Assertion, Edge
from memory.content.replacement import link_by_facts
from memory.models import Inference, Memory, Subject, unexpired

# The two nodes, the type, and whether it holds.
Statement = tuple[UUID, str, UUID | None, bool]
# They were extracted from a source that has since expired. Only their time still ties them to an inferred memory.
_ORPHANED = Q(message=None, memory=None) & ~Q(extractor__in=DELIBERATE)


def link_replaced_memories(subject: Subject) -> None:
    """Make the subject's automatic links those that the edges now call for."""
    linked = Memory.objects.filter(subject=subject, replacement_basis=Memory.Basis.FACTS)
    successors: dict[UUID, UUID | None] = dict.fromkeys(linked.values_list("id", flat=True))
    if (successors or subject.tenant.infer_memories) and (endings := _read_endings(subject)):
        successors |= _find_successors(_read_facts(subject, _find_memories(subject, endings)), endings)
    if successors:
        link_by_facts(subject, successors)


def _state(row: Assertion) -> Statement:
    return row.from_node_id, row.type, row.to_node_id, row.holds


def _read_endings(subject: Subject) -> dict[Statement, Statement]:
    """Each fact that has ended, and what ended it."""
    edges = list(Edge.objects.filter(subject=subject).exclude(ended_by=None))
    enders = Assertion.objects.in_bulk([edge.ended_by for edge in edges])
    return {
        (edge.from_node_id, edge.type, edge.to_node_id, True): _state(enders[edge.ended_by])
        for edge in edges
        if edge.ended_by in enders
    }


def _find_memories(subject: Subject, endings: Mapping[Statement, Statement]) -> QuerySet[Memory]:
    """All that may state one of these facts or what ended it, and a few more."""
    sources, types, targets, _ = map(set, zip(*endings, *endings.values(), strict=True))
    rows = Assertion.objects.filter(Q(to_node__in=targets) | Q(to_node=None), from_node__in=sources, type__in=types)
    inferred = Q(id__in=Inference.objects.filter(message__in=rows.values("message")).values("memory"))
    outlasting = Q(created_at__in=rows.filter(_ORPHANED).values("said_at"))
    stating = Q(id__in=rows.values("memory")) | inferred | outlasting
    return Memory.objects.filter(unexpired(), stating, subject=subject)


def _read_facts(subject: Subject, found: QuerySet[Memory]) -> dict[Memory, list[Assertion]]:
    """An inferred memory does not feed the graph. Its facts are those of its messages that it tells of."""
    memories = list(found)
    messages = defaultdict(list)
    inferences = Inference.objects.filter(memory__in=memories).exclude(message=None)
    for memory_id, message_id in inferences.values_list("memory", "message"):
        messages[memory_id].append(message_id)
    wanted = Q(memory__in=memories) | Q(message__in=inferences.values("message"))
    wanted |= _ORPHANED & Q(said_at__in=[memory.created_at for memory in memories])
    by_origin: dict[UUID | datetime, list[Assertion]] = defaultdict(list)
    for row in Assertion.objects.filter(wanted, subject=subject, rejected_at=None).prefetch_related("message"):
        by_origin[row.source_id or row.said_at].append(row)

    def list_facts(memory: Memory) -> list[Assertion]:
        if not memory.extractor:
            return by_origin[memory.id]
        origins: list[UUID | datetime] = [*messages[memory.id], memory.created_at]
        return [row for origin in origins for row in by_origin[origin] if _tells_of(memory, row)]

    return {memory: list_facts(memory) for memory in memories}


def _tells_of(memory: Memory, row: Assertion) -> bool:
    text = fold(memory.content)
    if memory.is_quote and row.message:
        sentence = fold(row.message.content[row.start : row.end])
        return sentence in text or text in sentence
    target = fold(row.detail if is_stand_in(row.to_name) else row.to_name)
    return bool(target and re.search(rf"(?<!\w){re.escape(target)}(?!\w)", text))


def _find_successors(
    facts: Mapping[Memory, Collection[Assertion]], endings: Mapping[Statement, Statement]
) -> dict[UUID, UUID]:
    def order(memory: Memory) -> tuple[datetime, int]:
        return memory.said_at, memory.sequence

    stating = defaultdict(set)
    for memory, rows in facts.items():
        for row in rows:
            stating[_state(row)].add(memory)
    successors = {}
    for older, rows in facts.items():
        held = {_state(row) for row in rows if row.holds}
        # "My sister lives in Porto" has a sister in it. So has its successor, and nothing is lost.
        repeatable = {_state(row) for row in rows if is_stand_in(row.to_name)} - endings.keys()
        if (ended := held - repeatable) and ended <= endings.keys():
            needed = [*(endings[fact] for fact in ended), *repeatable]
            fitting = set.intersection(*(stating[statement] for statement in needed))
            if newer := [memory for memory in fitting if order(memory) > order(older)]:
                successors[older.id] = min(newer, key=order).id
    return successors
