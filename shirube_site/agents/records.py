"""The records of runs.

Invariants:
- A run's row is written before anything is recalled. Whatever is erased or deleted from then on finds the row.
- A run's text is a copy of other text. It is removed when anything that it quotes is deleted, edited or expires or,
  under a legal hold, when that is lifted. The counts, timings, status and scores stay until the run expires.
- A run that fails does not create its subject. Without a subject, a row holds no text.
"""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import connection
from django.db.models import Func, Q, QuerySet, UUIDField, Value
from django.db.models.functions import Now

from memory.compliance.own_data import RECALLED, hide_borrowed
from memory.content.content_json import iso
from memory.content.copies import register_quote_holder
from memory.content.destinations import lock_or_create_subject
from memory.content.guards import find_erasure_time
from memory.jobs.stages import register_chore
from memory.lib.due import Times, at_once_if, earliest
from memory.lib.errors import Conflict, found
from memory.models import Subject, Tenant, unexpired
from memory.privacy.registry import Store, register_store
from memory.tenancy.scope import current_tenant_id, tenant_scope
from memory.tenancy.subjects import find_subject, lock_subject
from shirube_site.agents.models import Run

LONG_FIELDS = ("prompt", "context", "output", "tools", "turns", "thread", "recalled")
ROWS_PER_SWEEP = 2000


class SubjectErased(Conflict):
    code = "subject_erased"

    def __init__(self) -> None:
        super().__init__("This subject was erased while the model was answering. Nothing was stored.")


def longest_run_seconds() -> float:
    return max(900, settings.SHIRUBE_MODEL_TIMEOUT_SECONDS)


def start_record(run: Run, user_id: str) -> None:
    """It waits for a deletion that is under way, which would miss the new row while its text could still be read."""
    run.subject = find_subject(user_id, lock=True)
    with connection.cursor() as cursor:
        # A shared lock, which Django has no word for, so that runs do not wait for each other.
        cursor.execute(f"SELECT 1 FROM {Subject._meta.db_table} WHERE id = %s FOR SHARE", [current_tenant_id()])
    run.save(force_insert=True)


def lock_run_subject(run: Run, user_id: str, *, create: bool = False) -> Subject | None:
    """Whose run it is now, which a merge can have changed. None if nothing is stored about them yet."""
    rows = Run.objects.filter(id=run.id)
    while owners := list(rows.values_list("subject", flat=True)):
        if owners[0] is None:
            return _adopt(run, user_id, create=create)
        if subject := lock_subject(owners[0]):
            return subject
    raise SubjectErased


def _adopt(run: Run, user_id: str, *, create: bool) -> Subject | None:
    erased_at = find_erasure_time(user_id)
    if erased_at and erased_at >= run.created_at:
        raise SubjectErased
    if subject := lock_or_create_subject(user_id) if create else find_subject(user_id, lock=True):
        rows = Run.objects.filter(id=run.id)
        rows.update(subject=subject)
        if subject.purged_revision:
            remove_text(rows)
    return subject


def remove_quotes(subject: Subject, ids: list[UUID], expired: bool) -> dict[str, int]:
    """A fact outlives the expiry of what it rests on, and so does a run that quotes only the fact."""
    runs = Run.objects.filter(quotes_shared=True) if subject.is_shared else Run.objects.filter(subject=subject)
    quoting = (
        Q(sources__overlap=ids) if expired else Q(sources__overlap=ids) | Q(grounds__overlap=ids) | Q(grounds=None)
    )
    under_way = Q(status=Run.Status.RUNNING)
    # Locked in one order, since a person's deletion and one in the shared scope can meet on the same rows.
    locked = runs.filter(quoting | under_way, text_removed_at=None).order_by("id").select_for_update(no_key=True)
    found_runs = Run.objects.filter(id__in=list(locked.values_list("id", flat=True)))
    added = Value(ids, ArrayField(UUIDField()))
    found_runs.filter(under_way).update(withdrawn=Func("withdrawn", added, function="array_cat"))
    cleared = remove_text(found_runs.exclude(under_way))
    held = found_runs.exclude(under_way).filter(text_removed_at=None).update(withdrawn=ids[:1])
    return {"runs_cleared": cleared, "runs_held": held}


def remove_text(runs: QuerySet[Run]) -> int:
    """Returns from how many. Those under a legal hold keep theirs."""
    return runs.filter(subject__held_since=None).update(
        prompt="",
        context="",
        output="",
        tools={},
        turns=None,
        sources=[],
        grounds=[],
        withdrawn=[],
        quotes_shared=False,
        text_removed_at=Now(),
    )


