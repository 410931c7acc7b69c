from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from graphapp.api.outputs import GraphOut
from graphapp.reading import DEFAULT_EDGES, Subgraph, read_graph
from graphapp.shapes import describe_graph
from memory.api.base import ApiView
from memory.api.fields import Scoped
from memory.subjects import find_scope
from memory.tenancy.scope import tenant_scope


class GraphQuery(Scoped):
    limit = s.IntegerField(min_value=1, max_value=20_000, default=DEFAULT_EDGES, help_text="The most edges to return.")


class GraphView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(parameters=[GraphQuery], responses=GraphOut)
    def get(self, request: Request) -> Response:
        """One subject's graph, or the shared one."""
        query = self.read_query(GraphQuery)
        with tenant_scope(self.actor.tenant.id):
            subject = find_scope(query.pop("user_id"), shared=query.pop("shared"))
            return Response(describe_graph(read_graph(subject, **query) if subject else Subgraph()))
