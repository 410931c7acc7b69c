"""A checkpointer that keeps one subject's threads in Shirube."""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    get_checkpoint_id,
    get_serializable_checkpoint_metadata,
)

from shirube_client import calls
from shirube_client.calls import Call
from shirube_client.langgraph.bridge import AnyClient, run, run_async
from shirube_client.langgraph.codec import Codec

PATH = "/checkpoints"
PAGE_SIZE = 20
# When a run read its thread, by the server's clock. The server refuses the saves of a run that began before its subject
# was erased. LangGraph saves with the config that it read with, so this is kept there, where no other read changes it.
READ_AT = "__shirube_read_at"

_HEADER = ("v", "id", "ts", "channel_versions", "versions_seen", "updated_channels")


def _point_at(place: dict[str, Any], checkpoint_id: str) -> RunnableConfig:
    thread = {"thread_id": place["thread_id"], "checkpoint_ns": place["checkpoint_ns"]}
    return {"configurable": thread | {"checkpoint_id": checkpoint_id}}


class ShirubeSaver(BaseCheckpointSaver[int]):
    """The server scrubs what is saved, so a resumed thread holds placeholders such as <EMAIL_ADDRESS>.

    It holds no connection of its own, so make one for each subject as needed. `types` are the app's own classes that
    the state may hold.
    """

    def __init__(self, client: AnyClient, *, user_id: str, types: Iterable[type] = ()) -> None:
        super().__init__()
        self.client = client
        self.user_id = user_id
        self._codec = Codec(types)
        # When each thread was last read, for the saves whose config has no READ_AT.
        self._read_at: dict[str, str] = {}

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        call = self._ask_for_one(config)
        return self._take_one(config, call, self._send(call))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        call = self._ask_for_one(config)
        return self._take_one(config, call, await self._send_async(call))

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return _point_at(self._send(self._describe_checkpoint(config, checkpoint, metadata)), checkpoint["id"])

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        saved = await self._send_async(self._describe_checkpoint(config, checkpoint, metadata))
        return _point_at(saved, checkpoint["id"])

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        if writes:
            self._send(self._describe_writes(config, writes, task_id, task_path))

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        if writes:
            await self._send_async(self._describe_writes(config, writes, task_id, task_path))

    def delete_thread(self, thread_id: str) -> None:
        self._send(calls.delete(PATH, user_id=self.user_id, thread_id=str(thread_id)))

    async def adelete_thread(self, thread_id: str) -> None:
        await self._send_async(calls.delete(PATH, user_id=self.user_id, thread_id=str(thread_id)))

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        call = self._ask_for_many(config, filter, before, limit)
        while call:
            page = self._send(call)
            yield from map(self._read_tuple, page["results"])
            call, limit = _turn_page(call, page, limit)

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        call = self._ask_for_many(config, filter, before, limit)
        while call:
            page = await self._send_async(call)
            for row in page["results"]:
                yield self._read_tuple(row)
            call, limit = _turn_page(call, page, limit)

    def _send(self, call: Call[Any]) -> Any:
        return run(self.client, lambda client: client._transport.send(call))

    async def _send_async(self, call: Call[Any]) -> Any:
        return await run_async(self.client, lambda client: client._transport.send(call))

    def _locate(self, config: RunnableConfig) -> dict[str, Any]:
        thread_id, namespace = config["configurable"]["thread_id"], config["configurable"].get("checkpoint_ns")
        return {"user_id": self.user_id, "thread_id": str(thread_id), "checkpoint_ns": namespace or ""}

    def _ask_for_one(self, config: RunnableConfig) -> Call[Any]:
        return calls.get(PATH, **self._locate(config), checkpoint_id=get_checkpoint_id(config) or None, limit=1)

    def _take_one(self, config: RunnableConfig, call: Call[Any], page: dict[str, Any]) -> CheckpointTuple | None:
        # A subgraph reads in the middle of a run, which must not make that run look new.
        if not call.query["checkpoint_ns"]:
            config["configurable"][READ_AT] = self._read_at[call.query["thread_id"]] = page["read_at"]
        return self._read_tuple(page["results"][0]) if page["results"] else None

    def _ask_for_many(
        self,
        config: RunnableConfig | None,
        metadata: dict[str, Any] | None,
        before: RunnableConfig | None,
        limit: int | None,
    ) -> Call[Any] | None:
        given = (config or {}).get("configurable", {})
        call = calls.get(
            PATH,
            user_id=self.user_id,
            **{name: given.get(name) for name in ("thread_id", "checkpoint_ns", "checkpoint_id")},
            before=get_checkpoint_id(before) if before else None,
            metadata=self._codec.encode(metadata) if metadata else None,
        )
        return _limit_page(call, limit)

    def _describe_checkpoint(
        self, config: RunnableConfig, checkpoint: Checkpoint, metadata: CheckpointMetadata
    ) -> Call[Any]:
        header = {name: value for name, value in checkpoint.items() if name in _HEADER}
        values = {channel: self._codec.encode(value) for channel, value in checkpoint["channel_values"].items()}
        return self._describe_save(
            PATH,
            config,
            parent_id=get_checkpoint_id(config) or None,
            checkpoint=header | {"channel_values": values},
            metadata=self._codec.encode(get_serializable_checkpoint_metadata(config, metadata)),
        )

    def _describe_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str
    ) -> Call[Any]:
        entries = [
            {"index": WRITES_IDX_MAP.get(channel, index), "channel": channel, "value": self._codec.encode(value)}
            for index, (channel, value) in enumerate(writes)
        ]
        task = {"checkpoint_id": get_checkpoint_id(config), "task_id": task_id, "task_path": task_path}
        return self._describe_save(f"{PATH}/writes", config, **task, writes=entries)

    def _describe_save(self, path: str, config: RunnableConfig, **body: Any) -> Call[Any]:
        """Its own ids make a save safe to repeat, so it needs no idempotency key."""
        place = self._locate(config)
        read_at = config["configurable"].get(READ_AT, self._read_at.get(place["thread_id"]))
        return calls.post(path, **place, read_at=read_at, **body)

    def _read_tuple(self, row: dict[str, Any]) -> CheckpointTuple:
        decode, checkpoint = self._codec.decode, row["checkpoint"]
        values = {channel: decode(value) for channel, value in checkpoint["channel_values"].items()}
        return CheckpointTuple(
            config=_point_at(row, row["checkpoint_id"]),
            checkpoint=checkpoint | {"channel_values": values},
            metadata=decode(row["metadata"]),
            parent_config=_point_at(row, row["parent_id"]) if row["parent_id"] else None,
            pending_writes=[(write["task_id"], write["channel"], decode(write["value"])) for write in row["writes"]],
        )


def _limit_page(call: Call[Any] | None, left: int | None) -> Call[Any] | None:
    size = PAGE_SIZE if left is None else min(left, PAGE_SIZE)
    return replace(call, query={**call.query, "limit": size}) if call and size > 0 else None


def _turn_page(call: Call[Any], page: dict[str, Any], left: int | None) -> tuple[Call[Any] | None, int | None]:
    left = None if left is None else left - len(page["results"])
    return _limit_page(call.turn_page(page), left), left
