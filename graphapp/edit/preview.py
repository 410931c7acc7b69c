"""What a change would do to a graph. The change is made and rolled back, so no rule is written down twice."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from graphapp.derive.edges import Triple
from graphapp.extraction.relations import find_relation
from graphapp.models import Assertion, Edge, Node
from memory.lib.errors import found
from memory.models import Memory, Subject, unexpired
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject


class Effect(Enum):
    NODE_CHANGES = auto()
    GOES = auto()
    ADDED = auto()
    ADDED_AS_ENDED = auto()
    REWORDED = auto()
    JOINED = auto()
    ENDS = auto()
    RETURNS = auto()
    REDATED = auto()
    MEMORY_REPLACED = auto()
    MEMORY_RETURNS = auto()


class Consequence(NamedTuple):
    effect: Effect
    # The node, edge or memory.
    row_id: UUID
    text: str


class _Fact(NamedTuple):
    id: UUID
    detail: str
    valid_from: datetime
    valid_to: datetime | None


@dataclass(frozen=True)
class _State:
    # Each has its name and its type.
    nodes: dict[UUID | None, tuple[str, str]]
    facts: dict[Triple, _Fact]
    assertions: dict[UUID, Triple]
    replaced: set[UUID]

    def write_node(self, node_id: UUID | None) -> str:
        return "{} ({})".format(*self.nodes[node_id])

    def write_fact(self, triple: Triple) -> str:
        source, target, detail = (
            self.nodes[triple.from_node][0],
            self.nodes[triple.to_node][0],
            self.facts[triple].detail,
        )
        return f"{source} {find_relation(triple.type).words} {target}" + (f" ({detail})" if detail else "")


def _read_state(subject: Subject) -> _State:
    nodes = Node.objects.filter(subject=subject).values_list("id", "name", "type")
    edges = Edge.objects.filter(subject=subject).values_list(*Triple._fields, *_Fact._fields)
    assertions = Assertion.objects.filter(subject=subject, rejected_at=None).values_list("id", *Triple._fields)
    return _State(
        nodes={node_id: (name, type) for node_id, name, type in nodes},
        facts={Triple(*row[:3]): _Fact(*row[3:]) for row in edges},
        assertions={row[0]: Triple(*row[1:]) for row in assertions},
        replaced=set(Memory.objects.filter(subject=subject).exclude(replaced_by=None).values_list("id", flat=True)),
    )


def preview_change(*, actor: Actor, subject_id: UUID, change: Callable[[], object]) -> list[Consequence]:
    """`change` calls a service that locks no other person. Whatever that refuses is refused here too."""
    with tenant_scope(actor.tenant.id):
        subject = found(lock_subject(subject_id), "subject")
        before = _read_state(subject)
        with transaction.atomic():
            change()
            after = _read_state(subject)
            memories = list(_compare_memories(before, after))
            transaction.set_rollback(True)
    # A merge shows in where the assertions have gone.
    moved = {old: after.assertions[each] for each, old in before.assertions.items() if each in after.assertions}
    consequences = [*_compare_nodes(before, after, moved), *_compare_facts(before, after, moved), *memories]
    return sorted(consequences, key=lambda each: (each.effect.value, each.text))


def _compare_nodes(before: _State, after: _State, moved: dict[Triple, Triple]) -> Iterator[Consequence]:
    heirs = {old.from_node: new.from_node for old, new in moved.items()}
    heirs |= {old.to_node: new.to_node for old, new in moved.items() if old.to_node and new.to_node}
    for node_id, heir in heirs.items():
        if (old := before.write_node(node_id)) != (new := after.write_node(heir)):
            yield Consequence(Effect.NODE_CHANGES, node_id, f"{old} becomes {new}")


def _compare_facts(before: _State, after: _State, moved: dict[Triple, Triple]) -> Iterator[Consequence]:
    for triple, old in before.facts.items():
        heir = moved.get(triple, triple)
        new = after.facts.get(heir)
        if new is None:
            yield Consequence(Effect.GOES, old.id, before.write_fact(triple))
        elif new.id != old.id or new.detail != old.detail:
            effect = Effect.JOINED if new.id != old.id else Effect.REWORDED
            yield Consequence(effect, old.id, f"{before.write_fact(triple)} → {after.write_fact(heir)}")
    known = {fact.id: fact for fact in before.facts.values()}
    heirs = {new for old, new in moved.items() if new != old}
    for triple, new in after.facts.items():
        dated = _compare_dates(known.get(new.id), new)
        # That two facts which are joined get the dates of both goes without saying.
        if dated and not (dated is Effect.REDATED and triple in heirs):
            yield Consequence(dated, new.id, after.write_fact(triple))


def _compare_dates(old: _Fact | None, new: _Fact) -> Effect | None:
    if old is None:
        return Effect.ADDED_AS_ENDED if new.valid_to else Effect.ADDED
    if bool(old.valid_to) != bool(new.valid_to):
        return Effect.ENDS if new.valid_to else Effect.RETURNS
    return Effect.REDATED if (old.valid_from, old.valid_to) != (new.valid_from, new.valid_to) else None


def _compare_memories(before: _State, after: _State) -> Iterator[Consequence]:
    """One that the change deletes is no longer there to be found."""
    for memory in Memory.objects.filter(unexpired(), id__in=before.replaced ^ after.replaced):
        effect = Effect.MEMORY_REPLACED if memory.replaced_by_id else Effect.MEMORY_RETURNS
        yield Consequence(effect, memory.id, memory.content)
