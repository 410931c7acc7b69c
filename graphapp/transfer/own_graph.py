"""Cuts the shared graph in a person's export down to their own words.

A shared node's name and aliases, and an edge's detail, derive from everybody's assertions. Whoever pins, ends or
corrects a fact makes an assertion that copies the names of its nodes, one of which may be another person's own.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Q

from graphapp.derive.nodes import UNNAMED_CONTRIBUTOR
from graphapp.extraction.drafts import NAMED
from graphapp.extraction.names import name_key
from graphapp.extraction.vocabulary import built_in
from graphapp.models import OPERATOR, Assertion, GraphSettings, Node
from memory.compliance.own_data import Draft, Row
from memory.models import Endorsement
from memory.privacy.registry import Origin
from memory.tenancy.subjects import shared_scope

SIDES = ("from", "to")


def _list_words(row: Assertion) -> list[tuple[Any, str]]:
    """Each spelling with the node that it names, and the detail with its fact."""
    ends = [(row.from_node_id, row.from_name), (row.from_node_id if row.type == NAMED else row.to_node_id, row.to_name)]
    fact = str(row.from_node_id), row.type, str(row.to_node_id)
    return [(place, word) for place, word in [*((str(node), name) for node, name in ends), (fact, row.detail)] if word]


class _OwnWords:
    """What the person called the shared nodes and facts that they spoke of."""

    def __init__(self, subject_ids: Collection[UUID]) -> None:
        shared = Assertion.objects.filter(subject=shared_scope())
        own = shared.filter(contributor__in=subject_ids)
        touched = Q(person__in=subject_ids) | Q(id__in=own.values("from_node")) | Q(id__in=own.values("to_node"))
        nodes = Node.objects.filter(touched, subject=shared_scope())
        self.selves = {str(node.id) for node in nodes if node.person_id in subject_ids}
        self.words: dict[Any, list[str]] = defaultdict(list)
        self.stated: set[tuple[str, str, str]] = set()
        self.others: dict[Any, set[str]] = defaultdict(set)
        about = shared.filter(Q(from_node__in=nodes) | Q(to_node__in=nodes))
        # A word in a correction is a copy if someone else had it before. If in doubt, they had.
        for row in sorted(
            about, key=lambda row: (row.extractor == OPERATOR, row.said_at, row.contributor_id in subject_ids)
        ):
            self._note(row, row.contributor_id in subject_ids)

    def _note(self, row: Assertion, is_own: bool) -> None:
        words = _list_words(row)
        if not is_own:
            # The tenant's staff may name the person. That is nobody else's data.
            for place, word in words:
                if row.contributor_id or place not in self.selves:
                    self.others[place].add(word)
            return
        for place, word in words:
            if row.extractor != OPERATOR or word not in self.others[place]:
                self.words[place].append(word)
        if row.holds:
            self.stated.add((str(row.from_node_id), row.type, str(row.to_node_id)))

    def has_word(self, place: Any, word: str) -> bool:
        return word in self.words[place] or (place in self.selves and word not in self.others[place])

    def name(self, node: Row) -> str | None:
        """None if only others have named it."""
        spellings = self.words[node["id"]]
        keys = {name_key(node["type"], spelling) for spelling in spellings}
        if self.has_word(node["id"], node["name"]) or name_key(node["type"], node["name"]) in keys:
            return str(node["name"])
        return max(spellings, key=spellings.count, default=UNNAMED_CONTRIBUTOR if node["id"] in self.selves else None)


def _is_shared(row: Row) -> bool:
    return bool((row.get("scope") or row["restore"]["scope"]) == "shared")


def _cut_node(node: Row, own: _OwnWords) -> Row | None:
    if (name := own.name(node)) is None:
        return None
    aliases = [alias for alias in node["aliases"] if alias == name or own.has_word(node["id"], alias)]
    # Who set a property is recorded apart, and exported from there.
    return node | {"name": name, "aliases": aliases, "properties": {}}


def _cut_edge(edge: Row, own: _OwnWords) -> Row | None:
    fact = edge["from"]["id"], edge["type"], edge["to"]["id"]
    ends = {side: edge[side] | {"name": own.name(edge[side])} for side in SIDES}
    if fact not in own.stated or not all(end["name"] for end in ends.values()):
        return None
    key, details = built_in(edge["type"]).detail, own.words[fact]
    detail = edge["properties"].get(key) if edge["properties"].get(key) in details else next(iter(details), None)
    return edge | ends | {"properties": {key: detail} if detail else {}}


def _cut_assertion(row: Row, own: _OwnWords, sources: Collection[str]) -> Row:
    restore = row["restore"]
    ends = {side: restore[side] | {"name": own.name(restore[side])} for side in SIDES if restore[side]}
    fact = ends["from"]["id"], row["type"], str(ends.get("to", {}).get("id"))
    row = row | {side: end["name"] for side, end in ends.items()} | {"restore": restore | ends}
    for side, end in ends.items():
        if restore[f"{side}_name"] and not own.has_word(end["id"], restore[f"{side}_name"]):
            row["restore"][f"{side}_name"] = end["name"]
    if row["detail"] not in own.words[fact]:
        row["detail"] = None
    if row["source"] and row["source"]["id"] not in sources:
        row |= {"quote": None, "source": None}
    return row


def _is_whole(assertion: Row) -> bool:
    return all(end["name"] for side in SIDES if (end := assertion["restore"][side]))


def _list_sources(draft: Draft) -> set[str]:
    """The ids of what the person wrote, or saved again in the same words."""
    provided = draft.sections[Origin.PROVIDED]
    endorsed = Endorsement.objects.filter(contributor__in=draft.subject_ids).values_list("memory", flat=True)
    return {row["id"] for row in (*provided["messages"], *provided["memories"])} | set(map(str, endorsed))


def keep_own_graph(draft: Draft) -> None:
    own, graph, sources = _OwnWords(draft.subject_ids), draft.sections[Origin.INFERRED], _list_sources(draft)
    for store, cut in (("nodes", _cut_node), ("edges", _cut_edge)):
        rows = [cut(row, own) if _is_shared(row) else row for row in graph[store]]
        graph[store] = list(filter(None, rows))
        draft.withheld[store] += rows.count(None)
    evidence = [_cut_assertion(row, own, sources) if _is_shared(row) else row for row in graph["evidence"]]
    graph["evidence"] = [row for row in evidence if _is_whole(row)]
    # Kept apart from the evidence, because a fact that lacks a name cannot be imported.
    graph["corrections"] = [
        {name: row[name] for name in ("from", "type", "to", "detail", "holds", "said_at")}
        for row in evidence
        if not _is_whole(row)
    ]
    _cut_annotations(draft.sections[Origin.PROVIDED].get("annotations", []), graph["nodes"], evidence)


def _cut_annotations(annotations: list[Row], nodes: list[Row], evidence: list[Row]) -> None:
    """A person can set a property on a node that only others have named."""
    known = {node["name"] for node in nodes} | {row[side] for row in evidence for side in SIDES}
    known |= GraphSettings.load().vocabulary.edge_types.keys()
    for row in annotations:
        if row["about"] not in known:
            row["about"] = None
