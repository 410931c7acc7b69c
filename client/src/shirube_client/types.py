"""The answers of the API. They are plain dicts, so a field that a newer server adds is simply there too.

Ids are strings, and times are strings in ISO 8601.
"""

from typing import Any, Literal, NotRequired, TypedDict

Scope = Literal["user", "shared"]
Role = Literal["user", "assistant", "system", "tool"]
MemoryType = Literal["long_term", "episodic", "semantic"]
Category = Literal[
    "identity",
    "people",
    "health",
    "preference",
    "instruction",
    "work",
    "possession",
    "plan",
    "event",
    "sensitive",
    "other",
]
JobStatus = Literal["queued", "running", "done", "dead"]
RunStatus = Literal["running", "completed", "failed", "cancelled"]


class Job(TypedDict):
    id: str
    status: JobStatus
    stage: str
    tries: int
    error: str | None
    fallback: bool
    fallback_cause: str | None


class AddedMessages(TypedDict):
    job_id: str | None
    status: JobStatus
    session_id: str | None
    message_ids: list[str | None]
    skipped: int


class Source(TypedDict):
    id: str
    content: str
    type: MemoryType
    scope: Scope
    agent_id: str | None
    metadata: dict[str, Any]
    created_at: str
    expires_at: str | None


class Message(Source):
    role: Role
    name: str | None
    session_id: str


class Memory(Source):
    updated_at: str | None
    access_count: int
    inferred: bool
    extractor: str | None
    category: Category
    pinned: bool
    event_date: str | None
    sources: list[str]
    # The latest of `replaces_all`.
    replaces: str | None
    replaces_all: list[str]
    replaced_by: str | None
    document_id: str | None


class SavedMemory(Memory):
    job_id: str | None
    status: JobStatus | None


class Document(TypedDict):
    id: str
    name: str
    scope: Scope
    metadata: dict[str, Any]
    section_count: int
    created_at: str
    updated_at: str


class Section(TypedDict):
    id: str
    content: str


class WholeDocument(Document):
    sections: list[Section]


class SavedDocument(Document):
    added: int
    removed: int
    job_id: str | None
    status: JobStatus | None


class Deleted(TypedDict):
    deleted: int


class MemoryVersion(TypedDict):
    content: str
    type: MemoryType
    agent_id: str | None
    metadata: dict[str, Any]
    written_at: str
    current: bool


class Hit(Source):
    kind: Literal["memory", "message"]
    score: float
    explain: NotRequired[dict[str, Any]]
    sources: list[str]
    category: NotRequired[Category]
    pinned: NotRequired[bool]
    event_date: NotRequired[str | None]
    replaces: NotRequired[str | None]
    replaces_all: NotRequired[list[str]]
    replaced_by: NotRequired[str | None]
    document_id: NotRequired[str | None]
    role: NotRequired[Role]
    name: NotRequired[str | None]
    session_id: NotRequired[str]


class SearchResults(TypedDict):
    results: list[Hit]
    warnings: list[str]


class Session(TypedDict):
    id: str
    session_id: str
    scope: Scope
    active: bool
    created_at: str
    last_active_at: str
    ended_at: str | None


class NodeName(TypedDict):
    id: str
    type: str
    name: str


class Node(NodeName):
    aliases: list[str]
    is_user: bool
    scope: Scope
    properties: dict[str, Any]
    confidence: float
    mentions: int
    # Only where one node is asked for.
    evidence: NotRequired[list[dict[str, Any]]]


class _Relation(TypedDict):
    id: str
    type: str
    scope: Scope
    properties: dict[str, Any]
    confidence: float
    mentions: int
    pinned: bool
    valid_from: str
    valid_to: str | None
    earlier: list[dict[str, str]]


# `from` is a keyword, so these cannot be classes.
_EndIds = TypedDict("_EndIds", {"from": str, "to": str})
_EndNames = TypedDict("_EndNames", {"from": NodeName, "to": NodeName})


class Edge(_Relation, _EndIds):
    # Only where one edge is asked for.
    evidence: NotRequired[list[dict[str, Any]]]


