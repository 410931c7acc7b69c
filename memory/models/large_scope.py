"""The index that PostgreSQL keeps of a large shared scope: see `memory.recall.large`."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from pgvector.django import HalfVectorField, HnswIndex

from memory.models.recall import Passage
from memory.tenancy.models import Subject
from memory.tenancy.tables import Link, TenantModel

# HNSW filters after its scan, so a scope is searched best in an index of its own. The app's role cannot make one, so
# there are this many ready.
SHARDS = 16
INDEXED_DIMENSIONS = 384


class LargeScope(TenantModel):
    subject = Link(Subject)
    shard = models.SmallIntegerField()
    # Every passage up to this revision of the subject is indexed.
    revision = models.BigIntegerField(default=0)
    last_number = models.IntegerField(default=0)
    # Counts of what is indexed. A trigger lowers them when passages are deleted.
    passages = models.IntegerField(default=0)
    message_passages = models.IntegerField(default=0)
    asides = models.IntegerField(default=0)
    keywords = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "subject"], name="one_large_scope")]


class Posting(TenantModel):
    """Which passages, of one block of numbers, have a keyword, a speaker or a day.

    A GIN index would be ignored under row-level security. A trigger takes a deleted passage's number out, and deletes
    a row that becomes empty.
    """

    scope = Link(LargeScope)
    key = models.BigIntegerField()
    block = models.IntegerField()
    numbers = ArrayField(models.IntegerField())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "scope", "key", "block"], name="one_posting_per_key")]


class IndexedVector(TenantModel):
    """A copy of the vector in one of a passage's slots, padded and folded to the width of the index.

    Adding up its parts keeps cosines about as they were, and it only finds candidates.
    They are scored by their whole vectors.
    """

    passage = Link(Passage)
    number = models.IntegerField()
    shard = models.SmallIntegerField()
    model = models.TextField()
    vector = HalfVectorField(dimensions=INDEXED_DIMENSIONS)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "passage", "model"], name="one_vector_per_model")]
        indexes = [
            HnswIndex(
                fields=["vector"],
                opclasses=["halfvec_ip_ops"],
                condition=models.Q(shard=shard),
                name=f"nearest_in_shard_{shard}",
            )
            for shard in range(SHARDS)
        ]
