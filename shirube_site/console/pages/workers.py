from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count
from django.db.models.functions import Now
from django.http import HttpResponse

from graphapp.edit.control import set_paused
from memory.jobs.heartbeats import live_workers
from memory.jobs.stages import STAGES
from memory.jobs.status import read_stage_stats, retry_job, revive_jobs
from memory.models import Job
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right
from shirube_site.console.listing import paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show

DUTIES = {
    "extract": "Reads messages for facts",
    "relate": "Turns facts into edges",
    "maintain": "Merges, boosts and decays",
    "embed": "Makes text findable by meaning",
}
# A backlog older than this is worth a look.
BEHIND_SECONDS = 60


def describe_workers(actor: Actor) -> list[dict[str, Any]]:
    live, workers = live_workers(), []
    for name, stats in read_stage_stats(actor=actor).items():
        if name not in live:
            health = ("bad", "error", "Not running")
        elif stats["dead"]:
            health = ("bad", "report", f"{stats['dead']:,} dead")
        elif STAGES[name].graph and actor.tenant.graph_paused:
            health = ("warn", "pause_circle", "Paused")
        elif (stats["oldest_queued_seconds"] or 0) > BEHIND_SECONDS:
            health = ("warn", "hourglass_top", "Behind")
        else:
            health = ("good", "check_circle", "Healthy")
        look = dict(zip(("tone", "icon", "health"), health, strict=True))
        workers.append(stats | look | {"name": name, "duty": DUTIES.get(name, ""), "live": name in live})
    return workers


def _count_last_hour() -> dict[str, int]:
    """Of the jobs that were queued in the last hour, how many each worker has finished with."""
    passed = dict.fromkeys(STAGES, 0)
    before = {stage.then: stage.name for stage in STAGES.values() if stage.then}
    recent = Job.objects.filter(created_at__gte=Now() - timedelta(hours=1))
    for at, status, count in recent.values_list("stage", "status").annotate(Count("id")):
        stage = at if status == Job.Status.DONE else before.get(at)
        while stage:
            passed[stage] += count
            stage = before.get(stage)
    return passed


@page("workers/", "workers")
def show_workers(request: ConsoleRequest) -> HttpResponse:
    workers, last_hour = describe_workers(request.actor), _count_last_hour()
    dead = Job.objects.filter(status=Job.Status.DEAD).select_related("subject").order_by("-finished_at", "id")
    return show(
        request,
        "workers",
        "Workers",
        workers=[worker | {"last_hour": last_hour[worker["name"]]} for worker in workers],
        busy=any(worker["queued"] for worker in workers),
        stopped=[worker["name"] for worker in workers if not worker["live"]],
        rows=paginate(request, dead),
    )


@action("workers/pause/", "pause", Right.WORKERS)
def pause(request: ConsoleRequest) -> HttpResponse:
    set_paused(actor=request.actor, paused=True)
    return done(request)


@action("workers/resume/", "resume", Right.WORKERS)
def resume(request: ConsoleRequest) -> HttpResponse:
    set_paused(actor=request.actor, paused=False)
    return done(request, "The graph workers are running again.")


@action("workers/jobs/<uuid:job_id>/retry/", "retry", Right.WORKERS)
def retry(request: ConsoleRequest, job_id: UUID) -> HttpResponse:
    retry_job(actor=request.actor, ticket=job_id)
    return done(request, "The job is queued again, with three more tries.")


@action("workers/retry/", "retry_all", Right.WORKERS)
def retry_all(request: ConsoleRequest) -> HttpResponse:
    with tenant_scope(request.actor.tenant.id):
        revive_jobs(Job.objects.all())
    return done(request, "Every dead job is queued again.")
