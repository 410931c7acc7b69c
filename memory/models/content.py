"""The tables of what people said: sessions, messages, memories and documents."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from memory.lib.categories import Category
from memory.privacy.fields import ScrubbedJsonField, ScrubbedTextField
from memory.tenancy.constraints import AUTHOR, KeptUnderHold, RemindsWorkers, changing
from memory.tenancy.datakey import unseal
from memory.tenancy.models import Subject
from memory.tenancy.tables import Link, TenantModel

# An allergy is also known by its word, because an older memory has no category, and a relative's may be "people".
ALLERGY_WORDS = "all?[eé]rg|ana(ph|f)[yi]l"


class Session(TenantModel):
    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    id_hash = models.TextField()
    sealed_id = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    last_active_at = models.DateTimeField(default=timezone.now)
    # Short-term memory starts here: a session that ended or idled starts again from its next message.
    resumed_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    # Whether it is to be summarised once it has idled: see `graphapp.workers.summaries`.
    summary_due = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["tenant"], condition=models.Q(summary_due=True), name="session_to_summarise")]
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "subject", "id_hash", "contributor"],
                name="one_session_per_client_id",
                nulls_distinct=False,
            ),
            KeptUnderHold(name="hold_session", owner=AUTHOR),
            RemindsWorkers(name="remind_of_session", workers="housekeeping", when="NEW.summary_due"),
        ]

    @cached_property
    def client_id(self) -> str:
        return unseal(self.tenant_id, "session_id", self.sealed_id)


def unexpired(now: datetime | None = None, *, prefix: str = "") -> models.Q:
    """Every read of a message or memory applies this, since the sweep that deletes expired rows runs later."""
    never: dict[str, Any] = {f"{prefix}expires_at__isnull": True}
    return models.Q(**never) | models.Q(**{f"{prefix}expires_at__gt": now or timezone.now()})


UNEXPIRED_SQL = "(expires_at IS NULL OR expires_at > %(now)s)"


class Source(TenantModel):
    """Text that can be recalled and that facts can rest on."""

    subject = Link(Subject)
    # Who wrote it to the shared scope. Empty in a subject's own scope, and where the app gave no user_id.
    contributor = Link(Subject, null=True)
    content = ScrubbedTextField()
    agent_id = ScrubbedTextField(default="")
    metadata = ScrubbedJsonField(default=dict)
    # When it was said, which the client may set; `sequence` orders what was said at the same instant.
    created_at = models.DateTimeField()
    sequence = models.BigIntegerField()
    stored_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    feeds_graph = models.BooleanField(default=True)

    class Meta:
        abstract = True

    @property
    def said_at(self) -> datetime:
        """The time that orders its facts. Never after it was stored, or nothing said today could replace them."""
        return min(self.created_at, self.stored_at)

    @property
    def dated_at(self) -> datetime:
        """The time that it is searched and shown by. Unlike `said_at`, it can be in the future."""
        return self.created_at

    @property
    def heading_path(self) -> str:
        """A section's first line. Empty for any other source."""
        return ""


class Message(Source):
    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"
        SYSTEM = "system"
        TOOL = "tool"

    session = Link(Session)
    role = models.CharField(max_length=9, choices=Role)
    name = ScrubbedTextField(default="")
    # Whether it has given its memories, or an LLM has been asked for them: see `memory.content.inference`.
    inferred_from = models.BooleanField(default=False)
    # Whether a summary has covered it. Imported history counts as covered, since its summaries come with it.
    summarised = models.BooleanField(default=False)

    class Meta:
        constraints = [
            KeptUnderHold(name="hold_message", owner=AUTHOR, overwritten=changing("content", "metadata")),
            RemindsWorkers(name="remind_of_message", workers="housekeeping"),
        ]
        indexes = [
            models.Index(fields=["tenant", "session", "created_at", "sequence"], name="message_in_order"),
            models.Index(fields=["tenant", "expires_at"], name="message_by_expiry"),
        ]


