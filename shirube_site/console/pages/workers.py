from collections.abc import Collection
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse

from graphapp.edit.control import set_paused
from graphapp.edit.fallbacks import redo_fallbacks
from memory.jobs.heartbeats import live_workers
from memory.jobs.retrying import Retried, retry_jobs
from memory.jobs.stages import STAGES
from memory.lib.causes import explain
from memory.models import Job
from shirube_site.console.access import Right
from shirube_site.console.health import count, describe_health, name_amount
from shirube_site.console.listing import paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show


@page("workers/", "workers")
def show_workers(request: ConsoleRequest) -> HttpResponse:
    health = describe_health(request.actor)
    dead = Job.objects.filter(status=Job.Status.DEAD).select_related("subject").order_by("-finished_at", "id")
    rows = paginate(request, dead)
    return show(
        request,
        "workers",
        "Workers",
        busy=any(worker.get("queued") and worker["live"] and not worker["paused"] for worker in health["workers"]),
        rows=rows,
        causes={job.id: explain(job.error) for job in rows},
        **health,
    )


def _warn(request: ConsoleRequest, message: str) -> HttpResponse:
    messages.warning(request, message)
    return done(request)


def _report(request: ConsoleRequest, message: str, stages: Collection[str]) -> HttpResponse:
    """It is a success only if the workers of these stages can get on with it."""
    obstacles = []
    if request.actor.tenant.graph_paused and any(STAGES[stage].graph for stage in stages):
        obstacles.append("The graph is paused, so its work waits until you resume it.")
    if stopped := sorted(set(stages) - live_workers()):
        obstacles.append(f"No process is running {', '.join(stopped)}, so that work waits until one is started.")
    return _warn(request, " ".join([message, *obstacles])) if obstacles else done(request, message)


@action("workers/pause/", "pause", Right.WORKERS)
def pause(request: ConsoleRequest) -> HttpResponse:
    if not set_paused(actor=request.actor, paused=True):
        return _warn(request, "The graph was already paused.")
    return done(request, "You paused the graph. Jobs that had already begun will still finish.")


@action("workers/resume/", "resume", Right.WORKERS)
def resume(request: ConsoleRequest) -> HttpResponse:
    message = "You resumed the graph." if set_paused(actor=request.actor, paused=False) else "The graph was not paused."
    return _report(request, message, [stage.name for stage in STAGES.values() if stage.graph])


@action("workers/jobs/<uuid:job_id>/retry/", "retry", Right.WORKERS)
def retry(request: ConsoleRequest, job_id: UUID) -> HttpResponse:
    return _report_retry(request, retry_jobs(actor=request.actor, ticket=job_id), "The job is no longer dead.")


@action("workers/retry/", "retry_all", Right.WORKERS)
def retry_all(request: ConsoleRequest) -> HttpResponse:
    return _report_retry(request, retry_jobs(actor=request.actor), "There are no dead jobs any more.")


def _report_retry(request: ConsoleRequest, retried: Retried, why_none: str) -> HttpResponse:
    if not retried.jobs:
        return _warn(request, f"Nothing was queued. {why_none}")
    sentences = []
    if queued := retried.jobs - retried.emptied:
        sentences.append(f"Queued {count(queued, 'job')} for three more attempts.")
    if retried.emptied:
        sentences.append(f"Cleared {count(retried.emptied, 'job')} whose text has been deleted or has expired.")
    return _report(request, " ".join(sentences), retried.stages)


@action("workers/extract-again/", "extract_again", Right.WORKERS)
def extract_again(request: ConsoleRequest) -> HttpResponse:
    amount = redo_fallbacks(actor=request.actor)
    if not amount.total:
        return _warn(request, "Nothing was queued. What fell back has already been queued again, or has been deleted.")
    return _report(request, f"Queued {name_amount(amount)} for the model.", ["extract"])
