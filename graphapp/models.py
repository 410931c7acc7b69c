"""The graph. Assertions are the record; a node's name and counts, and every edge, are derived from them."""

from datetime import datetime
from typing import Self, cast
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from pgvector.django import HalfVectorField

from graphapp.extraction.drafts import NAMED
from graphapp.extraction.relations import find_relation
from graphapp.extraction.vocabulary import Vocabulary, built_in
from memory.models import Memory, Message, Subject, Tenant
from memory.privacy.fields import ScrubbedJsonField
from memory.tenancy.constraints import AUTHOR, KeptUnderHold, RemindsWorkers
from memory.tenancy.tables import Link, TenantModel

LOCAL, LLM = "local", "llm"
# The `extractor` of assertions that someone made on purpose. They have no source, and can overrule a pinned fact.
API, OPERATOR, IMPORT = "api", "operator", "import"
DELIBERATE = (API, OPERATOR, IMPORT)
DELIBERATE_CONFIDENCE = 0.95


class GraphSettings(TenantModel):
    """At most one row for each tenant. Without one, the defaults hold."""

    llm_extraction = models.BooleanField(default=False)
    # Empty for the instance's default.
    llm_model = models.TextField(default="")
    # Scrubbed by `change_graph_settings`.
    llm_instructions = models.TextField(default="")
    node_types = ArrayField(models.TextField(), default=list)
    # Each is an `EdgeType.as_setting()`.
    edge_types = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant"], name="one_graph_settings")]

    @classmethod
    def load(cls) -> Self:
        return cls.objects.first() or cls()

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.with_own(self.node_types, self.edge_types)

    def vocabulary_for(self, extractor: str, tenant: Tenant) -> Vocabulary:
        """What this extractor may give. Only an LLM is told what the tenant's own types mean."""
        own = (self.node_types, self.edge_types) if extractor == LLM else ((), ())
        return Vocabulary.with_own(*own, life=tenant.infer_memories)


class Node(TenantModel):
    subject = Link(Subject)
    type = models.TextField()
    # Types that extractors gave it before an operator corrected them. They still lead here.
    former_types = ArrayField(models.TextField(), default=list)
    # Whose "I" this is: the subject's in their own graph, a contributor's in the shared one.
    person = Link(Subject, null=True)
    name = models.TextField()
    aliases = ArrayField(models.TextField(), default=list)
    # The aliases in three forms: to identify the node, to find what it may be merged with, and to match a query.
    keys = ArrayField(models.TextField(), default=list)
    loose_keys = ArrayField(models.TextField(), default=list)
    terms = ArrayField(models.TextField(), default=list)
    properties = ScrubbedJsonField(default=dict)
    confidence = models.FloatField(default=0)
    mentions = models.IntegerField(default=0)
    # The model that its name was last embedded with.
    embedded_with = models.TextField(default="")
    # When an operator deleted it. Nothing that was stored before then can bring it back.
    rejected_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField(default=timezone.now)
    # When maintenance should next look at it. Empty if there is nothing to do.
    review_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "subject", "person"], condition=models.Q(person__isnull=False), name="one_own_node"
            ),
            RemindsWorkers(name="remind_of_node", workers="maintain"),
        ]
        indexes = [
            models.Index(
                fields=["tenant", "review_at", "subject"], condition=models.Q(review_at__isnull=False), name="node_due"
            ),
            models.Index(fields=["tenant", "embedded_with", "subject"], name="node_by_model"),
        ]

    @property
    def is_user(self) -> bool:
        return self.person_id == self.subject_id


class NodeVector(TenantModel):
    subject = Link(Subject)
    node = Link(Node)
    model = models.TextField()
    vector = HalfVectorField()


