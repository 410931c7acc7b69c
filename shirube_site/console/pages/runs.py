"""The records of runs."""

import json
from uuid import UUID

from django.http import HttpResponse
from rest_framework import serializers as s

from memory.api.fields import Input
from shirube_site.agents.models import Agent, Run
from shirube_site.agents.records import TEXT_FIELDS, find_run, select_runs
from shirube_site.console.forms import read_form
from shirube_site.console.listing import paginate
from shirube_site.console.routing import ConsoleRequest, page, show
from shirube_site.console.viewing import record_views

TIMINGS = {
    "context_ms": "Recalling",
    "first_chunk_ms": "Until the first chunk",
    "model_ms": "The model",
    "tools_ms": "Tools",
    "total_ms": "In all",
}
WAYS_IN = {Run.Via.RUNS: "The runs API", Run.Via.CHAT: "Chat completions", Run.Via.PLAYGROUND: "The playground"}


class RunFilters(Input):
    agent = s.CharField(max_length=100, default="")
    status = s.ChoiceField(Run.Status.values, default="")


@page("runs/", "runs")
def list_runs(request: ConsoleRequest) -> HttpResponse:
    chosen = read_form(request.GET, RunFilters)
    rows = paginate(request, select_runs(**chosen).defer(*TEXT_FIELDS).order_by("-created_at", "id"))
    agents = Agent.objects.order_by("name").values_list("name", flat=True)
    return show(request, "runs", "Runs", rows=rows, chosen=chosen, agents=agents, statuses=Run.Status.values)


@page("runs/<uuid:run_id>/", "run")
def show_run(request: ConsoleRequest, run_id: UUID) -> HttpResponse:
    run = find_run(run_id)
    record_views(request, "run", [run])
    timings = [(label, run.timings[name]) for name, label in TIMINGS.items() if name in run.timings]
    calls = [
        call
        | {part: json.dumps(call[part], ensure_ascii=False, indent=2) for part in ("arguments", "result") if call[part]}
        for call in run.tools.get("calls", [])
    ]
    return show(request, "run", "Run", run=run, timings=timings, calls=calls, via=WAYS_IN[Run.Via(run.via)])
