"""Finding, describing and merging nodes. The caller holds the subject's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from graphapp.derive.bulk import ROWS_PER_QUERY, may_overlap, update_rows
from graphapp.derive.edges import derive_edges, triple_of
from graphapp.derive.properties import move_properties
from graphapp.derive.timeline import combine_confidence
from graphapp.extraction.drafts import NAMED, Entity
from graphapp.extraction.names import canonical_name, is_stand_in, loose_key, name_key
from graphapp.extraction.vocabulary import PERSON
from graphapp.models import Assertion, Edge, Node
from memory.content.guards import has_held
from memory.models import Subject
from memory.recall.analysis import keywords
from memory.tenancy.subjects import lock_shared_scope

# What a person's own node is called until they say their name.
UNNAMED_USER = "User"
UNNAMED_CONTRIBUTOR = "A contributor"

DERIVED = ["name", "aliases", "keys", "loose_keys", "terms", "confidence", "mentions"]


class NodeFinder:
    """Gives the node for each of some entities, and makes those that are missing."""

    def __init__(self, subject: Subject, entities: Iterable[Entity]) -> None:
        self._subject = subject
        self._named: dict[tuple[str, str], Node] = {}
        self._own: dict[UUID, Node] = {}
        self._new: list[Node] = []
        keys = {name_key(entity.type, entity.name) for entity in entities}
        for node in Node.objects.filter(may_overlap("keys", keys) | Q(person=subject), subject=subject):
            if node.person_id:
                self._own[node.person_id] = node
            # In the shared scope a name is not enough to mean a contributor: two colleagues may share it.
            if node.is_user or not node.person_id:
                self._named.update({(kind, key): node for kind in (node.type, *node.former_types) for key in node.keys})

    def named(self, entity: Entity, *, if_new: Node | None = None) -> Node:
        """`if_new` is the node that takes the name if none has it yet."""
        key = (entity.type, name_key(entity.type, entity.name))
        if key not in self._named:
            self._named[key] = if_new or self._make(type=entity.type, name=entity.name)
        return self._named[key]

    def own(self, person_id: UUID) -> Node:
        if person_id not in self._own:
            known = Node.objects.filter(subject=self._subject, person=person_id).first()
            self._own[person_id] = known or self._make(type=PERSON, person_id=person_id)
        return self._own[person_id]

    def _make(self, **fields: Any) -> Node:
        self._new.append(Node(subject=self._subject, **fields))
        return self._new[-1]

    def save(self) -> set[UUID]:
        """Store the nodes that were made. They are blank until `refresh_nodes` is given these ids."""
        return {node.id for node in Node.objects.bulk_create(self._new, ROWS_PER_QUERY)}


@dataclass
class _Mentions:
    """What a node's assertions add up to."""

    spellings: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    # Every spelling, rejected ones too: they must still lead to this node.
    all_spellings: set[str] = field(default_factory=set)
    # The greatest counts: a rename before a name from chat, and then the latest.
    given_names: list[tuple[bool, datetime, int, str]] = field(default_factory=list)
    assertions: int = 0
    best: float = 0

    def drop_stand_ins(self) -> None:
        """Once the dog is called Rex, "unnamed dog" is free for the next one."""
        if self.given_names or not all(map(is_stand_in, self.spellings)):
            self.spellings = {name: count for name, count in self.spellings.items() if not is_stand_in(name)}
            self.all_spellings = {name for name in self.all_spellings if not is_stand_in(name)}


def _gather_mentions(node_ids: Collection[UUID]) -> dict[UUID, _Mentions]:
    gathered: dict[UUID, _Mentions] = defaultdict(_Mentions)
    for end in ("from", "to"):
        groups = (
            Assertion.objects.filter(**{f"{end}_node__in": node_ids})
            .exclude(type=NAMED)
            .values_list(f"{end}_node", f"{end}_name", "holds", "rejected_at")
            .annotate(Count("id"), Max("confidence"))
        )
        for node_id, spelling, holds, rejected_at, count, best in groups:
            mentions = gathered[node_id]
            mentions.all_spellings.add(spelling)
            if rejected_at is None:
                mentions.spellings[spelling] += count
                if holds:
                    mentions.assertions += count
                    mentions.best = max(mentions.best, best)
    for naming in Assertion.objects.filter(from_node__in=node_ids, type=NAMED, rejected_at=None).select_related(
        "from_node"
    ):
        # A name alone keeps only a person's own node alive.
        if naming.from_node_id in gathered or naming.from_node.person_id:
            mentions = gathered[naming.from_node_id]
            mentions.given_names.append((naming.is_rename, naming.said_at, naming.sequence, naming.to_name))
            mentions.best = max(mentions.best, naming.confidence)
    return gathered


def _choose_name(node: Node, mentions: _Mentions) -> str:
    """Depends on the assertions alone, so that it is the same whatever order they arrived in."""
    if mentions.given_names:
        return max(mentions.given_names)[-1]
    if node.is_user:
        return UNNAMED_USER
    if node.person_id:
        own = Node.objects.filter(subject=node.person_id, person=node.person_id).exclude(aliases=[]).first()
        return own.name if own else UNNAMED_CONTRIBUTOR
    spellings = mentions.spellings or dict.fromkeys(mentions.all_spellings, 0)
    likeliest = max(
        spellings, key=lambda name: (name != name.lower() and node.type != "Preference", spellings[name], name)
    )
    return canonical_name(node.type, likeliest) or likeliest


