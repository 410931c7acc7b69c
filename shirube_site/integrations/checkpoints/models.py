"""The saved states of LangGraph threads.

A checkpoint holds the whole state, so it stays complete when its ancestors expire.
"""

import json
from typing import Any

from django.db import models
from django.utils import timezone

from memory.models import Subject
from memory.privacy.fields import ScrubbedJsonField
from memory.tenancy.constraints import SUBJECT, KeptUnderHold, RemindsWorkers, changing
from memory.tenancy.datakey import unseal
from memory.tenancy.tables import Link, TenantModel


class VerbatimJsonField(ScrubbedJsonField):
    """Kept as text, because jsonb would reorder the keys of a state and turn 1e20 into an integer."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class ThreadRow(TenantModel):
    subject = Link(Subject)
    thread_hash = models.TextField()
    sealed_thread_id = models.TextField()
    # Empty for the graph itself, and a path for a subgraph.
    namespace = models.TextField()
    # LangGraph's ids sort by time, byte by byte.
    checkpoint_id = models.TextField(db_collation="C")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def thread_id(self) -> str:
        return unseal(self.tenant_id, "thread_id", self.sealed_thread_id)


CHECKPOINT_KEY = ["tenant", "subject", "thread_hash", "namespace", "checkpoint_id"]
WRITE_KEY = [*CHECKPOINT_KEY, "task_id", "index"]


class Checkpoint(ThreadRow):
    parent_id = models.TextField(null=True)
    # Its version, time and channel versions. Names and numbers only: see `ids.check_name`.
    header = models.JSONField()
    channel_values = VerbatimJsonField()
    metadata = ScrubbedJsonField()
    # Of the policy that it was scrubbed under. The next checkpoint need not scrub again what this one holds.
    policy_hash = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=CHECKPOINT_KEY, name="one_checkpoint_per_id"),
            KeptUnderHold(name="hold_checkpoint", owner=SUBJECT, overwritten=changing("channel_values", "metadata")),
            RemindsWorkers(name="remind_of_checkpoint", workers="housekeeping"),
        ]
        indexes = [models.Index(fields=["tenant", "expires_at"], name="checkpoint_by_expiry")]


class PendingWrite(ThreadRow):
    """What a task produced after a checkpoint. It can arrive before that checkpoint does, so there is no link."""

    task_id = models.TextField(db_collation="C")
    task_path = models.TextField(db_collation="C")
    index = models.IntegerField()
    # One entry: the channel's name and the value written to it.
    entry = VerbatimJsonField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=WRITE_KEY, name="one_write_per_index"),
            # Only a task's interrupt, answer or error is ever overwritten. Refusing that would stop the agent.
            KeptUnderHold(name="hold_pending_write", owner=SUBJECT),
            RemindsWorkers(name="remind_of_write", workers="housekeeping"),
        ]
        indexes = [models.Index(fields=["tenant", "expires_at"], name="pending_write_by_expiry")]
