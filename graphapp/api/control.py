from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from graphapp.edit.control import read_stats, reset_graph, set_paused
from graphapp.edit.reextraction import reextract
from memory.api.base import ApiView
from memory.api.fields import Id, Input
from memory.api.outputs import Output
from memory.api.waiting import answer_after
from memory.jobs.status import count_unflushed, plan_flush
from memory.jobs.waits import WAIT_SECONDS


class StageOut(Output):
    processed = s.IntegerField()
    failed = s.IntegerField(help_text="Tries that failed.")
    retried = s.IntegerField()
    fallbacks = s.IntegerField(help_text="Jobs that the local extractor read in the model's place.")
    dropped = s.IntegerField(help_text="Facts and memories of the model's that the text did not bear out.")
    dead = s.IntegerField()
    queued = s.IntegerField(help_text="Jobs that are waiting or running.")
    oldest_queued_seconds = s.FloatField(allow_null=True)
    last_run_at = s.DateTimeField(allow_null=True)


class StatsOut(Output):
    embed = StageOut()
    extract = StageOut()
    relate = StageOut()
    maintain = StageOut()
    nodes = s.IntegerField()
    edges = s.IntegerField()
    paused = s.BooleanField()


class StatsView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(responses=StatsOut)
    def get(self, request: Request) -> Response:
        """How each worker is doing on this tenant's jobs, and the size of its graphs."""
        return Response(read_stats(actor=self.actor))


class FlushIn(Input):
    timeout = s.FloatField(min_value=0, max_value=3600, default=WAIT_SECONDS, help_text="Seconds.")


class FlushOut(Output):
    status = s.ChoiceField(["done", "pending"])
    remaining = s.DictField(child=s.IntegerField(), help_text="Jobs left, by worker.")
    dead = s.IntegerField(help_text="Jobs that have failed three times. They are not waited for.")


class FlushView(ApiView):
    scopes = {"post": "write"}

    @extend_schema(request=FlushIn, responses={200: FlushOut, 202: FlushOut})
    def post(self, request: Request) -> HttpResponse:
        """Wait until the tenant's earlier jobs are through every worker. 202 on time-out, or while paused."""
        flush = plan_flush(actor=self.actor, **self.read_body(FlushIn))

        def answer() -> Response:
            remaining, dead = count_unflushed(flush)
            body = {"status": "pending" if remaining else "done", "remaining": remaining, "dead": dead}
            return Response(body, status=202 if remaining else 200)

        return answer_after(self, flush, answer)


class PausedOut(Output):
    paused = s.BooleanField()


class PauseView(ApiView):
    """Stop building this tenant's graphs. Data and queued work are kept, and embedding goes on."""

    scopes = {"post": "admin"}
    paused = True

    @extend_schema(request=None, responses=PausedOut)
    def post(self, request: Request) -> Response:
        self.read_body(Input)
        set_paused(actor=self.actor, paused=self.paused)
        return Response({"paused": self.paused})


class ResumeView(PauseView):
    """Go on building this tenant's graphs."""

    paused = False


class ResetIn(Input):
    confirm = s.CharField(help_text="The tenant's name.")


class ResetOut(Output):
    removed = s.DictField(child=s.IntegerField())


class ResetView(ApiView):
    scopes = {"post": "admin"}

    @extend_schema(request=ResetIn, responses=ResetOut)
    def post(self, request: Request) -> Response:
        """Delete all of this tenant's graphs, and their queued work. Messages and memories stay."""
        return Response({"removed": reset_graph(actor=self.actor, **self.read_body(ResetIn))})


class ReextractIn(Input):
    job_id = s.UUIDField(default=None, help_text="Only this job's messages or memory.")
    user_id = Id(default=None, help_text="Only this subject's.")
    scope = s.ChoiceField(
        ["user", "shared", "all"], default="user", help_text="`all` is every subject, and the shared scope."
    )
    fallbacks_only = s.BooleanField(default=False, help_text="Only jobs that fell back and have not been redone.")


class ReextractOut(Output):
    job_id = s.UUIDField(allow_null=True, help_text="Null if there was nothing to read.")
    sources = s.IntegerField(help_text="How many messages, memories and failed summaries were queued.")


class ReextractView(ApiView):
    scopes = {"post": "admin"}

    @extend_schema(request=ReextractIn, responses={202: ReextractOut})
    def post(self, request: Request) -> Response:
        """Read stored text again, with the tenant's present extractor. The work yields to live writes."""
        ticket, amount = reextract(actor=self.actor, **self.read_body(ReextractIn))
        return Response({"job_id": ticket, "sources": amount.total}, status=202)
