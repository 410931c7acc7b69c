"""The optional keyword arguments of calls. They are the API's own fields, and one that is left out has its default."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, Literal, NotRequired, TypedDict

from shirube_client.types import Category, MemoryType, Role, Scope

# A naive datetime is local time, as everywhere in Python.
Time = datetime | str


class NewMessage(TypedDict):
    role: Role
    content: str
    name: NotRequired[str]
    created_at: NotRequired[Time]
    metadata: NotRequired[Mapping[str, Any]]


class Owner(TypedDict, total=False):
    """`user_id` is required, unless `scope` is "shared"."""

    user_id: str
    scope: Scope


class Write(Owner, total=False):
    agent_id: str
    wait: bool
    imported: bool


class MemoryFields(Write, total=False):
    type: MemoryType
    metadata: Mapping[str, Any]
    created_at: Time
    expires_at: Time | None
    category: Category
    pinned: bool
    event_date: date | str | None
    replaces: str | list[str]


class MemoryChanges(MemoryFields, total=False):
    content: str


class DocumentFields(Owner, total=False):
    metadata: Mapping[str, Any]
    wait: bool
    imported: bool


class Conditions(TypedDict, total=False):
    category: Category
    agent_id: str
    since: Time
    until: Time
    metadata: Mapping[str, Any]


class Filters(Owner, Conditions, total=False):
    pass


class DeletionFilters(Conditions, total=False):
    type: MemoryType


class RecallOptions(Owner, total=False):
    """`now` is when the question is asked, and `timezone` an IANA name."""

    now: Time
    timezone: str
    agent_id: str
    metadata: Mapping[str, Any]
    types: list[MemoryType]
    since: Time
    until: Time


class SearchOptions(RecallOptions, total=False):
    category: Category
    limit: int
    kinds: list[Literal["memory", "message"]]
    min_score: float
    explain: bool


class ContextOptions(RecallOptions, total=False):
    profile: bool
    session_id: str | None
    max_tokens: int
    include: list[Literal["graph", "memories", "messages"]]


class GraphView(Owner, total=False):
    as_of: Time
    limit: int


class NodeChanges(TypedDict, total=False):
    user_id: str
    name: str
    type: str
    properties: Mapping[str, Any]


class GraphSettingChanges(TypedDict, total=False):
    llm_extraction: bool
    llm_model: str
    llm_instructions: str
    node_types: Sequence[str]
    edge_types: Sequence[Mapping[str, Any]]


class EdgeChanges(Owner, total=False):
    type: str
    detail: str
    pinned: bool
    valid_to: Time
    properties: Mapping[str, Any]


class AgentOptions(TypedDict, total=False):
    model: str
    provider: str
    options: dict[str, Any]
    graph: bool
    memory: bool
    sessions: bool
    tools: bool


class AgentChanges(AgentOptions, total=False):
    name: str
    instructions: str


class AuditFilters(TypedDict, total=False):
    user_id: str
    subject: str
    action: str
    type: str
    since: Time
    until: Time


class RequestChanges(TypedDict, total=False):
    law: Literal["gdpr", "lgpd"]
    received_on: date | str


class RequestFields(RequestChanges, total=False):
    user_id: str
    identifier: str
    note: str