class Document(TenantModel):
    """A named text. It is stored as its sections, which are memories."""

    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    name = ScrubbedTextField()
    # Of the name as it was sent, since scrubbing can make two names alike.
    name_hash = models.TextField()
    metadata = ScrubbedJsonField(default=dict)
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "subject", "name_hash"], name="one_document_per_name"),
            KeptUnderHold(name="hold_document", owner=AUTHOR, overwritten=changing("metadata", "contributor_id")),
        ]

    # It costs a query, unless the document came from `list_documents`.
    @cached_property
    def section_count(self) -> int:
        return Memory.objects.filter(document=self).count()


class Memory(Source):
    class Type(models.TextChoices):
        LONG_TERM = "long_term"
        EPISODIC = "episodic"
        SEMANTIC = "semantic"

    class Extractor(models.TextChoices):
        LOCAL = "local"
        LLM = "llm"

    class Basis(models.TextChoices):
        """On whose word a memory was replaced."""

        CALLER = "caller"
        MODEL = "model"
        FACTS = "facts"

    # A quotation's metadata has the `name` of its message under this key.
    SPEAKER = "speaker"
    # The metadata of a session's summary has this key.
    SUMMARY = "summary"
    # A memory with this key in its metadata has an assistant's or a tool's words, not the person's.
    SAID_BY = "said_by"
    # A section's metadata has the name of its document under this key.
    DOCUMENT = "document"

    type = models.CharField(max_length=9, choices=Type)
    category = models.TextField(default=Category.OTHER.value)
    pinned = models.BooleanField(default=False)
    # The day that the text speaks of.
    event_date = models.DateField(null=True)
    # Keyed hashes of what makes two memories the same one, strictly and loosely: see `memory.content.repeats`.
    fingerprint = models.TextField()
    gist = models.TextField(default="")
    # Only `memory.content.replacement` writes these two.
    replaced_by = Link("self", null=True, keep=True)
    replacement_basis = models.TextField(default="")
    # What inferred it. Empty for a memory that a client stated.
    extractor = models.TextField(default="")
    updated_at = models.DateTimeField(null=True)
    # When it was last reworded, or saved again after something else had replaced it.
    restated_at = models.DateTimeField(null=True)
    access_count = models.BigIntegerField(default=0)
    # Only a document's section has these two. Sections are in the order of their positions.
    document = Link(Document, null=True)
    position = models.IntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "subject", "fingerprint"], name="no_repeated_memory"),
            # Stating what was only inferred is a write, which a hold does not stop. The words stay as they were.
            KeptUnderHold(
                name="hold_memory",
                owner=AUTHOR,
                overwritten=f"{changing('content')} OR (OLD.extractor = NEW.extractor AND "
                f"({changing('type', 'agent_id', 'metadata', 'created_at', 'event_date', 'contributor_id')}))",
            ),
            RemindsWorkers(name="remind_of_memory", workers="housekeeping"),
        ]
        indexes = [
            models.Index(fields=["tenant", "subject", "created_at"], name="memory_by_age"),
            models.Index(fields=["tenant", "expires_at"], name="memory_by_expiry"),
            models.Index(fields=["tenant", "subject", "gist"], name="memory_by_gist"),
            models.Index(fields=["tenant", "subject"], condition=models.Q(pinned=True), name="memory_pinned"),
            models.Index(
                fields=["tenant", "subject"],
                condition=models.Q(pinned=True)
                | models.Q(category__in=["health", "instruction"])
                | models.Q(content__iregex=ALLERGY_WORDS),
                name="memory_standing",
            ),
        ]

    @property
    def said_at(self) -> datetime:
        return self.restated_at or super().said_at

    @property
    def dated_at(self) -> datetime:
        return self.restated_at or self.created_at

    @property
    def is_quote(self) -> bool:
        """Whether it has the very words of its messages. An LLM paraphrases them."""
        return self.extractor == self.Extractor.LOCAL

    @property
    def is_summary(self) -> bool:
        return self.extractor == self.Extractor.LLM and self.SUMMARY in self.metadata

    @property
    def heading_path(self) -> str:
        return self.content.partition("\n")[0] if self.document_id else ""

    @property
    def speaker(self) -> str:
        return str(self.metadata.get(self.SPEAKER, "")) if self.is_quote else ""

    # Each of these two costs a query, unless the memory was read `with_links` or by a search.
    @cached_property
    def source_ids(self) -> list[UUID]:
        return list(_select_sources(self.id)) if self.extractor else []

    @cached_property
    def replaced_ids(self) -> list[UUID]:
        return list(_select_replaced(self.id))


