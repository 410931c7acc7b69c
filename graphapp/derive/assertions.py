"""Storing what an extractor found. The caller holds the subject's lock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from graphapp.derive.edges import derive_edges, triple_of
from graphapp.derive.nodes import NodeFinder, nodes_of, recompute, refresh_nodes
from graphapp.derive.relatives import Relatives, add_ties, is_tie
from graphapp.derive.restatements import drop_leftovers, mark_restatements
from graphapp.extraction.admission import admit
from graphapp.extraction.drafts import NAMED, SPEAKER, DraftAssertion, Entity
from graphapp.extraction.names import fold, write_stand_in
from graphapp.extraction.timing import date_drafts
from graphapp.extraction.vocabulary import PERSON
from graphapp.models import Assertion, GraphSettings, Node
from memory.content.guards import UNHELD
from memory.models import Memory, Message, Subject, Tenant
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
        mark_restatements(removed)
        Assertion.objects.filter(id__in=[row.id for row in removed]).delete()
        drop_leftovers(removed)
        recompute(subject, removed)


def store_readings(subject: Subject, readings: Sequence[Reading]) -> None:
    """Make each source's assertions those of its readings. Doing so twice changes nothing."""
    stored_at = {reading.source.id: reading.source.stored_at for reading in readings}
    stored = list(Assertion.objects.filter(resting_on(list(stored_at))))
    if not stored and not any(reading.assertions for reading in readings):
        return
    graph_settings = GraphSettings.load()
    readings = [_prepare(reading, subject.tenant, graph_settings) for reading in readings]
    drafter = _Drafter(subject, readings)
    # A source states a fact once, however often it repeats it.
    drafts = {_substance(row): row for reading in readings for row in drafter.draft_rows(reading)}
    drafts = {_identity(draft): draft for draft in drafts.values()}
    outdated = [row for row in stored if drafts.pop(_identity(row), None) is None and row.rejected_at is None]
    made = drafter.finder.save()
    if outdated:
        Assertion.objects.filter(UNHELD, id__in=[row.id for row in outdated]).delete()
    _inherit_rejections(list(drafts.values()), stored_at)
    added = Assertion.objects.bulk_create(drafts.values())
    derive_edges(subject, map(triple_of, outdated))
    refresh_nodes(nodes_of([*added, *outdated]) | made)


def _prepare(reading: Reading, tenant: Tenant, graph_settings: GraphSettings) -> Reading:
    """What is done to every extractor's drafts."""
    vocabulary = graph_settings.vocabulary_for(reading.extractor, tenant)
    admitted = admit(reading.assertions, vocabulary, skipped=tenant.skip_categories)
    dated = date_drafts(admitted, reading.source.content, reading.source.said_at.astimezone(tenant.zone).date())
    return replace(reading, assertions=list(add_ties(dated)))


def _substance(row: Assertion) -> tuple[object, ...]:
    wording = row.from_name, row.to_name, row.detail
    return row.source_id, row.contributor_id, *triple_of(row), *wording, row.holds, row.happened_at


def _identity(row: Assertion) -> tuple[object, ...]:
    return *_substance(row), row.extractor, row.said_at, row.position


def _inherit_rejections(drafts: list[Assertion], stored_at: dict[Any, datetime]) -> None:
    """What an operator deleted cannot come back from a source that was already there. It can if it is said anew."""
    rejected = Assertion.objects.filter(from_node__in={draft.from_node_id for draft in drafts}).exclude(
        rejected_at=None
    )
    latest = {(triple_of(row), row.holds): row for row in rejected.order_by("rejected_at")}
    for draft in drafts:
        twin = latest.get((triple_of(draft), draft.holds))
        times = [row.rejected_at for row in (twin, draft.from_node, draft.to_node) if row]
        last = max(filter(None, times), default=None)
        if last and last > stored_at[draft.source_id]:
            draft.rejected_at = last
            draft.rejected_by_id = twin.rejected_by_id if twin and twin.rejected_at == last else None


class _Drafter:
    """Turns drafts into rows, by finding the node that each of their entities is."""

    def __init__(self, subject: Subject, readings: Sequence[Reading]) -> None:
        self._subject = subject
        self._relatives = Relatives(subject)
        ends = [(reading, end) for reading in readings for found in reading.assertions for end in found.ends]
        speakers = [Entity(PERSON, reading.speaker) for reading in readings]
        self.finder = NodeFinder(subject, [*(self._spell(reading, end) for reading, end in ends), *speakers])

    def draft_rows(self, reading: Reading) -> list[Assertion]:
        # Ties go first, because they settle who the others are about.
        ordered = sorted(enumerate(reading.assertions), key=lambda pair: not is_tie(pair[1]))
        return [row for position, found in ordered if (row := self._draft_row(reading, found, position))]

    def _draft_row(self, reading: Reading, found: DraftAssertion, position: int) -> Assertion | None:
        from_node, to_node = self._find_node(reading, found.source), None
        if from_node is None:
            return None
        if found.target and found.type != NAMED:
            to_node = self._find_node(reading, found.target, word=found.detail if is_tie(found) else "")
            if to_node is None or to_node == from_node:
                return None
        row = Assertion(
            subject=self._subject,
            contributor_id=reading.contributor_id,
            from_node=from_node,
            from_name=self._spell(reading, found.source).name,
            type=found.type,
            to_node=to_node,
            to_name=self._spell(reading, found.target).name if found.target else "",
            detail=found.detail,
            holds=found.holds,
            confidence=found.confidence,
            extractor=reading.extractor,
            speaker=reading.speaker,
            message=reading.source if isinstance(reading.source, Message) else None,
            memory=reading.source if isinstance(reading.source, Memory) else None,
            start=found.start,
            end=found.end,
            said_at=reading.source.said_at,
            happened_at=found.happened_on and datetime.combine(found.happened_on, time.min, UTC),
            sequence=reading.source.sequence,
            position=position,
        )
        if is_tie(found):
            self._relatives.add(row)
        return row

    def _spell(self, reading: Reading, entity: Entity) -> Entity:
        """With the name that is stored for it. "I" has none, unless the message names another speaker."""
        if entity == SPEAKER:
            speaker = reading.speaker.strip()
            is_other = not PLACEHOLDER.search(speaker) and fold(speaker) != fold(self._subject.user_id or "")
            return Entity(PERSON, speaker) if is_other else SPEAKER
        if not entity.unnamed:
            return entity
        # Not a contributor's name, which a colleague may share.
        contributor = f"contributor {reading.contributor_id.hex[:6]}" if reading.contributor_id else ""
        return Entity(entity.type, write_stand_in(entity.name, self._spell(reading, SPEAKER).name or contributor))

    def _find_node(self, reading: Reading, entity: Entity, *, word: str = "") -> Node | None:
        """`word` is what a named entity is to the speaker: "dog". None if it cannot be told who is meant."""
        spelled = self._spell(reading, entity)
        if spelled == SPEAKER:
            person_id = reading.contributor_id if self._subject.is_shared else self._subject.id
            return self.finder.own(person_id) if person_id else None
        if not entity.unnamed and not word:
            return self.finder.named(spelled)
        owner = self._find_node(reading, SPEAKER)
        if owner is None:
            return None
        if entity.unnamed:
            return _only(self._relatives.find(owner, entity.name, reading.source.id) or [self.finder.named(spelled)])
        return self.finder.named(spelled, if_new=_only(self._relatives.find_unnamed(owner, word, reading.source.id)))


def _only(nodes: list[Node]) -> Node | None:
    return nodes[0] if len(nodes) == 1 else None
