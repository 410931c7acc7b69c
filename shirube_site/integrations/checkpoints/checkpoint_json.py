"""Checkpoints as the API and an export show them."""

from typing import Any

from memory.content.content_json import iso
from shirube_site.integrations.checkpoints.models import Checkpoint, PendingWrite, ThreadRow


def describe_place(row: ThreadRow) -> dict[str, Any]:
    return {
        "thread_id": row.thread_id,
        "checkpoint_ns": row.namespace,
        "checkpoint_id": row.checkpoint_id,
        "created_at": iso(row.created_at),
        "expires_at": iso(row.expires_at),
    }


def describe_checkpoint(row: Checkpoint) -> dict[str, Any]:
    checkpoint = {"id": row.checkpoint_id, **row.header, "channel_values": row.channel_values}
    return describe_place(row) | {"parent_id": row.parent_id, "checkpoint": checkpoint, "metadata": row.metadata}


def describe_write(row: PendingWrite) -> dict[str, Any]:
    ((channel, value),) = row.entry.items()
    return {"task_id": row.task_id, "task_path": row.task_path, "index": row.index, "channel": channel, "value": value}
