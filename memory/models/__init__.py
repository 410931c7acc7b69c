"""The app's tables. `tenancy` and `privacy` define their own, because the others are built on them."""

from memory.models.accounts import ApiKey, Member, RateBucket, SignOnIdentity
from memory.models.compliance import PrivacyRequest, PrivacyStep, Tombstone
from memory.models.content import (
    UNEXPIRED_SQL,
    Document,
    Endorsement,
    IdempotencyRecord,
    Inference,
    Memory,
    MemoryVersion,
    Message,
    Session,
    Source,
    unexpired,
    with_links,
)
from memory.models.jobs import PENDING, Heartbeat, Job, Reminder, Setback, StageStats
from memory.models.large_scope import IndexedVector, LargeScope, Posting
from memory.models.ledger import NotedChange
from memory.models.providers import Provider, Refusal, TokenUse
from memory.models.recall import Passage, Removal
from memory.privacy.models import AuditEvent, AuditGap, AuditSeal, Identifier
from memory.privacy.placeholders import PlaceholderNumber
from memory.tenancy.models import Installation, Subject, Tenant
