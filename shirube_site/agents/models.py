from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.models import Session, Subject
from memory.privacy.fields import ScrubbedJsonField, ScrubbedTextField
from memory.tenancy.constraints import SUBJECT, KeptUnderHold, RemindsWorkers, changing
from memory.tenancy.tables import Link, TenantModel


class Agent(TenantModel):
    name = ScrubbedTextField()
    instructions = ScrubbedTextField()
    # Empty for the instance's default.
    model = ScrubbedTextField(default="")
    # A provider's name. Empty for the default one.
    provider = models.TextField(default="", db_default="")
    # Added to its requests, over the provider's: see `memory.providers.options`.
    options = ScrubbedJsonField(default=dict, db_default={})
    graph = models.BooleanField(default=False)
    memory = models.BooleanField(default=False)
    sessions = models.BooleanField(default=False)
    tools = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "name"], name="one_agent_per_name")]


class Run(TenantModel):
    """The record of one answer, or of the attempt at one: see `records`."""

    class Status(models.TextChoices):
        RUNNING = "running"
        COMPLETED = "completed"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Via(models.TextChoices):
        RUNS = "runs"
        CHAT = "chat_completions"
        RESPONSES = "responses"
        PLAYGROUND = "playground"

    # Empty while nothing is stored about the person. The run then holds no text.
    subject = Link(Subject, null=True)
    session = Link(Session, null=True, keep=True)
    agent_name = models.TextField()
    via = models.TextField(choices=Via)
    streamed = models.BooleanField(default=False)
    status = models.TextField(choices=Status, default=Status.RUNNING)
    error_code = models.TextField(default="")
    error = models.TextField(default="")
    provider = models.TextField(default="")
    model = models.TextField(default="")
    prompt = ScrubbedTextField(default="")
    context = ScrubbedTextField(default="")
    output = ScrubbedTextField(default="")
    # {"calls": [{name, arguments, result}]}
    tools = ScrubbedJsonField(default=dict)
    # The messages and memories that the text may quote, and whether it may quote the shared scope.
    sources = ArrayField(models.UUIDField(), default=list)
    quotes_shared = models.BooleanField(default=True)
    # The facts that it may quote, with what they rested on. Null in rows of the first release, which did not note them.
    grounds = ArrayField(models.UUIDField(), null=True)
    # What was recalled and why: see `context.reasons.Recalled`. It has no text, so it stays when that is removed.
    # Null if the run never recorded its text, or an earlier release did.
    recalled = models.JSONField(null=True)
    # What was deleted while its text could not be removed: because it was not written yet, or is under a legal hold.
    withdrawn = ArrayField(models.UUIDField(), default=list)
    text_removed_at = models.DateTimeField(null=True)
    # Keyed hashes by which a conversation that is sent again is known: see `integrations.chat.new_turns`.
    marks = ArrayField(models.TextField(), default=list)
    # What a response is continued from: see `integrations.responses.keeping`. The first is ids, the second is text.
    thread = models.JSONField(null=True)
    turns = ScrubbedJsonField(null=True)
    warnings = ArrayField(models.TextField(), default=list)
    model_calls = models.IntegerField(default=0)
    tool_calls = models.IntegerField(default=0)
    prompt_tokens = models.BigIntegerField(default=0)
    completion_tokens = models.BigIntegerField(default=0)
    # What the provider's total holds beyond those two.
    other_tokens = models.BigIntegerField(default=0, db_default=0)
    # Milliseconds, by name.
    timings = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            KeptUnderHold(name="hold_run", owner=SUBJECT, overwritten=changing("text_removed_at")),
            RemindsWorkers(name="remind_of_run", workers="housekeeping"),
        ]
        indexes = [
            models.Index(fields=["tenant"], condition=~models.Q(withdrawn=[]), name="run_awaiting_removal"),
            models.Index(fields=["tenant", "created_at"], name="run_by_age"),
            models.Index(fields=["tenant", "subject", "created_at"], name="run_by_subject"),
            models.Index(fields=["tenant", "expires_at"], name="run_by_expiry"),
            models.Index(fields=["tenant"], condition=models.Q(quotes_shared=True), name="run_quoting_shared"),
            models.Index(fields=["tenant"], condition=models.Q(status="running"), name="run_under_way"),
        ]