class Assertion(TenantModel):
    """Someone said, at a time, that a fact holds or has ended or, with the type NAMED, what a node is called.

    The API and the exports have two public names for it: `evidence` and `statements`.
    """

    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    from_node = Link(Node)
    type = models.TextField()
    # Empty for a name, and for an ending that names no target ("I quit my job").
    to_node = Link(Node, null=True)
    holds = models.BooleanField(default=True)
    # The two names as they were spelled. Empty for "I".
    from_name = models.TextField(default="")
    to_name = models.TextField(default="")
    # Such as "wife" for RELATED_TO. Like the names, it comes from scrubbed text.
    detail = models.TextField(default="")
    confidence = models.FloatField()
    pinned = models.BooleanField(default=False)
    # It only repeats what others state, as a pin does. Empty if that was not recorded: see `derive.restatements`.
    restates = models.BooleanField(null=True)
    extractor = models.TextField()
    speaker = models.TextField(default="")
    # The quote is the source's text from `start` to `end`. It is not copied here, so it goes when the source expires.
    message = Link(Message, null=True, keep=True)
    memory = Link(Memory, null=True, keep=True)
    start = models.IntegerField(default=0)
    end = models.IntegerField(default=0)
    # These three put assertions in the order in which they were said.
    said_at = models.DateTimeField()
    sequence = models.BigIntegerField(default=0)
    position = models.IntegerField(default=0)
    # When the fact began or ended, if the source says that this was earlier.
    happened_at = models.DateTimeField(null=True)
    # Set when an operator says that it is wrong. The row stays, so that extracting again cannot bring it back.
    rejected_at = models.DateTimeField(null=True)
    # The contributor whose correction rejected it. It stands again if they are erased.
    rejected_by = Link(Subject, null=True, keep=True)
    # Whether the edges take it into account yet. This is how Extract hands over to Relate.
    related = models.BooleanField(default=False)

    class Meta:
        constraints = [
            KeptUnderHold(
                name="hold_assertion",
                owner=AUTHOR,
                overwritten="OLD.pinned > NEW.pinned OR (OLD.rejected_at IS NULL AND NEW.rejected_at IS NOT NULL)",
                # A name goes with its node, which goes when no fact is about it.
                deleted=f"OLD.type <> '{NAMED}' OR pg_trigger_depth() = 0",
            )
        ]
        indexes = [
            models.Index(fields=["tenant", "from_node", "type", "to_node"], name="assertion_by_fact"),
            models.Index(fields=["tenant", "subject"], condition=models.Q(related=False), name="assertion_unrelated"),
        ]

    @property
    def source_id(self) -> UUID | None:
        return self.message_id or self.memory_id

    @property
    def is_rename(self) -> bool:
        """Whether it is a name that chat cannot change. A graph's export has no extractors, so it pins these."""
        return self.type == NAMED and (self.pinned or self.extractor == OPERATOR)


class Edge(TenantModel):
    subject = Link(Subject)
    from_node = Link(Node)
    type = models.TextField()
    to_node = Link(Node)
    detail = models.TextField(default="")
    properties = ScrubbedJsonField(default=dict)
    # What the assertions alone give. `confidence` is this after maintenance has boosted and decayed it.
    support = models.FloatField()
    confidence = models.FloatField()
    mentions = models.IntegerField()
    pinned = models.BooleanField(default=False)
    # [from, to, whether it counted as a mention] for each pin that was taken out. No assertion records these.
    former_pins = models.JSONField(default=list, db_default=[])
    # The latest time that it held. A fact that ended and came back has its earlier [from, to] pairs in `earlier`.
    valid_from = models.DateTimeField()
    valid_to = models.DateTimeField(null=True)
    earlier = models.JSONField(default=list)
    # The assertion that gave it its `valid_to`. Empty for an edge that was last derived before this was recorded.
    ended_by = models.UUIDField(null=True)
    last_said_at = models.DateTimeField()
    review_at = models.DateTimeField(null=True)

    @property
    def relation(self) -> str:
        """Its type in words: "lives in"."""
        return find_relation(self.type).words

    @property
    def details(self) -> dict[str, str]:
        """Its detail as a property: {"relation": "wife"}."""
        return {built_in(self.type).detail: self.detail} if self.detail else {}

    @property
    def earlier_periods(self) -> list[tuple[datetime, datetime]]:
        return [(datetime.fromisoformat(start), datetime.fromisoformat(end)) for start, end in self.earlier]

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "from_node", "type", "to_node"], name="one_edge_per_fact"),
            RemindsWorkers(name="remind_of_edge", workers="maintain"),
        ]
        indexes = [
            models.Index(
                fields=["tenant", "review_at", "subject"], condition=models.Q(review_at__isnull=False), name="edge_due"
            )
        ]


class Annotation(TenantModel):
    """Someone gave a node or an edge a property. Their `properties` are derived: see `graphapp.derive.properties`."""

    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    node = Link(Node, null=True)
    edge = Link(Edge, null=True)
    # Both come from scrubbed properties.
    name = models.TextField()
    value = models.JSONField(null=True)
    # Of those with one name, the highest counts.
    position = models.IntegerField()

    class Meta:
        constraints = [KeptUnderHold(name="hold_annotation", owner=AUTHOR)]

    @property
    def about(self) -> Node | Edge:
        return cast(Node | Edge, self.node or self.edge)
