"""What an operator can do to a tenant's graph as a whole."""

from typing import Any

from django.db.models.functions import Now

from graphapp.models import Assertion, Edge, Node
from memory.jobs.stages import STAGES
from memory.jobs.status import read_stage_stats
from memory.ledger.entries import note_change
from memory.ledger.lines import Kind
from memory.lib.errors import Invalid
from memory.models import Job, StageStats, Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


def read_stats(*, actor: Actor) -> dict[str, Any]:
    with tenant_scope(actor.tenant.id):
        totals = {
            "nodes": Node.objects.filter(mentions__gt=0).count(),
            "edges": Edge.objects.count(),
            "paused": actor.tenant.graph_paused,
        }
        return read_stage_stats(actor=actor) | totals


def set_paused(*, actor: Actor, paused: bool) -> bool:
    """While paused, writes are stored and embedded, and their graph work waits. Returns whether that is a change."""
    with tenant_scope(actor.tenant.id):
        changed = Tenant.objects.filter(id=actor.tenant.id, graph_paused=not paused).update(graph_paused=paused)
        if changed:
            record(actor, Action.GRAPH_PAUSED if paused else Action.GRAPH_RESUMED)
    actor.tenant.graph_paused = paused
    return bool(changed)


def reset_graph(*, actor: Actor, confirm: str) -> dict[str, int]:
    """Delete every graph of the tenant, and the work that was waiting to add to them. Messages and memories stay."""
    if confirm != actor.tenant.name:
        raise Invalid.field("confirm", "Give the tenant's name to confirm.")
    stages = [stage.name for stage in STAGES.values() if stage.graph]
    with tenant_scope(actor.tenant.id):
        # First, because it waits for workers that are committing, and takes the lease from those that are not yet.
        unfinished = Job.objects.filter(stage__in=stages).exclude(status=Job.Status.DONE)
        jobs = unfinished.update(status=Job.Status.DONE, lease=None, error="", finished_at=Now())
        Assertion.objects.all().delete()
        removed = {"edges": Edge.objects.all().delete()[0], "nodes": Node.objects.all().delete()[0], "jobs": jobs}
        StageStats.objects.filter(stage__in=stages).delete()
        record(actor, Action.GRAPH_RESET, None, **removed)
        note_change(actor, Kind.GRAPH)
    return removed
