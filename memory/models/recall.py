from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.timezone import now
from pgvector.django import HalfVectorField

from memory.models.content import Memory, Message
from memory.tenancy.models import Subject
from memory.tenancy.tables import Link, TenantModel


class Passage(TenantModel):
    """One searchable piece of a message or memory: all that ranking needs, in a narrow row without the text."""

    subject = Link(Subject)
    message = Link(Message, null=True)
    memory = Link(Memory, null=True)
    # The subject's revision when this row was last written.
    revision = models.BigIntegerField()
    # Copied from the source, so that an index loads without a join. `thread` is the id of a message's session.
    thread = models.UUIDField(null=True)
    said_at = models.DateTimeField()
    sequence = models.BigIntegerField()
    # The fields of memory.recall.pieces.Piece.
    start = models.IntegerField()
    end = models.IntegerField()
    terms = models.BinaryField()
    speaker = models.BigIntegerField()
    traits = models.SmallIntegerField()
    first_day = models.IntegerField()
    last_day = models.IntegerField()
    # Both are empty until the embed worker has been here.
    model = models.TextField(default="")
    vector = HalfVectorField(null=True)
    # A second slot, used only while the tenant changes its model: see memory.recall.vectors.
    next_model = models.TextField(default="")
    next_vector = HalfVectorField(null=True)
    # What a large shared scope's index knows it by: see memory.recall.large.
    number = models.IntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "number"], condition=models.Q(number__isnull=False), name="passage_by_number"
            )
        ]
        indexes = [models.Index(fields=["tenant", "subject", "revision"], name="passage_by_revision")]


class Removal(TenantModel):
    """The passages that one purge of a subject deleted: see `memory.recall.removals`."""

    subject = Link(Subject)
    # The subject's `purged_revision` before it, and after it.
    follows = models.BigIntegerField()
    revision = models.BigIntegerField()
    passage_ids = ArrayField(models.UUIDField())
    created_at = models.DateTimeField(default=now)

    class Meta:
        indexes = [models.Index(fields=["tenant", "subject", "revision"], name="removal_by_revision")]