class Fact(_Relation, _EndNames):
    pass


class Graph(TypedDict):
    nodes: list[Node]
    edges: list[Edge]
    truncated: bool


class Flush(TypedDict):
    status: str
    remaining: dict[str, int]
    dead: int


class ContextItem(Hit):
    # True if it came from the standing profile.
    standing: NotRequired[bool]


class Context(TypedDict):
    context: str
    tokens: int
    facts: list[Fact]
    items: list[ContextItem]
    warnings: list[str]


class Agent(TypedDict):
    id: str
    name: str
    instructions: str
    model: str | None
    provider: str | None
    options: dict[str, Any]
    graph: bool
    memory: bool
    sessions: bool
    tools: bool
    created_at: str


class Run(TypedDict):
    id: str
    output: str
    model: str
    context: str
    usage: dict[str, int]
    # Either is None only with `store=False`.
    session_id: str | None
    job_id: str | None
    warnings: list[str]


class ToolCall(TypedDict):
    name: str
    arguments: dict[str, Any] | None
    result: dict[str, Any] | None


class DeltaEvent(TypedDict):
    type: Literal["delta"]
    text: str


class ToolEvent(ToolCall):
    type: Literal["tool"]


class DoneEvent(TypedDict):
    type: Literal["done"]
    run: Run


RunEvent = DeltaEvent | ToolEvent | DoneEvent


class RunSummary(TypedDict):
    id: str
    agent: str
    user_id: str | None
    session_id: str | None
    via: str
    streamed: bool
    status: RunStatus
    error: dict[str, str] | None
    provider: str | None
    model: str
    model_calls: int
    usage: dict[str, int]
    timings: dict[str, int]
    warnings: list[str]
    created_at: str
    expires_at: str | None
    text_removed_at: str | None


class RunRecord(RunSummary):
    prompt: str
    context: str
    output: str
    tool_calls: list[ToolCall]


class Entity(TypedDict):
    type: str
    score: float
    start: int
    end: int


class ScrubbedText(TypedDict):
    text: str
    entities: list[Entity]


class AuditEvent(TypedDict):
    id: str
    timestamp: str
    actor: str
    subject: str | None
    recorded_subject: str | None
    agent_id: str | None
    action: str
    entities_found: list[dict[str, Any]]
    original_hash: str | None
    details: dict[str, Any]


class User(TypedDict):
    id: str
    user_id: str
    created_at: str
    last_active_at: str
    legal_hold_since: str | None


class HeldUser(User):
    reason: str | None


class MergedUser(User):
    moved: dict[str, int]


class Match(TypedDict):
    user_id: str
    match: Literal["registered", "mentioned", "user_id", "merged", "similar"]


class Matches(TypedDict):
    results: list[Match]


class Preview(TypedDict):
    counts: dict[str, int]
    groups: dict[str, int]
    merges_left: int
    legal_hold_since: str | None
    names: list[str]
    mentions: list[dict[str, Any]]
    truncated: bool


class Receipt(TypedDict):
    id: str
    reference: str
    tenant: str
    kind: Literal["erasure", "access"]
    law: Literal["gdpr", "lgpd"]
    status: str
    received_on: str
    due_on: str
    late: bool
    completed_at: str | None
    subject_found: bool
    subjects: int
    erased: dict[str, int]
    groups: dict[str, int]
    remaining: int | None
    matches_left_out: int | None
    merges_left: int | None
    unreviewed: int | None
    touched: dict[str, int] | None
    names_searched: int | None
    mentions_remaining: int | None
    quotes_remaining: int | None
    # Once it is completed.
    format: NotRequired[str]
    version: NotRequired[int]
    signature: NotRequired[str]


class PrivacyRequest(Receipt):
    user_id: str | None
    user_ids: list[str]
    matches: list[Match]
    legal_hold_since: str | None
    overdue: bool
    missed_on: str | None
    error: str | None
    steps: list[dict[str, Any]]
    to_review: list[dict[str, str]]
