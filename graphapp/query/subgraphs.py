"""Reading a graph, or a part of one. Everything here runs inside a tenant scope."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db.models import (
    Count,
    Exists,
    F,
    FloatField,
    Func,
    JSONField,
    Min,
    OuterRef,
    Q,
    QuerySet,
    TextField,
    Value,
    prefetch_related_objects,
)
from django.db.models.functions import Cast, Coalesce, Greatest, Length

from graphapp.derive.edges import triple_of
from graphapp.extraction.drafts import NAMED
from graphapp.extraction.names import fold, name_key
from graphapp.extraction.vocabulary import NODE_TYPES
from graphapp.models import Assertion, Edge, Node
from graphapp.query.past import rewind_edges, rewind_nodes
from memory.models import Subject

DEFAULT_EDGES = 2000
MAX_ASSERTIONS = 100
EDGES_PER_EXPANSION = 20
ASSERTION_RELATED = ("from_node", "to_node", "message", "memory")
# As a person's name, this means the subject, or in the shared scope the contributor.
OWN_NODE = "@user"


@dataclass(frozen=True)
class Subgraph:
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    truncated: bool = False


def visible_nodes() -> QuerySet[Node]:
    """The others are there only for a denial, or for something that an operator deleted."""
    return Node.objects.filter(mentions__gt=0)


def take_edges(
    edges: QuerySet[Edge], limit: int, *, as_of: datetime | None = None, history: bool = False
) -> list[Edge]:
    """Those that hold now, held at `as_of`, or ever held; most certain first. More than `limit` means a cut."""
    if as_of is None:
        edges = edges.select_related("from_node", "to_node").order_by("-confidence", "valid_from", "id")
        return list((edges if history else edges.filter(valid_to=None))[: limit + 1])
    then = rewind_edges(edges, as_of, history=history)
    taken = sorted(then, key=lambda edge: (-edge.confidence, edge.valid_from, edge.id))[: limit + 1]
    prefetch_related_objects(taken, "from_node", "to_node")
    return taken


def _subgraph(edges: Sequence[Edge], limit: int, as_of: datetime | None, others: Sequence[Node] = ()) -> Subgraph:
    nodes = {node.id: node for edge in edges[:limit] for node in (edge.from_node, edge.to_node)}
    nodes |= {node.id: node for node in others[:limit]}
    rewind_nodes(nodes.values(), as_of)
    return Subgraph(list(nodes.values()), list(edges[:limit]), truncated=max(len(edges), len(others)) > limit)


def read_graph(
    subject: Subject, *, limit: int = DEFAULT_EDGES, as_of: datetime | None = None, history: bool = False
) -> Subgraph:
    """The subject's facts with their nodes, their own node, and the nodes that have no fact yet."""
    edges = take_edges(Edge.objects.filter(subject=subject), limit, as_of=as_of, history=history)
    linked = Exists(Edge.objects.filter(from_node=OuterRef("id"))) | Exists(Edge.objects.filter(to_node=OuterRef("id")))
    others = visible_nodes().filter(
        Q(person=subject) | Q(~linked) if as_of is None else Q(person=subject), subject=subject
    )
    return _subgraph(edges, limit, as_of, list(others[: limit + 1]))


def _find_named(subjects: Sequence[Subject], name: str) -> list[Node]:
    nodes = visible_nodes().filter(subject__in=subjects)
    if name == OWN_NODE:
        return list(nodes.filter(person__in=subjects))
    return list(nodes.filter(keys__overlap=list({name_key(node_type, name) for node_type in NODE_TYPES})))


def add_twins(subjects: Sequence[Subject], nodes: Collection[Node]) -> set[UUID]:
    """The nodes' ids, and those of the same things in the other graph: a subject's "checkout" is the shared one."""
    ids = {node.id for node in nodes}
    if len(subjects) > 1 and nodes:
        names = {(node.type, key) for node in nodes for key in node.keys}
        people = {node.person_id for node in nodes if node.person_id}
        alike = Q(keys__overlap=[key for _, key in names]) | Q(person__in=people)
        for node in visible_nodes().filter(alike, subject__in=subjects).exclude(id__in=ids):
            if node.person_id in people or any((node.type, key) in names for key in node.keys):
                ids.add(node.id)
    return ids


