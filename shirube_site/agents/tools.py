"""What a model can do with one subject's memory. The caller binds `user_id`: it is never one of a model's arguments."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from graphapp.edit.facts import check_type
from graphapp.models import GraphSettings, Node
from graphapp.query import subgraphs
from memory.content import memories
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import readable_subjects
from shirube_site.context.builder import build_context
from shirube_site.context.fitting import Context
from shirube_site.context.reasons import Recalled, list_recalled, note_edge

MAX_FACTS = 50


@dataclass(frozen=True, repr=False)
class ToolResult:
    # JSON, for the model.
    data: dict[str, Any]
    # The messages and memories that it quotes, and whether anything in it is from the shared scope.
    sources: Collection[UUID] = ()
    quotes_shared: bool = False
    # The facts that it quotes, and whether it has the subject's name from the graph.
    edges: Collection[UUID] = ()
    quotes_name: bool = False
    recalled: Sequence[Recalled] = ()


def quote_context(context: Context) -> ToolResult:
    rows = [*(hit.source for hit in context.items), *(fact.edge for fact in context.facts)]
    return ToolResult(
        {"context": context.text, "warnings": context.warnings},
        [hit.source.id for hit in context.items],
        any(row.subject_id == row.tenant_id for row in rows),
        [fact.edge.id for fact in context.facts],
        context.named,
        list_recalled(context),
    )


def recall_memory(*, actor: Actor, user_id: str, query: str, **options: Any) -> ToolResult:
    """The options are those of `build_context`."""
    actor.require("read")
    return quote_context(build_context(actor=actor, user_id=user_id, query=query, **options))


def save_memory(*, actor: Actor, user_id: str, **fields: Any) -> ToolResult:
    """Always in the subject's own scope: a model cannot write what other people will read."""
    actor.require("write")
    saved = memories.save_memory(actor=actor, user_id=user_id, shared=False, **fields)
    memory = saved.memory
    return ToolResult({"id": str(memory.id), "content": str(memory.content), "created": saved.created}, [memory.id])


def query_graph(
    *,
    actor: Actor,
    user_id: str,
    source: str | None = None,
    type: str | None = None,
    target: str | None = None,
    depth: int = 1,
) -> ToolResult:
    """The current facts that fit a pattern. "@user" names the subject, in the pattern and in the answer."""
    actor.require("read")
    with tenant_scope(actor.tenant.id):
        if type:
            check_type(type, GraphSettings.load().vocabulary.edge_types, "type")
        subjects = readable_subjects(user_id)
        graph = subgraphs.query_graph(subjects, source=source, type=type, target=target, depth=depth, limit=MAX_FACTS)
    own = {subject.id for subject in subjects}

    def describe(node: Node) -> dict[str, str]:
        return {"type": node.type, "name": subgraphs.OWN_NODE if node.person_id in own else node.name}

    facts = [
        {"from": describe(edge.from_node), "type": edge.type, "to": describe(edge.to_node), **edge.details}
        for edge in graph.edges
    ]
    shared = any(edge.subject_id == edge.tenant_id for edge in graph.edges)
    edges = [edge.id for edge in graph.edges]
    recalled = [note_edge(edge, ["looked_up"]) for edge in graph.edges]
    data = {"facts": facts, "truncated": graph.truncated}
    return ToolResult(data, quotes_shared=shared, edges=edges, recalled=recalled)