def when_runs_fall_due(tenant: Tenant) -> Times:
    running = Run.objects.filter(status=Run.Status.RUNNING)
    withdrawn = Run.objects.exclude(withdrawn=[]).exclude(status=Run.Status.RUNNING)
    unheld = Q(subject__held_since=None)
    return [
        *earliest(running, "created_at", plus=timedelta(seconds=2 * longest_run_seconds())),
        *at_once_if(withdrawn.filter(unheld)),
        *earliest(Run.objects.filter(unheld), "expires_at"),
    ]


def sweep_runs(tenant: Tenant) -> None:
    with tenant_scope(tenant.id):
        begun = Now() - timedelta(seconds=2 * longest_run_seconds())
        Run.objects.filter(status=Run.Status.RUNNING, created_at__lt=begun).update(
            status=Run.Status.FAILED,
            error_code="interrupted",
            error="The server stopped, or lost its database, during this run.",
            quotes_shared=False,
        )
        remove_text(Run.objects.exclude(withdrawn=[]).exclude(status=Run.Status.RUNNING))
    deleted = ROWS_PER_SWEEP
    while deleted == ROWS_PER_SWEEP:
        with tenant_scope(tenant.id):
            expired = Run.objects.filter(expires_at__lte=Now(), subject__held_since=None)
            free = expired.select_for_update(skip_locked=True, of=("self",)).values("id")[:ROWS_PER_SWEEP]
            deleted, _ = Run.objects.filter(id__in=free).delete()


def select_runs(*, agent: str = "", user_id: str | None = None, status: str = "") -> QuerySet[Run]:
    runs = Run.objects.filter(unexpired()).select_related("subject", "session")
    if agent:
        runs = runs.filter(agent_name=agent)
    if status:
        runs = runs.filter(status=status)
    if user_id is not None:
        subject = find_subject(user_id)
        runs = runs.filter(subject=subject) if subject else runs.none()
    return runs


def find_run(run_id: UUID) -> Run:
    return found(select_runs().filter(id=run_id).first(), "run")


def summarise_run(run: Run) -> dict[str, Any]:
    tokens = {"prompt_tokens": run.prompt_tokens, "completion_tokens": run.completion_tokens}
    return {
        "id": str(run.id),
        "agent": run.agent_name,
        "user_id": run.subject and run.subject.user_id,
        "session_id": run.session and run.session.client_id,
        **{name: getattr(run, name) for name in ("via", "streamed", "status", "model", "model_calls", "warnings")},
        "provider": run.provider or None,
        "error": {"code": run.error_code, "message": run.error} if run.error_code else None,
        "usage": tokens | {"total_tokens": sum(tokens.values()) + run.other_tokens},
        "timings": run.timings,
        "created_at": iso(run.created_at),
        "expires_at": iso(run.expires_at),
        "text_removed_at": iso(run.text_removed_at),
    }


def describe_run(run: Run) -> dict[str, Any]:
    text = {"prompt": run.prompt, "context": run.context, "output": run.output}
    return summarise_run(run) | text | {"tool_calls": run.tools.get("calls", [])}


def _export_run(run: Run) -> dict[str, Any]:
    """What was recalled is left out: the person's own part is elsewhere in the export, and the rest is not theirs."""
    # With no model, the answer is what was recalled.
    output = run.output if run.model_calls else run.output and RECALLED
    calls, recalled = [], [run.context]
    for call in run.tools.get("calls", []):
        borrowed_from = recalled if run.quotes_shared else []
        arguments = hide_borrowed(call["arguments"], borrowed_from, own=[run.prompt, output])
        calls.append({"name": call["name"], "arguments": arguments})
        recalled += [call.get("result")] * (call["name"] != "save_memory")
    exported: dict[str, Any] = summarise_run(run) | {"prompt": run.prompt, "output": output, "tool_calls": calls}
    for turn in run.turns["turns"] if run.turns else []:
        borrowed_from = recalled if run.quotes_shared and turn["role"] == "assistant" else []
        if said := {name: value for name, value in turn.items() if value and name != "role"}:
            shown = hide_borrowed(said, borrowed_from, own=[run.prompt, output])
            exported.setdefault("turns", []).append({"role": turn["role"], "content": None} | shown)
    return exported


def register_runs() -> None:
    register_store(Store("runs", Run, describe=_export_run, related=("subject", "session"), sent_at="created_at"))
    register_quote_holder(remove_quotes)
    register_chore(sweep_runs, when_runs_fall_due)