def query_graph(
    subjects: Sequence[Subject],
    *,
    source: str | None = None,
    type: str | None = None,
    target: str | None = None,
    depth: int = 1,
    as_of: datetime | None = None,
    limit: int = DEFAULT_EDGES,
) -> Subgraph:
    """Facts of one type, or any, up to `depth` steps on from `source`, back from `target`, or from one to the other."""
    edges = Edge.objects.filter(subject__in=subjects, **({"type": type} if type else {}))
    start = source or target
    if start is None:
        return _subgraph(take_edges(edges, limit, as_of=as_of), limit, as_of)
    near, far = ("from_node", "to_node") if source else ("to_node", "from_node")
    steps: list[list[Edge]] = []
    frontier, seen = {node.id for node in _find_named(subjects, start)}, set()
    while frontier and len(steps) < depth:
        seen |= frontier
        steps.append(take_edges(edges.filter(**{f"{near}__in": frontier}), limit, as_of=as_of))
        frontier = (
            add_twins(subjects, [getattr(edge, far) for edge in steps[-1]]) - seen if len(steps) < depth else set()
        )
    if source and target:
        steps = _leading_to(subjects, steps, _find_named(subjects, target))
    return _subgraph([edge for step in steps for edge in step], limit, as_of)


def _leading_to(subjects: Sequence[Subject], steps: list[list[Edge]], targets: Iterable[Node]) -> list[list[Edge]]:
    wanted = {node.id for node in targets}
    kept: list[list[Edge]] = []
    for step in reversed(steps):
        kept.insert(0, [edge for edge in step if edge.to_node_id in wanted])
        wanted |= add_twins(subjects, [edge.from_node for edge in kept[0]])
    return kept


def read_assertions(row: Node | Edge) -> list[Assertion]:
    """Newest first. An edge's includes the assertion that ended it, even if that was about another fact."""
    if isinstance(row, Node):
        about = Q(from_node=row) | Q(to_node=row)
    else:
        about = Q(**triple_of(row)._asdict())
        if row.valid_to:
            ending = Q(type=row.type) | Q(to_node=row.to_node_id)
            about |= Q(ending, from_node=row.from_node_id, said_at=row.valid_to) | Q(id=row.ended_by)
    assertions = Assertion.objects.filter(about).select_related(*ASSERTION_RELATED)
    return list(assertions.order_by("-said_at", "-sequence", "-position")[:MAX_ASSERTIONS])


def _look_up_confidence(edges: Mapping[UUID, Edge]) -> Cast:
    """For filtering and sorting by confidences that are not stored. It is null for any other edge."""
    table = Value({str(edge_id): edge.confidence for edge_id, edge in edges.items()}, JSONField())
    found = Func(table, Cast("id", TextField()), function="jsonb_object_field_text", output_field=TextField())
    return Cast(found, FloatField())


