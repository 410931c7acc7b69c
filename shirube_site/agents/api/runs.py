from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.errors import error_body, explain_exception, request_id
from memory.api.fields import Id, Input, Text
from memory.api.outputs import Output, warnings_field
from memory.api.paging import PageQuery, page_of, paginate
from memory.api.schema import describe_events
from memory.content.idempotency import Outcome
from memory.lib.text import clean_text
from memory.providers.answers import Json
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.active_run import ActiveRun
from shirube_site.agents.api.headers import STORE_PARAMETERS, wants_storing
from shirube_site.agents.loop import carry_out, finish_once
from shirube_site.agents.models import Run
from shirube_site.agents.records import LONG_FIELDS, describe_run, find_run, select_runs, summarise_run
from shirube_site.agents.runs import finish_run, prepare_run
from shirube_site.web.detached import Events, detach

REPLAYED = {"Idempotent-Replayed": "true"}
EVENTS = describe_events(
    "delta",
    "tool",
    "done",
    "error",
    data="JSON: `{text}`, a tool call, the whole run, or an error, by the event's name.",
)


class RunIn(Input):
    user_id = Id()
    prompt = Text()
    session_id = Id(default=None)
    stream = s.BooleanField(default=False, help_text="Server-sent events: `delta` and `tool`, then `done` or `error`.")


class WithContext(Output):
    def get_fields(self) -> dict[str, s.Field]:
        return super().get_fields() | {"context": s.CharField(allow_blank=True)}


class RunOut(WithContext):
    id = s.UUIDField()
    output = s.CharField(allow_blank=True)
    model = s.CharField(help_text='"recall-only" if no provider is set up.')
    usage = s.DictField(child=s.IntegerField())
    session_id = s.CharField(allow_null=True, help_text="Null only if nothing was stored, and none was named.")
    job_id = s.UUIDField(allow_null=True, help_text="Null only if nothing was stored.")
    warnings = warnings_field()


class RunSummaryOut(Output):
    id = s.UUIDField()
    agent = s.CharField()
    user_id = s.CharField(allow_null=True, help_text="Null if nothing is stored about the person.")
    session_id = s.CharField(allow_null=True)
    via = s.ChoiceField(Run.Via.values)
    streamed = s.BooleanField()
    status = s.ChoiceField(Run.Status.values)
    error = s.DictField(child=s.CharField(), allow_null=True)
    provider = s.CharField(allow_null=True)
    model = s.CharField()
    model_calls = s.IntegerField()
    usage = s.DictField(child=s.IntegerField())
    timings = s.DictField(child=s.IntegerField(), help_text="In milliseconds.")
    warnings = warnings_field()
    created_at = s.DateTimeField()
    expires_at = s.DateTimeField(allow_null=True)
    text_removed_at = s.DateTimeField(allow_null=True, help_text="When something that it may have quoted was deleted.")


class RunRecordOut(WithContext, RunSummaryOut):
    prompt = s.CharField(allow_blank=True)
    output = s.CharField(allow_blank=True)
    tool_calls = s.ListField(child=s.DictField())


class RunQuery(PageQuery):
    agent = s.CharField(max_length=100, default="")
    user_id = Id(default=None)
    status = s.ChoiceField(Run.Status.values, default="")


class RunEvents:
    def __init__(self, events: Events) -> None:
        self.events = events

    async def hear_chunk(self, chunk: Json) -> None:
        for choice in chunk["choices"]:
            if text := choice["delta"].get("content") or choice["delta"].get("refusal"):
                await self.events.send({"text": clean_text(text)}, "delta")

    async def hear_tool(self, call: Json) -> None:
        await self.events.send(call, "tool")


def _write(active: ActiveRun, session_id: str | None) -> Outcome:
    stored = finish_run(active, session_id=session_id)
    body: dict[str, Any] = {
        "id": str(active.run.id),
        "output": active.output,
        "model": active.model,
        "context": active.context.text,
        "usage": active.usage,
        "session_id": stored.session_id or None,
        "job_id": stored.job_id and str(stored.job_id),
        "warnings": active.warnings,
    }
    # A retry's copy is stored, so it is scrubbed, and holds nothing that was deleted during the run.
    if active.run.text_removed_at:
        kept = {"output": "", "context": "", "warnings": [*active.warnings, "text_removed"]}
    else:
        kept = {"output": active.scrub(active.output)}
    return Outcome(200, body, stored.author, active.quoted, replay_body=body | kept)


def _explain(rid: str, error: Exception) -> JsonResponse:
    problem = explain_exception(error, rid)
    body = error_body(problem.code, problem.message, rid, problem.fields)
    return JsonResponse(body, status=problem.status, headers=problem.headers)


class RunsView(ApiView):
    scopes = {"post": "write"}

    @extend_schema(
        request=RunIn,
        parameters=STORE_PARAMETERS,
        responses={(200, "application/json"): RunOut, (200, "text/event-stream"): EVENTS},
    )
    def post(self, request: Request, name: str) -> HttpResponse:
        """Answer a prompt with what is remembered, and store the exchange. It needs the `read` scope too."""
        data, stores = self.read_body(RunIn), wants_storing(request)
        key = self.idempotency_key() if stores else None
        start = (key and key.replay()) or prepare_run(actor=self.actor, agent_name=name, stores=stores, **data)

        async def answer(events: Events) -> HttpResponse | None:
            if isinstance(start, Outcome):
                outcome = start
            else:
                finish = partial(finish_once, start, key, partial(_write, start, data["session_id"]))
                outcome = await carry_out(start, finish, RunEvents(events) if data["stream"] else None)
            headers = REPLAYED if outcome.replayed else {}
            if not data["stream"]:
                return JsonResponse(outcome.body, headers=headers)
            if not events.begun:
                events.headers |= headers
                await events.send({"text": outcome.body["output"]}, "delta")
            await events.send(outcome.body, "done")
            return None

        return detach(request, answer, partial(_explain, request_id(request)))


class RunListView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(parameters=[RunQuery], responses=page_of(RunSummaryOut))
    def get(self, request: Request) -> Response:
        """The records of runs, newest first, without their text. Failed and cancelled ones are among them."""
        query = self.read_query(RunQuery)
        with tenant_scope(self.actor.tenant.id):
            runs = select_runs(agent=query["agent"], user_id=query["user_id"], status=query["status"])
            return paginate(request, query, runs.defer(*LONG_FIELDS), summarise_run)


class RunView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(responses=RunRecordOut)
    def get(self, request: Request, run_id: UUID) -> Response:
        """One run, scrubbed, with its context and its tool calls."""
        with tenant_scope(self.actor.tenant.id):
            return Response(describe_run(find_run(run_id)))
