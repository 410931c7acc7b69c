from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from graphapp.api.outputs import GraphOut
from graphapp.edit.facts import check_type
from graphapp.models import GraphSettings
from graphapp.query.graph_json import describe_graph
from graphapp.query.subgraphs import DEFAULT_EDGES, Subgraph, query_graph, read_graph
from memory.api.base import ApiView
from memory.api.fields import Id, Input, Scoped, Time
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_scope, readable_subjects


class View(Input):
    as_of = Time(required=False, help_text="The facts that held at this time, with their confidence and pins then.")
    limit = s.IntegerField(min_value=1, max_value=20_000, default=DEFAULT_EDGES, help_text="The most edges to return.")


class GraphQuery(Scoped, View):
    history = s.BooleanField(default=False, help_text="Facts that have ended too.")


class GraphView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(parameters=[GraphQuery], responses=GraphOut)
    def get(self, request: Request) -> Response:
        """One subject's graph, or the shared one. By default, the facts that hold now."""
        query = self.read_query(GraphQuery)
        with tenant_scope(self.actor.tenant.id):
            subject = find_scope(query.pop("user_id"), shared=query.pop("shared"))
            return Response(describe_graph(read_graph(subject, **query) if subject else Subgraph()))


class PatternIn(View):
    user_id = Id(default=None, help_text="Without it, only the shared graph is read.")
    scope = s.ChoiceField(["user", "shared"], default="user")
    type = s.CharField(max_length=40, required=False)
    depth = s.IntegerField(min_value=1, max_value=3, default=1)

    def get_fields(self) -> dict[str, Any]:
        about = 'A name or an alias, or "@user".'
        return super().get_fields() | {
            side: s.CharField(source=name, max_length=200, required=False, help_text=about)
            for side, name in (("from", "source"), ("to", "target"))
        }


class PatternView(ApiView):
    scopes = {"post": "read"}

    @extend_schema(request=PatternIn, responses=GraphOut)
    def post(self, request: Request) -> Response:
        """Facts in the subject's and the shared graph, up to `depth` steps on from `from`, or back from `to`."""
        pattern = self.read_body(PatternIn)
        user_id, scope = pattern.pop("user_id"), pattern.pop("scope")
        with tenant_scope(self.actor.tenant.id):
            if "type" in pattern:
                check_type(pattern["type"], GraphSettings.load().vocabulary.edge_types, "type")
            subjects = readable_subjects(None if scope == "shared" else user_id)
            return Response(describe_graph(query_graph(subjects, **pattern)))
