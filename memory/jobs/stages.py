"""The register of background work. Each app adds its own stages and chores when it loads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from uuid import UUID

from memory.lib.due import Times
from memory.models import Job, Subject, Tenant

HOUSEKEEPING = "housekeeping"


class JobError(Exception):
    """A failure whose message is safe to store and show. Of any other, only the class and the place are kept."""

    def __init__(self, message: str, *, retry_after: float = 0, final: bool = False) -> None:
        super().__init__(message)
        # Another try would fail in the same way.
        self.final = final
        # The least pause before the next try, in seconds.
        self.retry_after = retry_after


class Postponed(Exception):
    """The work cannot be done for some seconds, or has to be begun again. This does not count as a try."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds


@dataclass(frozen=True)
class Batch:
    """The sources of some consecutive jobs of one subject. Any of them may have been deleted since."""

    tenant: Tenant
    subject_id: UUID
    source_ids: list[UUID]
    failed_tries: int = 0
    bulk: bool = False
    jobs: Sequence[Job] = ()


# Called with the locked subject, in the transaction that moves the jobs on.
Commit = Callable[[Subject], None]


@dataclass(frozen=True)
class Prepared:
    """A `Commit` that has more to tell the queue."""

    commit: Commit
    # Sources that it did not get to. Their jobs stay in the stage, so that other tenants get a turn in between.
    left: Sequence[UUID] = ()
    # Why a lesser method was used, and for which sources. The reason is stored and shown, so it never quotes one.
    fallback: str = ""
    fallback_ids: Sequence[UUID] = ()
    # Whether the usual method failed in this very try.
    failed: bool = False
    # How many results were thrown away as unsound.
    dropped: int = 0

    def __call__(self, subject: Subject) -> None:
        self.commit(subject)


@dataclass(frozen=True)
class Stage:
    name: str
    # Does the slow part, with no lock or transaction held, and returns the function that stores the result.
    prepare: Callable[[Batch], Commit]
    then: str | None = None
    # Part of building the graph: it can be paused, and a write can opt out of it.
    graph: bool = False
    # Whether a job counts as done only after this stage.
    awaited: bool = True
    # The shortest gap between two times that a busy worker takes in new jobs.
    interval_seconds: float = 0
    batch_sources: int = 200
    # Runs once in each worker process, before it reports that it is ready.
    warm_up: Callable[[], None] | None = None
    # Runs after a batch, with no lock held. A crash can skip it, so a chore must be able to do the same.
    follow_up: Callable[[Batch], None] | None = None


@dataclass(frozen=True)
class Chore:
    run: Callable[[Tenant], object]
    # When `run` next has work, asked in the tenant's scope. Each table that it reads needs a `RemindsWorkers`.
    find_times: Callable[[Tenant], Times]


STAGES: dict[str, Stage] = {}
CHORES: dict[str, list[Chore]] = {HOUSEKEEPING: []}
# Housekeeping calls these once on each round, for what belongs to no tenant.
INSTANCE_CHORES: list[Callable[[], object]] = []


def register_stage(stage: Stage) -> None:
    STAGES[stage.name] = stage


def register_chore(
    run: Callable[[Tenant], object], find_times: Callable[[Tenant], Times], *, worker: str = HOUSEKEEPING
) -> None:
    """Have a worker call `run` for each tenant that is due, whenever its schedule fires: about once a minute."""
    CHORES.setdefault(worker, []).append(Chore(run, find_times))


def first_stages() -> list[Stage]:
    followers = {stage.then for stage in STAGES.values()}
    return [stage for stage in STAGES.values() if stage.name not in followers]