def _describe(node: Node, mentions: _Mentions) -> dict[str, Any]:
    mentions.drop_stand_ins()
    name = _choose_name(node, mentions)
    aliases = {name, *mentions.spellings, *(given for *_, given in mentions.given_names)} - {""}
    if node.person_id:
        aliases -= {UNNAMED_USER, UNNAMED_CONTRIBUTOR}
    spellings = aliases | mentions.all_spellings - {""}
    assertions = mentions.assertions + len(mentions.given_names)
    return {
        "name": name,
        "aliases": sorted(aliases),
        "keys": sorted(
            {name_key(kind, spelling) for kind in (node.type, *node.former_types) for spelling in spellings}
        ),
        "loose_keys": sorted({loose_key(node.type, spelling) for spelling in spellings}),
        "terms": sorted({term for alias in aliases for term in name_terms(alias)}),
        "confidence": combine_confidence(mentions.best, assertions),
        "mentions": assertions,
    }


def name_terms(name: str) -> list[str]:
    """A name that is all stop words ("The Who") is matched whole."""
    return keywords(name) or [name_key("", name)]


def refresh_nodes(node_ids: Collection[UUID]) -> None:
    """Derive these nodes' names and counts from their assertions, and delete those that have none left."""
    if not node_ids:
        return
    gathered = _gather_mentions(node_ids)
    changed, unsupported, now = [], [], timezone.now()
    own_name_changed = None
    for node in Node.objects.filter(id__in=node_ids):
        if node.id not in gathered:
            unsupported.append(node.id)
            own_name_changed = node.person_id if node.is_user else own_name_changed
            continue
        derived = _describe(node, gathered[node.id])
        if any(getattr(node, name) != value for name, value in derived.items()):
            if node.is_user and node.name != derived["name"]:
                own_name_changed = node.person_id
            if node.name != derived["name"]:
                node.embedded_with = ""
            for name, value in derived.items():
                setattr(node, name, value)
            node.changed_at = node.review_at = now
            changed.append(node)
    if unsupported:
        Node.objects.filter(id__in=unsupported).delete()
    update_rows(changed, [*DERIVED, "embedded_with", "changed_at", "review_at"])
    if own_name_changed:
        _refresh_shared_self(own_name_changed)


def _refresh_shared_self(person_id: UUID) -> None:
    """A contributor's node in the shared graph goes by the name that they gave in their own."""
    twins = Node.objects.filter(person=person_id).exclude(subject=person_id).values_list("id", flat=True)
    if twins.exists():
        lock_shared_scope()
        refresh_nodes(list(twins))


def recompute(subject: Subject, assertions: Collection[Assertion]) -> None:
    """Bring up to date whatever rested on assertions that have just been added, changed or deleted."""
    derive_edges(subject, map(triple_of, assertions))
    refresh_nodes(nodes_of(assertions))


def nodes_of(assertions: Iterable[Assertion]) -> set[UUID]:
    return {node for row in assertions for node in (row.from_node_id, row.to_node_id) if node}


def _between(one: Node, other: Node) -> Q:
    return Q(from_node=one, to_node=other) | Q(from_node=other, to_node=one)


def _join_edges(edge: Edge, *, into: Edge) -> None:
    move_properties(edge, into=into)
    if edge.former_pins:
        into.former_pins += edge.former_pins
        into.save(update_fields=["former_pins"])


def merge_nodes(subject: Subject, *, node: Node, into: Node) -> None:
    """Move one node's assertions to another. Edges keep their ids, unless the survivor already had the same one."""
    touching = Q(from_node=node) | Q(to_node=node)
    # What was said about the two of them would now be about one, and means nothing.
    Assertion.objects.filter(_between(node, into)).delete()
    Edge.objects.filter(_between(node, into)).delete()
    moved = list(Assertion.objects.filter(touching))
    taken = {triple_of(edge): edge for edge in Edge.objects.filter(Q(from_node=into) | Q(to_node=into))}
    rows: list[Assertion | Edge] = [*moved, *Edge.objects.filter(touching)]
    for row in rows:
        end = "from_node" if row.from_node_id == node.id else "to_node"
        setattr(row, end, into)
        if isinstance(row, Edge) and triple_of(row) in taken:
            _join_edges(row, into=taken[triple_of(row)])
        else:
            row.save(update_fields=[end])
    into.former_types = sorted({node.type, *node.former_types, *into.former_types} - {into.type})
    into.save(update_fields=["former_types"])
    move_properties(node, into=into)
    node.delete()
    derive_edges(subject, map(triple_of, moved))
    refresh_nodes(nodes_of(moved) | {into.id})


def merge_alike(subject: Subject, changed: QuerySet[Node]) -> None:
    """Merge each of these nodes with those of its type whose names normalise alike."""
    forms = {form for loose_keys in changed.values_list("loose_keys", flat=True) for form in loose_keys}
    if not forms:
        return
    # Contributors' own nodes are never merged by name: erasure must be able to take one out again.
    alike = Node.objects.filter(Q(person=None) | Q(person=subject), may_overlap("loose_keys", forms), subject=subject)
    survivors: dict[tuple[str, str], Node] = {}
    for node in sorted(alike, key=lambda node: (not node.is_user, -node.mentions)):
        own_forms = [(node.type, form) for form in node.loose_keys]
        survivor = next((survivors[form] for form in own_forms if form in survivors), node)
        if survivor is not node and not has_held(Assertion, _between(node, survivor)):
            merge_nodes(subject, node=node, into=survivor)
        survivors.update({form: survivors.get(form, survivor) for form in own_forms})
