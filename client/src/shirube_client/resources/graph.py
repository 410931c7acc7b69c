"""The graph of facts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from shirube_client import calls
from shirube_client.binding import Resource, Via, answer
from shirube_client.calls import Call, segment
from shirube_client.options import EdgeChanges, GraphSettingChanges, GraphView, NodeChanges, Owner
from shirube_client.types import Edge, Flush, Graph, Node

# A node's type and name, such as ("Technology", "Rust"). The subject's own node is ("Person", "@user").
End = tuple[str, str]
# A large graph takes minutes.
TRANSFER_SECONDS = 600


def _describe_ends(source: End | None, target: End | None) -> dict[str, Any]:
    return {key: {"type": end[0], "name": end[1]} for key, end in (("from", source), ("to", target)) if end}


class Graphs(Resource[Via]):
    @answer
    def get(self, *, history: bool = False, **view: Unpack[GraphView]) -> Call[Graph]:
        """The current facts, unless `history` or `as_of` is given."""
        return calls.get("/graph", history=history, **view)

    @answer
    def query(
        self,
        *,
        from_: str | None = None,
        type: str | None = None,
        to: str | None = None,
        depth: int | None = None,
        **view: Unpack[GraphView],
    ) -> Call[Graph]:
        """The facts that match a pattern of node names and an edge type."""
        return calls.post("/graph/query", **{"from": from_}, type=type, to=to, depth=depth, **view)

    @answer
    def add_fact(
        self,
        from_: End,
        type: str,
        to: End,
        *,
        detail: str | None = None,
        pinned: bool | None = None,
        idempotency_key: str | None = None,
        **owner: Unpack[Owner],
    ) -> Call[Edge]:
        ends = _describe_ends(from_, to)
        return calls.create("/graph/facts", idempotency_key, type=type, detail=detail, pinned=pinned, **ends, **owner)

    @answer
    def get_edge(self, edge_id: str) -> Call[Edge]:
        return calls.get(f"/graph/edges/{segment(edge_id)}")

    @answer
    def update_edge(
        self, edge_id: str, *, from_: End | None = None, to: End | None = None, **changes: Unpack[EdgeChanges]
    ) -> Call[Edge]:
        # A correction replaces the edge, so a second try would not find it.
        call = calls.patch(f"/graph/edges/{segment(edge_id)}", **_describe_ends(from_, to), **changes)
        return replace(call, repeatable=False)

    @answer
    def delete_edge(self, edge_id: str) -> Call[None]:
        return calls.delete(f"/graph/edges/{segment(edge_id)}")

    @answer
    def get_node(self, node_id: str) -> Call[Node]:
        return calls.get(f"/graph/nodes/{segment(node_id)}")

    @answer
    def update_node(self, node_id: str, **changes: Unpack[NodeChanges]) -> Call[Node]:
        return calls.patch(f"/graph/nodes/{segment(node_id)}", **changes)

    @answer
    def merge_node(self, node_id: str, *, into: str) -> Call[Node]:
        return calls.post_once(f"/graph/nodes/{segment(node_id)}/merge", into=into)

    @answer
    def delete_node(self, node_id: str) -> Call[None]:
        return calls.delete(f"/graph/nodes/{segment(node_id)}")

    @answer
    def export(self, **owner: Unpack[Owner]) -> Call[dict[str, Any]]:
        return replace(calls.get("/graph/export", **owner), waits=TRANSFER_SECONDS)

    @answer
    def import_(self, graph: Mapping[str, Any], **owner: Unpack[Owner]) -> Call[dict[str, Any]]:
        """Add what `export` gave to a graph. Rows that were skipped are under `problems`."""
        return Call("POST", "/graph/import", owner, graph, waits=TRANSFER_SECONDS)

    @answer
    def get_settings(self) -> Call[dict[str, Any]]:
        return calls.get("/graph/settings")

    @answer
    def update_settings(self, **changes: Unpack[GraphSettingChanges]) -> Call[dict[str, Any]]:
        """A list of types replaces the one before."""
        return calls.patch("/graph/settings", **changes)

    @answer
    def stats(self) -> Call[dict[str, Any]]:
        return calls.get("/graph/stats")

    @answer
    def flush(self, *, timeout: float = 30) -> Call[Flush]:
        """Wait for the tenant's earlier jobs. After `timeout` seconds, the answer says what is left."""
        return replace(calls.post("/graph/flush", timeout=timeout), waits=timeout)

    @answer
    def pause(self) -> Call[dict[str, bool]]:
        return calls.post("/graph/pause")

    @answer
    def resume(self) -> Call[dict[str, bool]]:
        return calls.post("/graph/resume")

    @answer
    def reset(self, *, confirm: str) -> Call[dict[str, Any]]:
        """Delete the tenant's whole graph. `confirm` is the tenant's name."""
        return calls.post_once("/graph/reset", confirm=confirm)
