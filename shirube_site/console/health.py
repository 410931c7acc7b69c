"""How a tenant's background work is going, for the dashboard and the Workers page."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.template.defaultfilters import pluralize

from graphapp.edit.fallbacks import Fallbacks, read_fallbacks
from graphapp.edit.reextraction import Amount
from memory.jobs.heartbeats import live_workers
from memory.jobs.setbacks import SEARCH, select_setbacks
from memory.jobs.stages import HOUSEKEEPING, STAGES
from memory.jobs.status import count_last_hour, read_stage_stats
from memory.lib.causes import REJECTED, Cause, explain
from memory.lib.disk import list_full_disks
from memory.models import PENDING, Job, Tenant
from memory.providers.refusals import EXTRACTION, find_refusal
from memory.tenancy.actors import Actor

DUTIES = {
    "extract": "Reads messages for facts",
    "relate": "Turns facts into edges",
    "maintain": "Merges, boosts and decays",
    "embed": "Makes text findable by meaning",
    HOUSEKEEPING: "Carries out erasures, deletes what has expired and seals the audit log",
}
# A backlog older than this is worth a look.
BEHIND_SECONDS = 60


@dataclass(frozen=True)
class Trouble:
    worker: str
    headline: str
    cause: Cause


def count(number: int, noun: str, endings: str = "s") -> str:
    return f"{number:,} {noun}{pluralize(number, endings)}"


def name_amount(amount: Amount) -> str:
    kinds = [("message", "s"), ("memor", "y,ies"), ("session summar", "y,ies")]
    return " and ".join(count(number, *kind) for number, kind in zip(amount, kinds, strict=True) if number)


def describe_health(actor: Actor) -> dict[str, Any]:
    """Call it in the tenant's scope."""
    live, fallbacks, troubles = live_workers(), read_fallbacks(actor=actor), _list_troubles(actor.tenant)
    # In this order, so that a job which ends in between cannot be in the last hour and not in the total.
    last_hour, stats = count_last_hour(actor=actor), read_stage_stats(actor=actor)
    workers = []
    for name in [*STAGES, HOUSEKEEPING]:
        worker = stats.get(name, {}) | {
            "name": name,
            "duty": DUTIES.get(name, ""),
            "last_hour": last_hour.get(name, 0),
            "live": name in live,
            "paused": name in STAGES and STAGES[name].graph and actor.tenant.graph_paused,
            "failing": any(trouble.worker == name for trouble in troubles),
        }
        state = _judge(worker, fallbacks if name == "extract" else Fallbacks({}))
        workers.append(worker | dict(zip(("tone", "icon", "health"), state, strict=True)))
    is_refused = REJECTED in [*fallbacks.by_cause, *(each.cause for each in troubles if each.worker == "extract")]
    return {
        "refusal": find_refusal(EXTRACTION) if is_refused else None,
        "full_disks": list_full_disks(),
        "workers": workers,
        "stopped": [worker["name"] for worker in workers if not worker["live"]],
        "troubles": troubles,
        "fallbacks": fallbacks,
        "missed": [(name_amount(amount), cause) for cause, amount in fallbacks.by_cause.items()],
    }


def _judge(worker: dict[str, Any], fallbacks: Fallbacks) -> tuple[str, str, str]:
    if not worker["live"]:
        return "bad", "error", "Not running"
    if worker.get("dead"):
        return "bad", "report", f"{worker['dead']:,} dead"
    if worker["paused"]:
        return "warn", "pause_circle", "Paused"
    if fallbacks.by_cause:
        return "warn", "warning", f"{sum(amount.total for amount in fallbacks.by_cause.values()):,} fell back"
    if worker["failing"]:
        return "warn", "warning", "Failing"
    if fallbacks.waiting:
        return "warn", "hourglass_top", "Reading again"
    if (worker.get("oldest_queued_seconds") or 0) > BEHIND_SECONDS:
        return "warn", "hourglass_top", "Behind"
    return "good", "check_circle", "Healthy"


def _list_troubles(tenant: Tenant) -> list[Trouble]:
    failing: Counter[tuple[str, Cause]] = Counter()
    retrying = Job.objects.filter(status__in=PENDING).exclude(error="")
    for stage, error, jobs in retrying.values_list("stage", "error").annotate(Count("id")).order_by("stage", "error"):
        failing[stage, explain(error)] += jobs
    troubles = [
        Trouble(stage, f"{stage.capitalize()} failed on {count(jobs, 'job')}, and will retry.", cause)
        for (stage, cause), jobs in failing.items()
    ]
    for setback in select_setbacks(tenant):
        task = f"The task “{setback.task.replace('_', ' ')}” failed"
        what = "Search could match only keywords" if setback.task == SEARCH else task
        troubles.append(Trouble(setback.worker, f"{what} in the last few minutes.", explain(setback.error)))
    return troubles
