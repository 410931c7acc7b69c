from dataclasses import asdict
from io import BytesIO
from typing import IO, Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from graphapp.transfer.exporting import FORMAT, VERSION, encode_json, export_graph
from graphapp.transfer.graphml import encode_graphml, is_graphml, read_graphml
from graphapp.transfer.importing import import_graph
from memory.api.base import ApiView, StrictJsonParser
from memory.api.downloads import respond_with_file
from memory.api.errors import summarise
from memory.api.fields import Id, Input, Scoped, StoredMetadata, Text, Time
from memory.api.outputs import Output
from memory.lib.errors import Invalid

GRAPHML = "application/graphml+xml"
FORMATS = {"json": (encode_json, "application/json"), "graphml": (encode_graphml, GRAPHML)}
MAX_UNREADABLE_ROWS = 10_000
# More than a name that is stated may have: "unnamed sister of" can be followed by the longest name of a speaker.
MAX_STORED_NAME_CHARS = 1000
# Merging two nodes joins their properties, which can then be more than one request may set.
MAX_PROPERTIES_BYTES = 2**20
NOT_A_GRAPH = "This export holds more than a graph. Import it in the console, or with `shirube import FILE`."


class ExportQuery(Scoped):
    format = s.ChoiceField(list(FORMATS), default="json")


class ExportView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(
        parameters=[ExportQuery],
        responses={(200, "application/json"): OpenApiTypes.OBJECT, (200, GRAPHML): OpenApiTypes.STR},
    )
    def get(self, request: Request) -> HttpResponseBase:
        """One graph, with its history, as a file."""
        query = self.read_query(ExportQuery)
        extension = query.pop("format")
        encode, content_type = FORMATS[extension]
        chunks = export_graph(actor=self.actor, encode=encode, **query)
        return respond_with_file(request, chunks, f"graph.{extension}", content_type)


class RowIn(Input):
    """Takes the fields that an export has but that are derived again, and passes them over."""

    derived: tuple[str, ...] = ()

    def to_internal_value(self, data: Any) -> Any:
        own = (
            {name: value for name, value in data.items() if name not in self.derived}
            if isinstance(data, dict)
            else data
        )
        return super().to_internal_value(own)


class Properties(StoredMetadata):
    max_bytes = MAX_PROPERTIES_BYTES


class NodeRow(RowIn):
    derived = ("aliases", "scope", "confidence", "mentions")
    id = Id()
    type = s.CharField(max_length=40)
    name = Text(max_length=MAX_STORED_NAME_CHARS)
    is_user = s.BooleanField(default=False)
    contributor = Id(required=False)
    properties = Properties(required=False)


class PeriodRow(RowIn):
    valid_from = Time(required=False)
    valid_to = Time(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "valid_to" in attrs and not ("valid_from" in attrs and attrs["valid_from"] <= attrs["valid_to"]):
            raise s.ValidationError({"valid_to": ["This needs an earlier valid_from."]})
        return attrs


class FactRow(RowIn):
    type = s.CharField(max_length=40)
    confidence = s.FloatField(min_value=0, max_value=1, required=False)
    pinned = s.BooleanField(required=False)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": Id(), "to": Id(required=isinstance(self, EdgeRow))}


class EdgeRow(FactRow, PeriodRow):
    derived = ("id", "scope", "mentions")
    earlier = s.ListSerializer[Any](child=PeriodRow(), default=list)
    properties = Properties(required=False)


class AssertionRow(FactRow):
    from_name = Text(max_length=MAX_STORED_NAME_CHARS, allow_blank=True, required=False)
    to_name = Text(max_length=MAX_STORED_NAME_CHARS, allow_blank=True, required=False)
    detail = Text(max_length=MAX_STORED_NAME_CHARS, allow_blank=True, required=False)
    holds = s.BooleanField(required=False)
    said_at = Time(required=False)
    happened_at = Time(required=False)
    sentence = s.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    contributor = Id(required=False)


class GraphFile(RowIn):
    derived = ("truncated",)
    format = s.ChoiceField([FORMAT], required=False)
    version = s.IntegerField(min_value=1, max_value=VERSION, required=False)
    nodes = s.ListField()
    edges = s.ListField()
    statements = s.ListField(required=False, help_text="If it is there, edges are derived from it.")


class GraphParser(StrictJsonParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read()
        file = read_graphml(body) if is_graphml(body) else super().parse(BytesIO(body))
        if file.get("format") != FORMAT and "exported_at" in file:
            raise Invalid(NOT_A_GRAPH)
        return file


class ImportOut(Output):
    added = s.IntegerField(help_text="Statements.")
    already_there = s.IntegerField()
    erased = s.IntegerField(help_text="Statements skipped because they are from before their person was erased.")
    problems = s.DictField(child=s.CharField(), help_text='Rows that were skipped, such as "edges.3", and why.')


class ImportView(ApiView):
    scopes = {"post": "write"}
    parser_classes = [GraphParser]

    @extend_schema(parameters=[Scoped], request=GraphFile, responses=ImportOut)
    def post(self, request: Request) -> Response:
        """Add a graph to this one. The body, of up to 128 MiB, is from `/graph/export` or `GET /graph`."""
        owner, file = self.read_query(Scoped), self.read_body(GraphFile)
        problems: dict[str, str] = {}

        def read_rows(name: str, serializer: RowIn) -> dict[str, dict[str, Any]]:
            rows = {}
            for index, row in enumerate(file[name]):
                try:
                    rows[f"{name}.{index}"] = serializer.run_validation(row)
                except s.ValidationError as error:
                    problems[f"{name}.{index}"] = summarise(error)
                if len(problems) > MAX_UNREADABLE_ROWS:
                    where, why = next(iter(problems.items()))
                    problem = f"Over {MAX_UNREADABLE_ROWS:,} rows cannot be read, so nothing was imported."
                    raise Invalid(f"{problem} The first is {where}: {why}")
            return rows

        report = import_graph(
            actor=self.actor,
            nodes=read_rows("nodes", NodeRow()),
            edges=read_rows("edges", EdgeRow()),
            assertions=read_rows("statements", AssertionRow()) if "statements" in file else None,
            **owner,
        )
        return Response(asdict(report) | {"problems": problems | report.problems})
