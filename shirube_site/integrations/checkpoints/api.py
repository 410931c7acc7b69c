import json
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView, respond
from memory.api.fields import Id, Input, Metadata, MetadataInQuery, Time
from memory.api.outputs import Output
from memory.api.paging import PageQuery, paginate
from memory.content.content_json import iso
from memory.content.idempotency import Outcome
from memory.lib.text import clean_text
from memory.tenancy.scope import tenant_scope
from shirube_site.integrations.checkpoints import storage
from shirube_site.integrations.checkpoints.blobs import Unreadable
from shirube_site.integrations.checkpoints.checkpoint_json import describe_checkpoint, describe_place, describe_write
from shirube_site.integrations.checkpoints.ids import check_name
from shirube_site.integrations.checkpoints.models import Checkpoint

MAX_WRITES = 5000
MAX_NAMES = 20_000
# Namespace and ids share one index entry, which PostgreSQL limits to 2,704 bytes.
MAX_NAME_BYTES = 1500
MAX_ID_BYTES = 128


class Name(s.CharField):
    """Part of a graph's structure, stored as it is."""

    def __init__(self, *, max_bytes: int = MAX_NAME_BYTES, **kwargs: Any) -> None:
        super().__init__(trim_whitespace=False, **kwargs)
        self.max_bytes = max_bytes

    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(data)
        if len(name.encode(errors="replace")) > self.max_bytes:
            raise s.ValidationError(f"Longer than the limit of {self.max_bytes} bytes.")
        check_name(str(self.field_name or self.parent.field_name), name)
        return name


