"""The graph of a Shirube export. Its assertions are imported, not extracted again, so that no correction is lost."""

from collections import defaultdict
from typing import Any

from graphapp.derive.nodes import UNNAMED_CONTRIBUTOR
from graphapp.extraction.drafts import NAMED
from graphapp.extraction.vocabulary import PERSON
from graphapp.models import DELIBERATE
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

Json = dict[str, Any]
Item = tuple[Place, Json]

NODE_FIELDS = ("id", "type", "name", "is_user", "properties", "former_types", "rejected_at")
ASSERTION_FIELDS = (
    *("type", "holds", "confidence", "pinned", "said_at", "happened_at", "from_name", "to_name", "detail"),
    *("extractor", "speaker", "rejected_at", "position", "start", "end"),
)


def _get(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def read_graph(
    contents: Contents,
    user_id: Any,
    nodes: list[Item],
    edges: list[Item],
    assertions: list[Item],
    sources: dict[str, Json],
) -> None:
    known = {str(node.get("id")) for _, node in nodes}
    own_names = [UNNAMED_CONTRIBUTOR, *(node.get("name") for _, node in nodes if node.get("is_user"))]

    def add(kind: Kind, place: Place, item: Json, data: Json) -> None:
        """In the shared scope a row is the whole tenant's, and names its contributor apart."""
        scope = item.get("scope")
        data |= {"scope": scope, "user_id": None if scope == "shared" else user_id}
        contents.rows.append(Row(kind, place, data))

    def add_node(place: Place, node: Json) -> None:
        node = node | node.get("restore", {})
        is_own = node.get("own", node.get("type") == PERSON and node.get("name") in own_names)
        person = {"contributor": node.get("contributor", user_id)} if is_own and node.get("scope") == "shared" else {}
        add(Kind.NODE, place, node, {name: node[name] for name in NODE_FIELDS if name in node} | person)

    def add_ends(place: Place, item: Json) -> None:
        """A shared node that others also spoke of is not among the export's nodes. Nor is another person's own."""
        for end in (item.get("from"), item.get("to")):
            if isinstance(end, dict) and str(end.get("id")) not in known and not end.get("own"):
                known.add(str(end.get("id")))
                add_node(place, {name: end.get(name) for name in ("id", "type", "name")} | {"scope": item.get("scope")})

    for place, node in nodes:
        add_node(place, node)
    for place, edge in edges:
        add_ends(place, edge)
        if edge.get("properties"):
            ends = {side: _get(edge.get(side), "id") for side in ("from", "to")}
            add(Kind.EDGE, place, edge, ends | {"type": edge.get("type"), "properties": edge["properties"]})
    older = _OlderAssertions([node for _, node in nodes], [edge for _, edge in edges])
    for place, item in assertions:
        source_id = _get(item.get("source"), "id")
        restore = item.get("restore") or older.complete(item, sources.get(str(source_id)))
        if restore is None:
            if source_id is None:
                contents.refuse(place, "This older export leaves out a node of this fact. Export it again.")
            continue  # Its source has no assertion to show for it, and so is extracted again.
        item = item | restore
        add_ends(place, item)
        data = {name: item[name] for name in ASSERTION_FIELDS if name in item} | {"source": source_id}
        data |= {side: _get(item.get(side), "id") for side in ("from", "to")}
        add(Kind.ASSERTION, place, item, data | {"contributor": item.get("contributor", user_id)})


class _OlderAssertions:
    """In an older export an assertion names its nodes, but gives neither their ids and types nor its scope."""

    def __init__(self, nodes: list[Json], edges: list[Json]) -> None:
        self.nodes = {str(node.get("id")): node for node in nodes}
        self.named: dict[tuple[str, str], list[Json]] = defaultdict(list)
        for node in nodes:
            self.named[str(node.get("scope")), str(node.get("name"))].append(node)
        self.edges = {
            self._key(edge.get("scope"), _get(edge.get("from"), "name"), edge, _get(edge.get("to"), "name")): edge
            for edge in edges
        }

    @staticmethod
    def _key(scope: Any, from_name: Any, fact: Json, to_name: Any) -> tuple[str, ...]:
        return str(scope), str(from_name), str(fact.get("type")), str(to_name)

    def complete(self, item: Json, source: Json | None) -> Json | None:
        """What `restore` would have held. If in doubt it is private, which shows nobody anything new."""
        edges = {
            scope: self.edges.get(self._key(scope, item.get("from"), item, item.get("to")), {})
            for scope in ([str(source.get("scope"))] if source else ["user", "shared"])
        }
        sides = ["from", "to"] if item.get("type") != NAMED and item.get("to") else ["from"]
        for scope, edge in sorted(edges.items(), key=lambda pair: not pair[1]):
            ends = {side: edge.get(side) or self._find_node(scope, item.get(side)) for side in sides}
            if all(ends.values()):
                pinned = bool(edge.get("pinned") and item.get("holds")) and item.get("extractor") in DELIBERATE
                return {"scope": scope, "pinned": pinned, "to": None} | ends | self._read_quote(item, source, ends)
        return None

    def _find_node(self, scope: str, name: Any) -> Json | None:
        return max(self.named.get((scope, str(name)), []), key=lambda node: bool(node.get("is_user")), default=None)

    def _read_quote(self, item: Json, source: Json | None, ends: Json) -> Json:
        """Where it stands in its source, and how it spells its nodes, which may have been renamed since."""
        quote = str(item.get("quote") or "")
        start = max(0, str(_get(source, "content")).find(quote))
        found: Json = {"start": start, "end": start + len(quote)}
        if item.get("type") == NAMED:
            return found | {"to_name": item.get("to")}
        for side, end in ends.items():
            node = self.nodes.get(str(_get(end, "id")), {})
            aliases = node.get("aliases") if isinstance(node.get("aliases"), list) and not node.get("is_user") else []
            spelled = [alias for alias in aliases or [] if isinstance(alias, str) and alias in quote]
            found[f"{side}_name"] = max(spelled, key=len, default="")
        return found
