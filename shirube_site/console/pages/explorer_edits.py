"""Changes made in the graph explorer. Each can be previewed, and answers with what to say and which panel to open."""

from collections.abc import Callable
from datetime import UTC, datetime, time
from functools import partial
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.utils import timezone
from rest_framework import serializers as s

from graphapp.api.editing import NodeEditIn, NodeMergeIn
from graphapp.edit.corrections import change_fact
from graphapp.edit.curation import change_node, delete_node, merge_node
from graphapp.edit.facts import add_fact, delete_fact
from graphapp.models import Edge, Node
from graphapp.query.subgraphs import visible_nodes
from memory.api.fields import Input
from memory.lib.errors import Invalid, found
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject
from shirube_site.console.access import Right
from shirube_site.console.conflicts import unchanged
from shirube_site.console.consequences import ask_first
from shirube_site.console.forms import read_form
from shirube_site.console.pages.explorer_forms import FactIn, describe_state, read_correction
from shirube_site.console.routing import ConsoleRequest, action, url_for

WORDS_STAY = "Messages and memories that say it stay as they are."


class PinIn(Input):
    pinned = s.BooleanField()


class NewFactIn(FactIn):
    pinned = s.BooleanField(default=False)


class EndIn(Input):
    valid_to = s.DateField()


def _get_edge(request: ConsoleRequest, edge_id: UUID) -> Edge:
    with tenant_scope(request.actor.tenant.id):
        return found(Edge.objects.select_related("from_node", "to_node").filter(id=edge_id).first(), "fact")


def _get_node(request: ConsoleRequest, node_id: UUID) -> Node:
    with tenant_scope(request.actor.tenant.id):
        return found(visible_nodes().filter(id=node_id).first(), "node")


def _edit(
    request: ConsoleRequest,
    subject_id: UUID,
    change: Callable[[], Node | Edge | None],
    question: str,
    outcome: str,
    *,
    always: bool = True,
) -> HttpResponse:
    if request.POST.get("preview"):
        return ask_first(request, subject_id, change, question, always=always)
    row = change()
    if row is None:
        return JsonResponse({"message": outcome})
    if not row.mentions:
        return JsonResponse({"message": f"{outcome} Nothing else was left of it, so it is gone."})
    panel = url_for(request, "graph_node" if isinstance(row, Node) else "graph_edge", row.id)
    return JsonResponse({"message": outcome, "panel": panel})


@action("graph/<uuid:subject_id>/add/", "graph_edge_add", Right.DATA)
def state_fact(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    fact = read_form(request.POST, NewFactIn)

    def add() -> Edge:
        # Locked, or a subject who was erased just now would be made again.
        with tenant_scope(request.actor.tenant.id):
            subject = found(lock_subject(subject_id), "subject")
            user_id = None if subject.is_shared else subject.user_id
            return add_fact(actor=request.actor, user_id=user_id, shared=subject.is_shared, **fact)[0]

    return _edit(request, subject_id, add, "Add this fact?", "The fact is added.", always=False)


@action("graph/edges/<uuid:edge_id>/correct/", "graph_edge_correct", Right.DATA)
def correct_fact(request: ConsoleRequest, edge_id: UUID) -> HttpResponse:
    with unchanged(request, lambda: describe_state(_get_edge(request, edge_id))):
        edge = _get_edge(request, edge_id)
        change = partial(change_fact, actor=request.actor, edge_id=edge_id, **read_correction(request.POST, edge))
        outcome = "Corrected. The wrong fact comes back only if someone says it anew."
        return _edit(request, edge.subject_id, change, f"Correct this fact? {WORDS_STAY}", outcome)


@action("graph/edges/<uuid:edge_id>/end/", "graph_edge_end", Right.DATA)
def end_fact(request: ConsoleRequest, edge_id: UUID) -> HttpResponse:
    subject_id = _get_edge(request, edge_id).subject_id
    day, now = read_form(request.POST, EndIn)["valid_to"], timezone.now()
    if day > now.date():
        raise Invalid.field("valid_to", "Choose today or an earlier day.")
    valid_to = min(now, datetime.combine(day, time.max, UTC))
    change = partial(change_fact, actor=request.actor, edge_id=edge_id, valid_to=valid_to)
    question = f"End this fact on {day.day} {day:%b %Y}? {WORDS_STAY}"
    return _edit(request, subject_id, change, question, "The fact has ended. Tick “Ended facts” to list it.")


@action("graph/edges/<uuid:edge_id>/pin/", "graph_edge_pin", Right.DATA)
def pin_fact(request: ConsoleRequest, edge_id: UUID) -> HttpResponse:
    subject_id, pinned = _get_edge(request, edge_id).subject_id, read_form(request.POST, PinIn)["pinned"]
    change = partial(change_fact, actor=request.actor, edge_id=edge_id, pinned=pinned)
    question = "Pin this fact?" if pinned else "Unpin this fact?"
    outcome = "Pinned. It will not decay, and no chat can end it." if pinned else "Unpinned."
    return _edit(request, subject_id, change, question, outcome, always=False)


@action("graph/edges/<uuid:edge_id>/delete/", "graph_edge_delete", Right.DATA)
def remove_fact(request: ConsoleRequest, edge_id: UUID) -> HttpResponse:
    change = partial(delete_fact, actor=request.actor, edge_id=edge_id)
    outcome = "The fact is deleted. It comes back only if someone says it anew."
    return _edit(request, _get_edge(request, edge_id).subject_id, change, f"Delete this fact? {WORDS_STAY}", outcome)


@action("graph/nodes/<uuid:node_id>/rename/", "graph_node_rename", Right.DATA)
def rename_node(request: ConsoleRequest, node_id: UUID) -> HttpResponse:
    with unchanged(request, lambda: describe_state(_get_node(request, node_id))):
        subject_id = _get_node(request, node_id).subject_id
        change = partial(change_node, actor=request.actor, node_id=node_id, **read_form(request.POST, NodeEditIn))
        outcome = "Saved. Old spellings still lead here."
        return _edit(request, subject_id, change, "Save this change?", outcome, always=False)


@action("graph/nodes/<uuid:node_id>/merge/", "graph_node_merge", Right.DATA)
def join_nodes(request: ConsoleRequest, node_id: UUID) -> HttpResponse:
    subject_id = _get_node(request, node_id).subject_id
    change = partial(merge_node, actor=request.actor, node_id=node_id, **read_form(request.POST, NodeMergeIn))
    question = "Merge these two nodes? All facts move to the one that survives. This cannot be undone."
    return _edit(request, subject_id, change, question, "The two nodes are now one.")


@action("graph/nodes/<uuid:node_id>/delete/", "graph_node_delete", Right.DATA)
def remove_node(request: ConsoleRequest, node_id: UUID) -> HttpResponse:
    change = partial(delete_node, actor=request.actor, node_id=node_id)
    question = "Delete this node and all of its facts? Messages and memories that name it stay as they are."
    return _edit(
        request, _get_node(request, node_id).subject_id, change, question, "The node and its facts are deleted."
    )
