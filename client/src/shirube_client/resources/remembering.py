"""Messages, memories, documents, sessions and their jobs."""

from collections.abc import Sequence
from typing import Unpack

from shirube_client import calls
from shirube_client.binding import Resource, Via, answer, pages
from shirube_client.calls import Call, segment
from shirube_client.options import (
    DeletionFilters,
    DocumentFields,
    Filters,
    MemoryChanges,
    MemoryFields,
    NewMessage,
    Owner,
    Write,
)
from shirube_client.types import (
    AddedMessages,
    Deleted,
    Document,
    Job,
    Memory,
    MemoryType,
    MemoryVersion,
    Message,
    SavedDocument,
    SavedMemory,
    Session,
    WholeDocument,
)


class Messages(Resource[Via]):
    @answer
    def add(
        self,
        messages: str | Sequence[NewMessage],
        *,
        session_id: str | None = None,
        idempotency_key: str | None = None,
        **options: Unpack[Write],
    ) -> Call[AddedMessages]:
        """Store turns of a conversation. A string is one turn of the user's. `wait` returns once it can be recalled."""
        turns = [{"role": "user", "content": messages}] if isinstance(messages, str) else list(messages)
        return calls.create("/messages", idempotency_key, messages=turns, session_id=session_id, **options)

    @answer
    def delete(self, message_id: str) -> Call[None]:
        """The facts that rested on it alone go too."""
        return calls.delete(f"/messages/{segment(message_id)}")


class Jobs(Resource[Via]):
    @answer
    def get(self, job_id: str) -> Call[Job]:
        return calls.get(f"/jobs/{segment(job_id)}")

    @answer
    def retry(self, job_id: str) -> Call[Job]:
        """Queue a dead job again."""
        return calls.post_once(f"/jobs/{segment(job_id)}/retry")


class Memories(Resource[Via]):
    @answer
    def add(
        self, content: str, *, idempotency_key: str | None = None, **fields: Unpack[MemoryFields]
    ) -> Call[SavedMemory]:
        """Save one statement. A repeat returns the memory that is already there."""
        return calls.create("/memories", idempotency_key, content=content, **fields)

    @answer
    def get(self, memory_id: str) -> Call[Memory]:
        return calls.get(f"/memories/{segment(memory_id)}")

    @answer
    def update(self, memory_id: str, **changes: Unpack[MemoryChanges]) -> Call[SavedMemory]:
        return calls.patch(f"/memories/{segment(memory_id)}", **changes)

    @answer
    def delete(self, memory_id: str) -> Call[None]:
        return calls.delete(f"/memories/{segment(memory_id)}")

    @answer
    def delete_all(self, *, user_id: str, **filters: Unpack[DeletionFilters]) -> Call[Deleted]:
        """Delete one subject's memories, or those that pass the filters. Their messages stay."""
        if unset := [name for name, value in filters.items() if value is None]:
            raise ValueError(f"{unset[0]} is None. Leave it out if you mean to delete whatever it is.")
        return calls.delete("/memories", user_id=user_id, **filters)

    @pages
    def history(self, memory_id: str, *, page_size: int | None = None) -> Call[MemoryVersion]:
        return calls.get(f"/memories/{segment(memory_id)}/history", limit=page_size)

    @pages
    def list(
        self, *, type: MemoryType | None = None, page_size: int | None = None, **filters: Unpack[Filters]
    ) -> Call[Memory]:
        """Newest first."""
        return calls.get("/memories", type=type, limit=page_size, **filters)


class Documents(Resource[Via]):
    @answer
    def add(
        self, name: str, content: str, *, idempotency_key: str | None = None, **fields: Unpack[DocumentFields]
    ) -> Call[SavedDocument]:
        """Store Markdown or plain text. It replaces the scope's document of the same name."""
        return calls.create("/documents", idempotency_key, name=name, content=content, **fields)

    @answer
    def get(self, document_id: str) -> Call[WholeDocument]:
        return calls.get(f"/documents/{segment(document_id)}")

    @answer
    def delete(self, document_id: str) -> Call[None]:
        """The facts that rested on it alone go too."""
        return calls.delete(f"/documents/{segment(document_id)}")

    @pages
    def list(self, *, name: str | None = None, page_size: int | None = None, **owner: Unpack[Owner]) -> Call[Document]:
        """Newest first."""
        return calls.get("/documents", name=name, limit=page_size, **owner)


class Sessions(Resource[Via]):
    @pages
    def list(self, *, page_size: int | None = None, **owner: Unpack[Owner]) -> Call[Session]:
        return calls.get("/sessions", limit=page_size, **owner)

    @pages
    def messages(
        self, session_id: str, *, short_term: bool = False, page_size: int | None = None, **owner: Unpack[Owner]
    ) -> Call[Message]:
        """In the order in which they were said."""
        return calls.get(f"/sessions/{segment(session_id)}/messages", short_term=short_term, limit=page_size, **owner)

    @answer
    def end(self, session_id: str, **owner: Unpack[Owner]) -> Call[Session]:
        """End its short-term memory. Its messages stay."""
        return calls.post(f"/sessions/{segment(session_id)}/end", **owner)

    @answer
    def delete(self, session_id: str, **owner: Unpack[Owner]) -> Call[None]:
        # The server drops one final slash. Without this one, deleting "a/" would delete "a".
        return calls.delete(f"/sessions/{segment(session_id)}/", **owner)