class Versions(s.DictField):
    """From channel names to their versions."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict) or any(type(version) not in (int, str) for version in data.values()):
            raise s.ValidationError("Expected an object of channel names and versions, which are integers or strings.")
        names = Name()
        names.field_name = self.field_name or "versions_seen"
        for name in {*data, *map(str, data.values())}:
            names.run_validation(name)
        return data


class State(s.DictField):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise Unreadable.at("checkpoint.channel_values", "something other than a JSON object")
        return data


class CheckpointBodyIn(Input):
    v = s.IntegerField(min_value=0, max_value=1000)
    id = Name(max_bytes=MAX_ID_BYTES, help_text="Later checkpoints have ids that sort later.")
    ts = Time()
    channel_values = State(help_text="The whole state.")
    channel_versions = Versions(default=dict)
    versions_seen = s.DictField(child=Versions(), default=dict)
    updated_channels = s.ListField(child=Name(), allow_null=True, default=None)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str | list):
            raise Unreadable.at("checkpoint", "something other than a JSON object")
        if isinstance(data, dict) and _count_names(data) > MAX_NAMES:
            raise s.ValidationError(f"Over the limit of {MAX_NAMES:,} channel names and versions.")
        return super().to_internal_value(data)

    def validate_versions_seen(self, seen: dict[str, Any]) -> dict[str, Any]:
        for node in seen:
            check_name("versions_seen", node)
        return seen


def _count_names(checkpoint: dict[str, Any]) -> int:
    seen = checkpoint.get("versions_seen")
    groups = [*checkpoint.values(), *(seen.values() if isinstance(seen, dict) else [])]
    return sum(len(group) for group in groups if isinstance(group, dict | list))


class ThreadQuery(Input):
    user_id = Id()
    thread_id = Id(help_text="Your own id for the thread, unique per subject.")


class PlaceIn(ThreadQuery):
    checkpoint_ns = Name(allow_blank=True, default="", help_text="Empty, except in a subgraph.")
    read_at = Time(default=None, help_text="From the read that began this run. A 409 if its subject was erased since.")


class CheckpointIn(PlaceIn):
    parent_id = Name(max_bytes=MAX_ID_BYTES, default=None)
    checkpoint = CheckpointBodyIn()
    metadata = Metadata(default=dict)


class AnyJson(s.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        return data


class PendingWriteIn(Input):
    index = s.IntegerField(min_value=-100, max_value=1_000_000, help_text="At a negative one, a later write replaces.")
    channel = Name()
    value = AnyJson(allow_null=True)


class PendingWritesIn(PlaceIn):
    checkpoint_id = Name(max_bytes=MAX_ID_BYTES)
    task_id = Name(max_bytes=MAX_ID_BYTES)
    task_path = Name(allow_blank=True, default="")
    writes = s.ListSerializer[Any](child=PendingWriteIn(), allow_empty=False, max_length=MAX_WRITES)


class CheckpointQuery(PageQuery):
    user_id = Id()
    thread_id = Id(required=False, help_text="All of the subject's threads, by default.")
    checkpoint_ns = s.CharField(required=False, allow_blank=True, trim_whitespace=False, source="namespace")
    checkpoint_id = Id(required=False)
    before = Id(required=False, help_text="Only checkpoints whose id sorts before this one.")
    metadata = MetadataInQuery(required=False, help_text="JSON that the scrubbed metadata must contain.")
    # One checkpoint can be as large as a request.
    limit = s.IntegerField(min_value=1, max_value=20, default=10)

    def validate_metadata(self, metadata: dict[str, Any]) -> dict[str, Any]:
        text = json.dumps(metadata, ensure_ascii=False)
        if "\\u0000" in text or clean_text(text) != text:
            raise s.ValidationError("Holds a NUL or half of a character, which no stored text has.")
        return metadata


class PlaceOut(Output):
    thread_id = s.CharField()
    checkpoint_ns = s.CharField(allow_blank=True)
    checkpoint_id = s.CharField()
    created_at = s.DateTimeField()
    expires_at = s.DateTimeField(allow_null=True)


class PendingWriteOut(Output):
    task_id = s.CharField()
    task_path = s.CharField(allow_blank=True)
    index = s.IntegerField()
    channel = s.CharField()
    value = s.JSONField(allow_null=True)


class CheckpointOut(PlaceOut):
    parent_id = s.CharField(allow_null=True)
    checkpoint = s.DictField()
    metadata = s.DictField()
    writes = PendingWriteOut(many=True)


class CheckpointsOut(Output):
    results = CheckpointOut(many=True)
    next = s.URLField(allow_null=True)
    read_at = s.DateTimeField(help_text="Send it with what the run goes on to save.")


class PendingWritesOut(Output):
    received = s.IntegerField()


def _take_place(data: dict[str, Any], checkpoint_id: str) -> storage.Place:
    return storage.Place(data["user_id"], data["thread_id"], data["checkpoint_ns"], checkpoint_id, data["read_at"])


def _describe_with_writes(checkpoint: Checkpoint) -> dict[str, Any]:
    writes = [describe_write(write) for write in storage.read_writes(checkpoint)]
    return describe_checkpoint(checkpoint) | {"writes": writes}


class CheckpointsView(ApiView):
    scopes = {"get": "read", "post": "write", "delete": "write"}

    @extend_schema(parameters=[CheckpointQuery], responses=CheckpointsOut)
    def get(self, request: Request) -> Response:
        """A subject's checkpoints with their pending writes, latest first."""
        query, read_at = self.read_query(CheckpointQuery), timezone.now()
        paging = {name: query.pop(name) for name in ("limit", "cursor")}
        with tenant_scope(self.actor.tenant.id):
            rows = storage.select_checkpoints(**query)
            page = paginate(request, paging, rows, _describe_with_writes, ("-checkpoint_id", "-id"))
        return Response(page.data | {"read_at": iso(read_at)})

    @extend_schema(request=CheckpointIn, responses={201: PlaceOut})
    def post(self, request: Request) -> Response:
        """Scrub and save the state of a LangGraph thread. It expires as a message does."""
        data = self.read_body(CheckpointIn)
        header = data["checkpoint"] | {"ts": data["checkpoint"]["ts"].isoformat()}
        place, channel_values = _take_place(data, header.pop("id")), header.pop("channel_values")

        def write() -> Outcome:
            saved = storage.save_checkpoint(
                actor=self.actor,
                place=place,
                parent_id=data["parent_id"],
                header=header,
                channel_values=channel_values,
                metadata=data["metadata"],
            )
            return Outcome(201, describe_place(saved), saved.subject)

        return respond(self.create_once(write))

    @extend_schema(parameters=[ThreadQuery], responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete one thread's checkpoints and pending writes."""
        storage.delete_thread(actor=self.actor, **self.read_deletion_query(ThreadQuery))
        return Response(status=204)


class PendingWritesView(ApiView):
    scopes = {"post": "write"}

    @extend_schema(request=PendingWritesIn, responses={201: PendingWritesOut})
    def post(self, request: Request) -> Response:
        """Scrub and save what one task produced after a checkpoint."""
        data = self.read_body(PendingWritesIn)

        def write() -> Outcome:
            subject = storage.save_writes(
                actor=self.actor,
                place=_take_place(data, data["checkpoint_id"]),
                task_id=data["task_id"],
                task_path=data["task_path"],
                writes=[storage.NewWrite(**entry) for entry in data["writes"]],
            )
            return Outcome(201, {"received": len(data["writes"])}, subject)

        return respond(self.create_once(write))
