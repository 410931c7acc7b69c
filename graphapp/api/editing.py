from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from graphapp.api.outputs import EdgeDetailOut, NodeDetailOut
from graphapp.edit.corrections import change_fact
from graphapp.edit.curation import change_node, delete_node, merge_node
from graphapp.edit.facts import MAX_NAME_CHARS, add_fact, delete_fact
from graphapp.extraction.drafts import Entity
from graphapp.models import Edge, Node
from graphapp.query.graph_json import describe_assertion, describe_edge, describe_node
from graphapp.query.subgraphs import list_grounds, read_assertions, visible_nodes
from memory.api.base import ApiView, respond
from memory.api.fields import Id, Input, Metadata, Scoped, Text, Time
from memory.content.idempotency import Outcome
from memory.lib.errors import found
from memory.tenancy.scope import tenant_scope


class EntityIn(Input):
    type = s.CharField(max_length=40)
    name = Text(max_length=MAX_NAME_CHARS, help_text='For a Person, "@user" means the subject or the contributor.')

    def validate(self, attrs: dict[str, Any]) -> Entity:
        if missing := {"type", "name"} - attrs.keys():  # An edit makes nested fields optional too.
            raise s.ValidationError({name: ["This field is required."] for name in missing})
        return Entity(**attrs)


class FactIn(Scoped):
    type = s.CharField(max_length=40)
    detail = Text(max_length=MAX_NAME_CHARS, required=False, help_text='Such as "wife" for RELATED_TO.')
    pinned = s.BooleanField(required=False, help_text="It does not decay, and nothing said in a chat can end it.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": EntityIn(source="source"), "to": EntityIn(source="target")}


class FactEditIn(FactIn):
    valid_to = Time(required=False, help_text="Ends a fact that was true until then.")
    properties = Metadata(required=False)


class NodeEditIn(Input):
    user_id = Id(required=False, help_text="In the shared graph, whose word the new name and properties are.")
    name = Text(max_length=MAX_NAME_CHARS, required=False)
    type = s.CharField(max_length=40, required=False)
    properties = Metadata(required=False)


class NodeMergeIn(Input):
    into = s.UUIDField(help_text="The node that survives.")


class DetailView(ApiView):
    def describe(self, row: Node | Edge) -> dict[str, Any]:
        with tenant_scope(self.actor.tenant.id):
            assertions = [describe_assertion(assertion) for assertion in read_assertions(row)]
        return (describe_node(row) if isinstance(row, Node) else describe_edge(row)) | {"evidence": assertions}


class FactsView(DetailView):
    scopes = {"post": "write"}

    @extend_schema(request=FactIn, responses={201: EdgeDetailOut})
    def post(self, request: Request) -> Response:
        """State a fact. Its nodes are made if they are new."""
        data = self.read_body(FactIn)

        def write() -> Outcome:
            edge, author = add_fact(actor=self.actor, **data)
            with tenant_scope(self.actor.tenant.id):
                return Outcome(201, self.describe(edge), author, list_grounds([edge.id]))

        return respond(self.create_once(write))


class EdgeView(DetailView):
    scopes = {"get": "read", "patch": "write", "delete": "write"}

    @extend_schema(responses=EdgeDetailOut)
    def get(self, request: Request, edge_id: UUID) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return Response(self.describe(found(Edge.objects.filter(id=edge_id).first(), "edge")))

    @extend_schema(request=FactEditIn, responses=EdgeDetailOut)
    def patch(self, request: Request, edge_id: UUID) -> Response:
        """Pin, end or correct a fact. A corrected one is another edge, with its own id.

        Unpinning a fact that rests on its pin alone removes it. The answer then has no mentions.
        """
        changes = self.read_body(FactEditIn, partial=True)
        return Response(self.describe(change_fact(actor=self.actor, edge_id=edge_id, **changes)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, edge_id: UUID) -> Response:
        """Delete a wrong fact. Extracting again does not bring it back."""
        delete_fact(actor=self.actor, edge_id=edge_id)
        return Response(status=204)


class NodeView(DetailView):
    scopes = {"get": "read", "patch": "write", "delete": "write"}

    @extend_schema(responses=NodeDetailOut)
    def get(self, request: Request, node_id: UUID) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return Response(self.describe(found(visible_nodes().filter(id=node_id).first(), "node")))

    @extend_schema(request=NodeEditIn, responses=NodeDetailOut)
    def patch(self, request: Request, node_id: UUID) -> Response:
        """Rename a node or correct its type. Its edges and evidence stay."""
        return Response(self.describe(change_node(actor=self.actor, node_id=node_id, **self.read_body(NodeEditIn))))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, node_id: UUID) -> Response:
        """Delete a node and its facts. Extracting again does not bring them back."""
        delete_node(actor=self.actor, node_id=node_id)
        return Response(status=204)


class NodeMergeView(DetailView):
    scopes = {"post": "write"}

    @extend_schema(request=NodeMergeIn, responses=NodeDetailOut)
    def post(self, request: Request, node_id: UUID) -> Response:
        """Merge this node into another of the same graph, with its spellings, edges and evidence."""
        return Response(self.describe(merge_node(actor=self.actor, node_id=node_id, **self.read_body(NodeMergeIn))))
