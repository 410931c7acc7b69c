"""Memories as mem0 describes them."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from memory.content.content_json import describe_version, iso
from memory.models import Memory, MemoryVersion
from shirube_site.context.layout import read_said_by
from shirube_site.integrations.mem0.entities import EXTRAS, RESERVED, USERLESS

FIELDS = (
    *("id", "memory", "user_id", "agent_id", "app_id", "run_id", "role", "name", "metadata", "categories"),
    *("created_at", "updated_at", "expiration_date", "score"),
)


def _read_extras(memory: Memory) -> dict[str, Any]:
    """The native API can put anything under this key."""
    extras = memory.metadata.get(EXTRAS)
    return extras if isinstance(extras, dict) else {}


def _own_metadata(version: Memory | MemoryVersion) -> dict[str, Any]:
    return {key: value for key, value in version.metadata.items() if key not in RESERVED}


def describe(memory: Memory) -> dict[str, Any]:
    extras = _read_extras(memory)
    last_moment = memory.expires_at and memory.expires_at - timedelta(microseconds=1)
    return {
        "id": str(memory.id),
        "memory": memory.content,
        "user_id": None if extras.get(USERLESS) else memory.subject.user_id,
        "agent_id": memory.agent_id or None,
        "app_id": extras.get("app_id"),
        "run_id": extras.get("run_id"),
        "role": read_said_by(memory) or "user",
        "name": extras.get("name"),
        "metadata": _own_metadata(memory),
        "categories": [],
        "created_at": iso(memory.created_at),
        "updated_at": iso(memory.updated_at or memory.stored_at),
        "expiration_date": last_moment and last_moment.date().isoformat(),
    }


def keep_fields(described: dict[str, Any], fields: Collection[str] | None) -> dict[str, Any]:
    return described if fields is None else {name: value for name, value in described.items() if name in fields}


def describe_added(memory: Memory) -> dict[str, Any]:
    return describe(memory) | {"event": "ADD", "data": {"memory": memory.content}}


def describe_history(memory: Memory) -> list[dict[str, Any]]:
    """Oldest first. Call it inside the tenant's scope."""
    versions: list[MemoryVersion | Memory] = [*MemoryVersion.objects.filter(memory=memory).order_by("written_at")]
    described, entries, before = describe(memory), [], None
    for version in [*versions, memory]:
        written_at = describe_version(version)["written_at"]
        entries.append(
            {
                "id": str(version.id),
                "memory_id": str(memory.id),
                "event": "ADD" if before is None else "UPDATE",
                "old_memory": before,
                "new_memory": version.content,
                "input": [{"role": described["role"], "content": version.content}] if before is None else [],
                "user_id": described["user_id"],
                "categories": described["categories"],
                "metadata": _own_metadata(version),
                "created_at": written_at,
                "updated_at": written_at,
            }
        )
        before = version.content
    return entries