def _select_sources(memory: Any) -> models.QuerySet[Any, UUID]:
    inferences = Inference.objects.filter(memory=memory, message__isnull=False).exclude(memory__extractor="")
    return inferences.order_by("message__sequence").values_list("message", flat=True)


def _select_replaced(memory: Any) -> models.QuerySet[Any, UUID]:
    return Memory.objects.filter(replaced_by=memory).order_by("sequence").values_list("id", flat=True)


def with_links(memories: models.QuerySet[Memory]) -> models.QuerySet[Memory]:
    own = models.OuterRef("id")
    links = {"source_ids": ArraySubquery(_select_sources(own)), "replaced_ids": ArraySubquery(_select_replaced(own))}
    return memories.annotate(**links)


class Endorsement(TenantModel):
    """Someone else saved the same shared memory. It becomes theirs if its first contributor is erased."""

    memory = Link(Memory)
    contributor = Link(Subject, null=True)
    metadata = ScrubbedJsonField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "memory", "contributor"], name="one_endorsement_each", nulls_distinct=False
            ),
            KeptUnderHold(name="hold_endorsement", owner="OLD.contributor_id"),
        ]


class MemoryVersion(TenantModel):
    """What a memory was before an edit. Its text is copied from the memory, so it was scrubbed."""

    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    memory = Link(Memory)
    type = models.CharField(max_length=9, choices=Memory.Type)
    content = models.TextField()
    agent_id = models.TextField()
    metadata = models.JSONField()
    written_at = models.DateTimeField()
    # The rest is for when it becomes the memory again: see `memory.content.versions`. The first release has none.
    category = models.TextField(default=Category.OTHER.value)
    event_date = models.DateField(null=True)
    created_at = models.DateTimeField(null=True)
    restated_at = models.DateTimeField(null=True)
    extractor = models.TextField(default="")

    class Meta:
        constraints = [KeptUnderHold(name="hold_version", owner=AUTHOR)]


class Inference(TenantModel):
    """A memory was inferred from a message. The row outlives the message's expiry, and the memory's deletion."""

    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    message = Link(Message, null=True, keep=True)
    # Deleting the session reaches the memory even after the message has expired.
    session = Link(Session, null=True, keep=True)
    memory = Link(Memory, null=True, keep=True)
    # The same in the rows of messages that gave the memory together, such as a question and its answer.
    bundle = models.UUIDField(null=True)
    # The gist of what was inferred. Rows of the first release have its fingerprint instead.
    fingerprint = models.TextField()
    # When the memory was deleted or reworded. No message that was stored before then can bring it back.
    dismissed_at = models.DateTimeField(null=True)
    # What was inferred, once another contributor has made the memory theirs.
    version = Link(MemoryVersion, null=True, keep=True)

    class Meta:
        constraints = [
            KeptUnderHold(
                name="hold_inference",
                owner=AUTHOR,
                overwritten="OLD.dismissed_at IS NULL AND NEW.dismissed_at IS NOT NULL",
            )
        ]


class IdempotencyRecord(TenantModel):
    key_hash = models.TextField()
    # Emptied when its subject is erased. The key then stays, so that a retry cannot bring them back.
    request_hash = models.TextField()
    subject = Link(Subject, null=True)
    status = models.PositiveSmallIntegerField(default=0)
    # Emptied when text that it may quote is deleted.
    sealed_response = models.TextField(default="")
    quotes_text = models.BooleanField(default=False)
    # The ids of what it quotes. Null in rows of the first release, which may quote all that their subject reads.
    quoted = ArrayField(models.UUIDField(), null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "key_hash"], name="one_response_per_key"),
            RemindsWorkers(name="remind_of_record", workers="housekeeping"),
        ]
        indexes = [models.Index(fields=["tenant", "created_at"], name="idempotency_by_age")]
