"""Django looks for an app's models here; each is defined beside the code that it serves."""

from memory.content import Endorsement, Inference, Memory, MemoryVersion, Message, Session, Source, Subject
from memory.jobs.models import Heartbeat, Job, StageStats
from memory.privacy.models import AuditEvent, IdempotencyRecord, Identifier, PrivacyRequest, PrivacyStep, Tombstone
from memory.providers.models import Provider, TokenUse
from memory.recall.models import Passage
from memory.tenancy.models import ApiKey, Installation, Member, RateBucket, Tenant

__all__ = [
    "ApiKey",
    "AuditEvent",
    "Endorsement",
    "Heartbeat",
    "IdempotencyRecord",
    "Identifier",
    "Inference",
    "Installation",
    "Job",
    "Member",
    "Memory",
    "MemoryVersion",
    "Message",
    "Passage",
    "PrivacyRequest",
    "PrivacyStep",
    "Provider",
    "RateBucket",
    "Session",
    "Source",
    "StageStats",
    "Subject",
    "Tenant",
    "TokenUse",
    "Tombstone",
]
