"""The records of runs."""

import json
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from rest_framework import serializers as s

from memory.api.fields import Input
from memory.providers.refusals import find_refusal
from shirube_site.agents.models import Agent, Run
from shirube_site.agents.records import LONG_FIELDS, find_run, select_runs
from shirube_site.console.forms import read_form
from shirube_site.console.listing import paginate
from shirube_site.console.pages.recalled import Explainer
from shirube_site.console.pages.run_wording import FAILURES, TOOLS, explain_failure, list_warnings
from shirube_site.console.routing import ConsoleRequest, page, show
from shirube_site.console.viewing import record_views

TIMINGS = {
    "context_ms": "Recalling",
    "first_chunk_ms": "Until the answer began",
    "model_ms": "The model",
    "tools_ms": "Tools",
    "total_ms": "In all",
}
WAYS_IN = {
    Run.Via.RUNS: "The runs API",
    Run.Via.CHAT: "Chat completions",
    Run.Via.RESPONSES: "Responses",
    Run.Via.PLAYGROUND: "The playground",
}


class RunFilters(Input):
    agent = s.CharField(max_length=100, default="")
    status = s.ChoiceField(Run.Status.values, default="")


@page("runs/", "runs")
def list_runs(request: ConsoleRequest) -> HttpResponse:
    chosen = read_form(request.asked, RunFilters)
    return show(
        request,
        "runs",
        "Runs",
        rows=paginate(request, select_runs(**chosen).defer(*LONG_FIELDS).order_by("-created_at", "id")),
        chosen=chosen,
        agents=Agent.objects.order_by("name").values_list("name", flat=True),
        statuses=Run.Status.values,
        causes={code: cause for code, (cause, _) in FAILURES.items()},
    )


def _describe_calls(run: Run, explainer: Explainer) -> list[dict[str, Any]]:
    """A run whose text was removed still knows what its calls recalled."""
    calls = dict(enumerate(run.tools.get("calls", [])))
    described = []
    for place in sorted({*calls, *(each["call"] for each in run.recalled or () if "call" in each)}):
        call = calls.get(place, {})
        arguments, result = call.get("arguments") or {}, call.get("result")
        succeeded = result is not None and "error" not in result
        described.append(
            call
            | {
                "number": place + 1,
                "title": succeeded and TOOLS.get(call["name"]),
                "raw_result": result and json.dumps(result, ensure_ascii=False, indent=2),
                "given": [(name, str(value)) for name, value in arguments.items()],
                "groups": explainer.explain(str(arguments.get("query", "")), place),
            }
        )
    return described


@page("runs/<uuid:run_id>/", "run")
def show_run(request: ConsoleRequest, run_id: UUID) -> HttpResponse:
    run = find_run(run_id)
    explainer = Explainer(request, run.subject, run.recalled or [], run.created_at)
    record_views(request, "run", [run, *explainer.rows])
    return show(
        request,
        "run",
        "Run",
        run=run,
        failure=explain_failure(run.error_code, run.error),
        refusal=find_refusal(str(run.id)) if run.error_code else None,
        warnings=list_warnings(run.warnings),
        timings=[(label, run.timings[name]) for name, label in TIMINGS.items() if name in run.timings],
        via=WAYS_IN[Run.Via(run.via)],
        groups=explainer.explain(run.prompt),
        calls=_describe_calls(run, explainer),
    )
