"""Corrections made in the graph explorer. Each answers with what to say, and which panel to open next."""

from uuid import UUID

from django.http import HttpResponse, JsonResponse
from rest_framework import serializers as s

from graphapp.api.editing import NodeEditIn, NodeMergeIn
from graphapp.edit.curation import change_node, delete_node, merge_node
from graphapp.edit.facts import change_fact, delete_fact
from memory.api.fields import Input
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.routing import ConsoleRequest, action, url_for


class PinIn(Input):
    pinned = s.BooleanField()


@action("graph/edges/<uuid:edge_id>/pin/", "graph_edge_pin", Right.DATA)
def pin_fact(request: ConsoleRequest, edge_id: UUID) -> HttpResponse:
    edge = change_fact(actor=request.actor, edge_id=edge_id, **read_form(request.POST, PinIn))
    message = "Pinned. It will not decay, and no chat can end it." if edge.pinned else "Unpinned."
    return JsonResponse({"message": message, "panel": url_for(request, "graph_edge", edge.id)})


@action("graph/edges/<uuid:edge_id>/delete/", "graph_edge_delete", Right.DATA)
def remove_fact(request: ConsoleRequest, edge_id: UUID) -> HttpResponse:
    delete_fact(actor=request.actor, edge_id=edge_id)
    return JsonResponse({"message": "The fact is deleted. It comes back only if someone says it anew."})


@action("graph/nodes/<uuid:node_id>/rename/", "graph_node_rename", Right.DATA)
def rename_node(request: ConsoleRequest, node_id: UUID) -> HttpResponse:
    node = change_node(actor=request.actor, node_id=node_id, **read_form(request.POST, NodeEditIn))
    return JsonResponse(
        {"message": "Saved. Old spellings still lead here.", "panel": url_for(request, "graph_node", node.id)}
    )


@action("graph/nodes/<uuid:node_id>/merge/", "graph_node_merge", Right.DATA)
def join_nodes(request: ConsoleRequest, node_id: UUID) -> HttpResponse:
    node = merge_node(actor=request.actor, node_id=node_id, **read_form(request.POST, NodeMergeIn))
    return JsonResponse({"message": "The two nodes are now one.", "panel": url_for(request, "graph_node", node.id)})


@action("graph/nodes/<uuid:node_id>/delete/", "graph_node_delete", Right.DATA)
def remove_node(request: ConsoleRequest, node_id: UUID) -> HttpResponse:
    delete_node(actor=request.actor, node_id=node_id)
    return JsonResponse({"message": "The node and its facts are deleted."})
