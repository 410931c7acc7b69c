"""Storing what an extractor found. The caller holds the subject's lock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from graphapp.derive.edges import derive_edges, triple_of
from graphapp.derive.nodes import NodeFinder, nodes_of, recompute, refresh_nodes
from graphapp.extraction.drafts import NAMED, SPEAKER, DraftAssertion, Entity
from graphapp.extraction.names import fold
from graphapp.extraction.vocabulary import PERSON
from graphapp.models import OPERATOR, Assertion, Node
from memory.models import Memory, Message, Subject
from memory.privacy.scrubbing import PLACEHOLDER


@dataclass(frozen=True)
class Reading:
    """All that one extractor found in one source, as said by one contributor."""

    source: Message | Memory
    contributor_id: UUID | None
    extractor: str
    assertions: Sequence[DraftAssertion]

    @property
    def speaker(self) -> str:
        return self.source.name if isinstance(self.source, Message) else ""


def resting_on(source_ids: Sequence[UUID]) -> Q:
    return Q(message__in=source_ids) | Q(memory__in=source_ids)


def remove_assertions(subject: Subject, assertions: QuerySet[Assertion]) -> None:
    removed = list(assertions)
    if removed:
        Assertion.objects.filter(id__in=[row.id for row in removed]).delete()
        # An operator's ending of a fact that nobody states any more would only keep its names.
        same = {name: OuterRef(name) for name in ("from_node", "type", "to_node")}
        endings = Assertion.objects.filter(from_node__in=nodes_of(removed), extractor=OPERATOR, holds=False)
        endings.filter(~Exists(Assertion.objects.filter(**same, holds=True))).delete()
        recompute(subject, removed)


def store_readings(subject: Subject, readings: Sequence[Reading]) -> None:
    """Make each source's assertions those of its readings. Doing so twice changes nothing."""
    stored_at = {reading.source.id: reading.source.stored_at for reading in readings}
    stored = list(Assertion.objects.filter(resting_on(list(stored_at))))
    if not stored and not any(reading.assertions for reading in readings):
        return
    entities = [
        end for reading in readings for found in reading.assertions for end in (found.source, found.target) if end
    ]
    finder = NodeFinder(subject, [*entities, *(Entity(PERSON, reading.speaker) for reading in readings)])
    drafts: dict[tuple[object, ...], Assertion] = {}
    for reading in readings:
        for position, found in enumerate(reading.assertions):
            if draft := _draft_assertion(subject, finder, reading, found, position):
                # A source states a fact once, however often it repeats it.
                drafts[_substance(draft)] = draft
    drafts = {_identity(draft): draft for draft in drafts.values()}
    outdated = [row for row in stored if drafts.pop(_identity(row), None) is None and row.rejected_at is None]
    made = finder.save()
    if outdated:
        Assertion.objects.filter(id__in=[row.id for row in outdated]).delete()
    _inherit_rejections(list(drafts.values()), stored_at)
    added = Assertion.objects.bulk_create(drafts.values())
    derive_edges(subject, map(triple_of, outdated))
    refresh_nodes(nodes_of([*added, *outdated]) | made)


def _substance(row: Assertion) -> tuple[object, ...]:
    return row.message_id or row.memory_id, row.contributor_id, *triple_of(row), row.from_name, row.to_name, row.holds


def _identity(row: Assertion) -> tuple[object, ...]:
    return *_substance(row), row.extractor, row.said_at, row.position


def _inherit_rejections(drafts: list[Assertion], stored_at: dict[Any, datetime]) -> None:
    """What an operator deleted cannot come back from a source that was already there. It can if it is said anew."""
    rejected = Assertion.objects.filter(from_node__in={draft.from_node_id for draft in drafts}).exclude(
        rejected_at=None
    )
    latest = {(triple_of(row), row.holds): row.rejected_at for row in rejected.order_by("rejected_at")}
    for draft in drafts:
        times = [node.rejected_at for node in (draft.from_node, draft.to_node) if node]
        last = max(filter(None, [latest.get((triple_of(draft), draft.holds)), *times]), default=None)
        if last and last > stored_at[draft.message_id or draft.memory_id]:
            draft.rejected_at = last


def _draft_assertion(
    subject: Subject, finder: NodeFinder, reading: Reading, found: DraftAssertion, position: int
) -> Assertion | None:
    source = _resolve(subject, finder, reading, found.source)
    if source is None:
        return None
    from_node, from_name = source
    to_node, to_name = None, ""
    if found.type == NAMED and found.target:
        to_name = found.target.name
    elif found.target:
        target = _resolve(subject, finder, reading, found.target)
        if target is None or target[0] is from_node:
            return None
        to_node, to_name = target
    return Assertion(
        subject=subject,
        contributor_id=reading.contributor_id,
        from_node=from_node,
        from_name=from_name,
        type=found.type,
        to_node=to_node,
        to_name=to_name,
        holds=found.holds,
        confidence=found.confidence,
        extractor=reading.extractor,
        speaker=reading.speaker,
        message=reading.source if isinstance(reading.source, Message) else None,
        memory=reading.source if isinstance(reading.source, Memory) else None,
        start=found.start,
        end=found.end,
        said_at=reading.source.said_at,
        sequence=reading.source.sequence,
        position=position,
    )


def _resolve(subject: Subject, finder: NodeFinder, reading: Reading, entity: Entity) -> tuple[Node, str] | None:
    """The entity's node and spelling. "I" is the message's named speaker, or else whoever the write was for."""
    if entity != SPEAKER:
        return finder.named(entity), entity.name
    speaker = reading.speaker.strip()
    if speaker and not PLACEHOLDER.search(speaker) and fold(speaker) != fold(subject.user_id or ""):
        return finder.named(Entity(PERSON, speaker)), speaker
    person_id = reading.contributor_id if subject.is_shared else subject.id
    return (finder.own(person_id), "") if person_id else None
