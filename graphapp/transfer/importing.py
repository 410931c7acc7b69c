"""Adding an exported graph to a subject's, or to the shared one. Importing a file twice adds nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.utils import timezone

from graphapp.derive.bulk import ROWS_PER_QUERY
from graphapp.derive.edges import Triple, derive_edges, triple_of
from graphapp.derive.maintenance import maintain_graph
from graphapp.derive.nodes import UNNAMED_CONTRIBUTOR, UNNAMED_USER, NodeFinder, nodes_of, refresh_nodes
from graphapp.edit.facts import MAX_NAME_CHARS, check_detail, check_name, check_type, set_properties
from graphapp.extraction.drafts import NAMED, Entity
from graphapp.extraction.vocabulary import built_in
from graphapp.models import DELIBERATE_CONFIDENCE, IMPORT, Assertion, Edge, GraphSettings, Node
from memory.content.destinations import Destination, lock_destination, lock_or_create_subject
from memory.content.guards import find_erasure_time, was_erased
from memory.jobs.queue import enqueue
from memory.lib.errors import Invalid
from memory.models import Job, Memory, Message, Subject
from memory.privacy.audit import Action, record
from memory.privacy.intake import scrub_for
from memory.privacy.scrubbing import PLACEHOLDER
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import in_lock_order

Row = dict[str, Any]
# Valid rows of the file, by where they stand in it: "nodes.3".
Rows = Mapping[str, Row]


@dataclass
class Report:
    added: int = 0
    already_there: int = 0
    # Assertions from before the erasure of the person whose they are.
    erased: int = 0
    problems: dict[str, str] = field(default_factory=dict)


def _assertions_from(nodes: Rows, edges: Rows) -> Iterator[tuple[str, Row]]:
    """For a file that has only nodes and edges, such as the answer of GET /graph."""
    for place, node in nodes.items():
        if node["is_user"] and node["name"] != UNNAMED_USER:
            yield place, {"from": node["id"], "type": NAMED, "to_name": node["name"]}
    for place, edge in edges.items():
        fact: Row = {name: edge[name] for name in ("from", "type", "to", "confidence", "pinned") if name in edge}
        detail = edge.get("properties", {}).get(built_in(edge["type"]).detail or None)
        if isinstance(detail, str) and len(detail) <= MAX_NAME_CHARS and not PLACEHOLDER.search(detail):
            fact["detail"] = detail
        for period in [*edge["earlier"], edge]:
            yield place, fact | {"said_at": period.get("valid_from")}
            if period.get("valid_to"):
                yield place, fact | {"said_at": period["valid_to"], "holds": False}


def import_graph(
    *, actor: Actor, user_id: str | None, shared: bool, nodes: Rows, edges: Rows, assertions: Rows | None
) -> Report:
    """A row that cannot be used is reported, and the rest are kept.

    An assertion from a subject's export also says what made it: `extractor`, `speaker`, `rejected_at`, and `source`,
    the id of a message or memory that is stored here.
    """
    report = Report()
    said = list(_assertions_from(nodes, edges) if assertions is None else assertions.items())
    rows = [(place, row, (row.get("contributor") if shared else None) or user_id) for place, row in said]
    dates = defaultdict(list)
    for _, row, author in rows:
        dates[author].append(row.get("said_at"))
    if shared:
        actor.require("share")
    names = _Names(actor, [*nodes.values(), *(row for _, row in said)])
    with tenant_scope(actor.tenant.id):
        people: dict[str, Subject] = {}
        erased_at: dict[str | None, datetime | None] = {None: None}
        for author in in_lock_order(filter(None, dates)):
            erased_at[author] = find_erasure_time(author)
            if not all(was_erased(date, erased_at[author], imported=True) for date in dates[author]):
                people[author] = lock_or_create_subject(author)
        kept = [each for each in rows if not was_erased(each[1].get("said_at"), erased_at[each[2]], imported=True)]
        report.erased = len(rows) - len(kept)
        if kept:
            _Importer(actor, report, user_id, shared, people, names).run(nodes, edges, kept)
    return report


class _Names:
    """The names of a file. Each is scrubbed once, before any lock is taken."""

    def __init__(self, actor: Actor, rows: Iterable[Row]) -> None:
        self.actor = actor
        self.usable: dict[str, str] = {}
        for name in {row[key] for row in rows for key in ("name", "from_name", "to_name") if row.get(key)}:
            with suppress(Invalid):
                self.usable[name] = check_name(actor, name, "name")

    def check(self, name: str, field: str) -> str:
        return self.usable.get(name) or check_name(self.actor, name, field)


class _Importer:
    def __init__(
        self, actor: Actor, report: Report, user_id: str | None, shared: bool, people: dict[str, Subject], names: _Names
    ) -> None:
        self.actor, self.report, self.user_id, self.people, self.names = actor, report, user_id, people, names
        self.subject = lock_destination(actor, None if shared else user_id, shared=shared).subject
        self.vocabulary = GraphSettings.load().vocabulary
        self.nodes: dict[str, tuple[Node, str]] = {}

    def run(self, nodes: Rows, edges: Rows, assertions: list[tuple[str, Row, str | None]]) -> None:
        made = self._find_nodes(nodes)
        self._copy_corrections(nodes, made)
        sources = self._find_sources([row["source"] for _, row, _ in assertions if row.get("source")])
        known = Assertion.objects.filter(subject=self.subject)
        dated = {(*self._signature(row), row.said_at) for row in known}
        undated = {signature[:-1] for signature in dated}
        added, now = [], timezone.now()
        for position, (place, row, author) in enumerate(assertions):
            try:
                draft = self._draft(row, author, position, now)
                self._copy_origin(draft, row, sources.get(row.get("source")))
            except Invalid as error:
                self.report.problems.setdefault(place, error.message)
                continue
            signature = self._signature(draft)
            if (*signature, draft.said_at) in dated or (not row.get("said_at") and signature in undated):
                self.report.already_there += 1
            else:
                added.append(draft)
        self.report.added = len(Assertion.objects.bulk_create(added, ROWS_PER_QUERY))
        derive_edges(self.subject, map(triple_of, added))
        refresh_nodes(made | nodes_of(added))
        self._copy_properties(nodes, edges)
        maintain_graph(self.subject)
        if added:
            enqueue(self.subject, [], stages=["maintain"], priority=Job.Priority.BULK)
        record(self.actor, Action.GRAPH_IMPORTED, self.subject, added=len(added), problems=len(self.report.problems))

    @staticmethod
    def _signature(row: Assertion) -> tuple[object, ...]:
        return *triple_of(row), row.holds, row.contributor_id, row.to_name if row.type == NAMED else ""

    def _find_nodes(self, nodes: Rows) -> set[Any]:
        entities = {}
        for place, node in nodes.items():
            try:
                node_type = check_type(node["type"], self.vocabulary.node_types, "type")
                entities[place] = Entity(node_type, self.names.check(node["name"], "name"))
            except Invalid as error:
                self.report.problems[place] = error.message
        finder = NodeFinder(self.subject, entities.values())
        for place, entity in entities.items():
            node = nodes[place]
            owner = self.user_id if node["is_user"] else node.get("contributor") if self.subject.is_shared else None
            if node["id"] in self.nodes:
                self.report.problems[place] = "id: An earlier node has the same id."
            elif owner in self.people:
                self.nodes[node["id"]] = finder.own(self.people[owner].id), ""
            elif owner is None and entity.name not in (UNNAMED_USER, UNNAMED_CONTRIBUTOR):
                self.nodes[node["id"]] = finder.named(entity), entity.name
        return finder.save()

    def _copy_corrections(self, nodes: Rows, made: set[Any]) -> None:
        """An operator's change of type, or deletion, goes on holding for what is extracted here."""
        for row in nodes.values():
            node, _ = self.nodes.get(row["id"], (None, ""))
            if node and node.id in made and (row.get("former_types") or row.get("rejected_at")):
                node.former_types = sorted({*row.get("former_types", ())} & {*self.vocabulary.node_types} - {node.type})
                node.rejected_at = row.get("rejected_at")
                node.save(update_fields=["former_types", "rejected_at"])

    def _find_sources(self, ids: list[Any]) -> dict[Any, Message | Memory]:
        messages = Message.objects.filter(subject=self.subject, id__in=ids).only("sequence")
        memories = Memory.objects.filter(subject=self.subject, id__in=ids).only("sequence")
        return {row.id: row for row in messages} | {row.id: row for row in memories}

    def _copy_origin(self, draft: Assertion, row: Row, source: Message | Memory | None) -> None:
        draft.extractor, draft.rejected_at = row.get("extractor", IMPORT), row.get("rejected_at")
        if row.get("speaker"):
            draft.speaker = scrub_for(self.actor.tenant, row["speaker"])
        if source:
            setattr(draft, "message" if isinstance(source, Message) else "memory", source)
            draft.start, draft.end, draft.sequence = row.get("start", 0), row.get("end", 0), source.sequence
            draft.position = row.get("position", draft.position)

    def _end(self, row: Row, side: str) -> tuple[Node, str]:
        if row.get(side) not in self.nodes:
            raise Invalid.field(side, "No usable node in the file has this id.")
        node, name = self.nodes[row[side]]
        spelling = row.get(f"{side}_name")
        if spelling:
            return node, self.names.check(spelling, f"{side}_name")
        return node, "" if row["type"] == NAMED else name

    def _draft(self, row: Row, author: str | None, position: int, now: datetime) -> Assertion:
        from_node, from_name = self._end(row, "from")
        to_node, to_name = None, ""
        if row["type"] == NAMED:
            to_name = self.names.check(row.get("to_name", ""), "to_name")
        else:
            check_type(row["type"], self.vocabulary.edge_types, "type")
            if row.get("to") or row.get("holds", True):
                to_node, to_name = self._end(row, "to")
        if to_node is from_node:
            raise Invalid.field("to", "A fact needs two different nodes.")
        said_at: datetime = row.get("said_at") or now
        if (happened_at := row.get("happened_at")) and happened_at > said_at:
            raise Invalid.field("happened_at", "This cannot be after said_at.")
        return Assertion(
            subject=self.subject,
            contributor=self.people[author] if author and self.subject.is_shared else None,
            from_node=from_node,
            from_name=from_name,
            type=row["type"],
            to_node=to_node,
            to_name=to_name,
            detail=check_detail(self.actor, row["type"], row.get("detail", "")),
            holds=row.get("holds", True),
            confidence=row.get("confidence", DELIBERATE_CONFIDENCE),
            pinned=row.get("pinned", False),
            said_at=said_at,
            happened_at=happened_at,
            sequence=row.get("sentence", 0),
            position=position,
            related=True,
        )

    def _copy_properties(self, nodes: Rows, edges: Rows) -> None:
        """Only onto what has none yet."""
        contributor = self.people.get(self.user_id or "") if self.subject.is_shared else None
        ids = {file_id: node.id for file_id, (node, _) in self.nodes.items()}
        for row in (row for row in (*nodes.values(), *edges.values()) if row.get("properties")):
            target: Node | Edge | None = None
            if "from" not in row:
                target = Node.objects.filter(id__in=[ids.get(row["id"])]).first()
            elif row["from"] in ids and row["to"] in ids:
                target = Edge.objects.filter(**Triple(ids[row["from"]], row["type"], ids[row["to"]])._asdict()).first()
            if target and not target.properties:
                set_properties(self.actor, Destination(self.subject, contributor), target, row["properties"])