class Selection:
    """The facts of one graph that held at a time and pass some filters. It can be counted, and read in parts."""

    def __init__(
        self,
        subject: Subject,
        *,
        as_of: datetime | None = None,
        history: bool = False,
        least_confidence: float = 0,
        hidden_node_types: Collection[str] = (),
        hidden_edge_types: Collection[str] = (),
    ) -> None:
        edges = Edge.objects.filter(subject=subject)
        self._as_then: dict[UUID, Edge] = {}
        if as_of:
            self._as_then = {edge.id: edge for edge in rewind_edges(edges, as_of, history=history)}
            self.unfiltered = edges.alias(certainty=_look_up_confidence(self._as_then)).filter(certainty__isnull=False)
        else:
            self.unfiltered = (edges if history else edges.filter(valid_to=None)).alias(certainty=F("confidence"))
        self.nodes = visible_nodes().filter(subject=subject).exclude(type__in=hidden_node_types)
        self.edges = (
            self.unfiltered.filter(certainty__gte=least_confidence)
            .exclude(type__in=hidden_edge_types)
            .exclude(Q(from_node__type__in=hidden_node_types) | Q(to_node__type__in=hidden_node_types))
            .order_by("-certainty", "-last_said_at", "id")
        )
        self.as_of, self._subject = as_of, subject

    def read(self, edges: QuerySet[Edge]) -> list[Edge]:
        """`edges` is a part of `self.edges`."""
        if not self.as_of:
            return list(edges.select_related("from_node", "to_node"))
        found = [self._as_then[edge_id] for edge_id in edges.values_list("id", flat=True)]
        prefetch_related_objects(found, "from_node", "to_node")
        return found

    def around(self, node_ids: Collection[UUID]) -> QuerySet[Edge]:
        return self.edges.filter(Q(from_node__in=node_ids) | Q(to_node__in=node_ids))

    def read_part(self, limit: int, expanded: Sequence[UUID] = ()) -> Subgraph:
        """Up to `limit` facts, and more of a node's for each time that it is in `expanded`."""
        edges = self.read(self.edges[: limit + 1])
        truncated = len(edges) > limit
        if truncated:
            edges = self._read_from_centre(limit)
            for node_id in expanded:
                edges += self._read_more(edges, self.around([node_id]), EDGES_PER_EXPANSION)
        nodes = {node.id: node for edge in edges for node in (edge.from_node, edge.to_node)}
        nodes |= {node.id: node for node in self.nodes.filter(Q(id__in=expanded) | Q(person=self._subject))}
        rewind_nodes(nodes.values(), self.as_of)
        return Subgraph(list(nodes.values()), edges, truncated)

    def _read_more(self, known: list[Edge], edges: QuerySet[Edge], limit: int) -> list[Edge]:
        return self.read(edges.exclude(id__in=[edge.id for edge in known])[:limit])

    def _read_from_centre(self, limit: int) -> list[Edge]:
        """The most mentioned node's facts and its neighbours'. The most certain of all would not hang together."""
        centre = list(self.nodes.order_by("-mentions", "id").values_list("id", flat=True)[:1])
        edges = self.read(self.around(centre)[: limit // 3])
        reached = {end for edge in edges for end in (edge.from_node_id, edge.to_node_id)}
        edges += self._read_more(edges, self.around(reached), limit - len(edges))
        return edges + self._read_more(edges, self.edges, limit - len(edges))

    def count_by_node(self, nodes: Collection[Node]) -> Counter[UUID]:
        counts: Counter[UUID] = Counter()
        for end in ("from_node", "to_node"):
            touching = self.edges.filter(**{f"{end}__in": nodes}).order_by()
            counts.update(dict(touching.values_list(end).annotate(Count("id"))))
        return counts


def search_nodes(subject: Subject, text: str, limit: int) -> list[Node]:
    """Those with `text` in any of their spellings, whatever the case and accents. The shortest names come first."""
    spellings = Func(F("keys"), Value("\n"), function="array_to_string", output_field=TextField())
    matching = Q(spellings__contains=fold(text)) | Q(name__icontains=text)
    nodes = visible_nodes().filter(subject=subject).alias(spellings=spellings).filter(matching)
    return list(nodes.order_by(Length("name"), "name", "id")[:limit])


def read_latest_changes(subject: Subject, limit: int) -> list[Edge]:
    """The facts that were most lately said or ended."""
    edges = Edge.objects.filter(subject=subject).select_related("from_node", "to_node")
    return list(edges.order_by(Greatest("last_said_at", "valid_to").desc(), "-valid_from", "id")[:limit])


def find_beginning(subject: Subject) -> datetime | None:
    """When the first thing in the graph happened, or was said."""
    began = Coalesce("happened_at", "said_at")
    return Assertion.objects.filter(subject=subject, rejected_at=None).aggregate(at=Min(began))["at"]


def list_grounds(edge_ids: Collection[UUID], *, name_of: UUID | None = None) -> set[UUID]:
    """The ids of these edges, and of the assertions and sources that they and their nodes' names rest on.

    `name_of` adds those of a subject's own name.
    """
    edges = list(Edge.objects.filter(id__in=edge_ids).values_list("from_node", "type", "to_node")) if edge_ids else []
    named = Q(from_node__in={node for from_node, _, to_node in edges for node in (from_node, to_node)})
    if name_of:
        named |= Q(subject=name_of, from_node__person=name_of)
    stating = [Q(from_node=from_node, type=type, to_node=to_node) for from_node, type, to_node in edges]
    assertions = Assertion.objects.filter(Q(named & Q(type=NAMED), *stating, _connector=Q.OR))
    return {*edge_ids, *(each for row in assertions.values_list("id", "message", "memory") for each in row if each)}
