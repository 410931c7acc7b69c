import time
from typing import ClassVar, Self
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from memory.tenancy.constraints import RemindsWorkers
from memory.tenancy.models import Subject
from memory.tenancy.tables import Link, TenantModel


class Job(TenantModel):
    """Background work on some messages or memories of one subject. It holds ids and codes, never text.

    A write makes one row for each chain of stages (embedding, and the graph), so that neither waits for the other. The
    rows share a `ticket`, which is the job id that clients see.
    """

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        DEAD = "dead"

    class Priority(models.IntegerChoices):
        LIVE = 0
        BULK = 1

    ticket = models.UUIDField()
    subject = Link(Subject)
    source_ids = ArrayField(models.UUIDField())
    # What the current stage has yet to do, if it has done a part.
    left_ids = ArrayField(models.UUIDField(), default=list)
    stage = models.TextField()
    status = models.CharField(max_length=7, choices=Status, default=Status.QUEUED)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.LIVE)
    # Tries in the current stage, counted when the job is claimed.
    tries = models.SmallIntegerField(default=0)
    error = models.TextField(default="")
    # Why a stage made do with a lesser method, and for which sources. Later stages keep both.
    fallback = models.TextField(default="")
    fallback_ids = ArrayField(models.UUIDField(), default=list, db_default=[])
    # Whether those were queued again since, and under which ticket.
    redone = models.BooleanField(default=False)
    redone_by = models.UUIDField(null=True)
    lease = models.UUIDField(null=True)
    # When a worker may next claim it: the end of its back-off if queued, or of its lease if running.
    available_at = models.DateTimeField(db_default=Now())
    # The database's clock, read under the subject's lock: it orders a subject's jobs.
    created_at = models.DateTimeField(db_default=Now())
    finished_at = models.DateTimeField(null=True)

    across_tenants: ClassVar[models.Manager[Self]] = models.Manager()

    @property
    def waiting_ids(self) -> list[UUID]:
        return self.left_ids or self.source_ids

    class Meta:
        constraints = [
            RemindsWorkers(name="remind_of_done_job", workers="housekeeping", when="NEW.status = 'done'"),
            RemindsWorkers(name="remind_of_dead_job", workers="embed", when="NEW.status = 'dead'"),
        ]
        indexes = [
            models.Index(fields=["tenant", "ticket"], name="job_by_ticket"),
            models.Index(fields=["tenant", "status", "finished_at"], name="job_by_status"),
            models.Index(fields=["tenant", "subject"], condition=~models.Q(fallback=""), name="job_fallen_back"),
            models.Index(
                fields=["stage", "tenant", "priority", "created_at"],
                condition=models.Q(status__in=["queued", "running"]),
                name="job_pending",
            ),
            models.Index(
                fields=["stage", "tenant", "priority", "subject", "created_at"],
                condition=models.Q(status__in=["queued", "running"]),
                name="job_pending_in_line",
            ),
        ]


PENDING = (Job.Status.QUEUED, Job.Status.RUNNING)


class StageStats(TenantModel):
    stage = models.TextField()
    processed = models.BigIntegerField(default=0)
    failed = models.BigIntegerField(default=0)
    retried = models.BigIntegerField(default=0)
    fallbacks = models.BigIntegerField(default=0)
    dropped = models.BigIntegerField(default=0)
    last_run_at = models.DateTimeField(null=True)
    # The latest of `processed`, by the minute since the epoch.
    by_minute = models.JSONField(default=dict, db_default={})

    @property
    def last_hour(self) -> dict[str, int]:
        return {minute: jobs for minute, jobs in self.by_minute.items() if int(minute) > time.time() // 60 - 60}

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "stage"], name="one_tally_per_stage")]


class Reminder(TenantModel):
    """When a worker's chores must next visit the tenant: see `memory.jobs.agenda`."""

    worker = models.TextField()
    due_at = models.DateTimeField()
    routine = models.BooleanField(db_default=False)

    across_tenants: ClassVar[models.Manager[Self]] = models.Manager()


class Heartbeat(models.Model):
    """When any process last worked, or looked for work, as this worker."""

    worker = models.TextField(primary_key=True)
    seen_at = models.DateTimeField()


class Setback(models.Model):
    """The latest failure of some work that is no job: see `memory.jobs.setbacks`."""

    worker = models.TextField()
    task = models.TextField()
    affects = models.TextField()
    error = models.TextField()
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "task", "affects"], name="one_setback_per_task")]
