"""What the comparison asks of each system, and Shirube's way of doing it."""

from typing import Protocol

from benchmarks.locomo import Conversation, store_conversation
from benchmarks.speed.processes import Program
from benchmarks.speed.server import Server, time_write

LIMIT = 10


class System(Protocol):
    name: str
    program: Program

    def prepare(self, user_id: str) -> None:
        """Whatever a new subject needs first. It is not timed."""

    def load(self, conversation: Conversation) -> None:
        """One call for each session. Returns once all of it is searchable."""

    def search(self, user_id: str, query: str) -> tuple[float, list[str]]:
        """The seconds that it took, and the ids of the best turns."""

    def write(self, user_id: str, text: str) -> float:
        """The seconds until it was acknowledged."""

    def finish_writes(self, user_id: str) -> None:
        """Wait for the background work, which would otherwise slow whoever is timed next."""


def format_turn(turn: dict[str, str]) -> str:
    """For the systems that have no field for the speaker."""
    return f"{turn['name']}: {turn['content']}"


class Shirube:
    def __init__(self, name: str, server: Server) -> None:
        self.name = name
        self.program = server.program
        self._client = server.open_client()
        self._connection = server.connect()
        self._turn_ids: dict[str, str] = {}

    def prepare(self, user_id: str) -> None:
        """The first write creates a subject. The last load's maintenance must not run into this one."""
        self._client.flush()

    def load(self, conversation: Conversation) -> None:
        self._turn_ids |= store_conversation(self._client, conversation, wait=True)

    def search(self, user_id: str, query: str) -> tuple[float, list[str]]:
        reply = self._connection.post("/search", {"user_id": user_id, "query": query, "limit": LIMIT})
        # An inferred memory stands for the last turn that it quotes. The release has none.
        ids = ([hit["id"], *hit.get("sources", [])][-1] for hit in reply.json()["results"])
        return reply.seconds, [self._turn_ids.get(source_id, "") for source_id in ids]

    def write(self, user_id: str, text: str) -> float:
        return time_write(self._connection, user_id, text)

    def finish_writes(self, user_id: str) -> None:
        self._client.flush()
