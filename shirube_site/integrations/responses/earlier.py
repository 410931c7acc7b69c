"""Reading what is left of a subject's earlier responses. `keeping` says what that is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import Q, QuerySet

from memory.lib.errors import ShirubeError
from memory.models import Message, unexpired
from memory.providers.answers import Json
from shirube_site.agents.active_run import ActiveRun
from shirube_site.agents.models import Run
from shirube_site.integrations.responses.input_items import join_pieces, list_call_ids
from shirube_site.integrations.responses.keeping import Kept, outline_reply, unpack
from shirube_site.integrations.responses.output_items import (
    ID,
    drop_providers_own,
    open_providers_own,
    read_providers_own,
)

# How many responses a conversation reaches back.
MAX_CHAIN = 200
# How many of the latest responses are searched for the reasoning of a call.
MAX_ROUNDS = 20
INCOMPLETE = "history_incomplete"


class NotKept(ShirubeError):
    """The same for another person's response as for a missing one."""

    status = 404

    def __init__(self, field: str, noun: str, code: str) -> None:
        problem = f"This user has no such {noun}. It may have been deleted, have expired, or not have been stored."
        super().__init__(f"{field}: {problem}", code=code, fields={field: [problem]})


class Earlier:
    """Use it in the tenant's scope."""

    def __init__(self, active: ActiveRun) -> None:
        self._active = active
        self._runs: dict[str, Run] = {}
        self._messages: dict[str, Message] = {}

    def replay(self, previous_id: str) -> tuple[list[str], list[Json], str | None]:
        """The ids of the responses up to this one, their turns, and their session."""
        run_id = read_run_id(previous_id) if previous_id.startswith("resp_") else None
        self._load([run_id] if run_id else [])
        if run_id and (previous := self._runs.get(run_id)) and previous.thread:
            if len(chain := [*previous.thread["earlier"], run_id]) > MAX_CHAIN:
                self._active.warn(INCOMPLETE)
            chain = chain[-MAX_CHAIN:]
            self._load(chain[:-1])
            self._load([each for run in self._runs.values() if run.thread for each in run.thread["rounds"]])
            turns = [turn for each in chain for turn in self._read_turns(each)]
            if previous.turns or any(turn["content"] for turn in turns):
                return chain, turns, previous.session.client_id if previous.session else None
        raise NotKept("previous_response_id", "response", "previous_response_not_found")

    def resolve(self, pieces: Sequence[Json]) -> list[Json]:
        """Each reference, and each item of reasoning, as a piece of an assistant's message."""
        self._load([run_id for piece in pieces if (run_id := read_run_id(piece.get("reference", "")))])

        def read(piece: Json) -> Json:
            if "sealed" in piece:
                return open_providers_own(self._active.run, piece["sealed"])
            return self._read_item(piece["reference"])

        return [piece if "role" in piece else {"role": "assistant"} | read(piece) for piece in pieces]

    def restore_reasoning(self, turns: Sequence[Json], chain: list[str]) -> None:
        """Through all rounds of a turn, the Vercel AI SDK names the response before them, and sends only the calls."""
        if any("tool_calls" in turn for turn in turns):
            self._restore(turns, self._select().filter(thread__earlier=chain).order_by("-created_at")[:MAX_ROUNDS])

    def _restore(self, turns: Sequence[Json], rounds: Iterable[Run]) -> None:
        """Gives each turn with calls the reasoning of the run that made them. `rounds` are newest first."""
        replies = [self._read_kept(run).reply for run in rounds if run.turns]
        for turn in (turn for turn in turns[::-1] if "tool_calls" in turn):
            if reply := next((each for each in replies if list_call_ids(each) == list_call_ids(turn)), None):
                replies.remove(reply)  # Some providers count their calls' ids from the start in every round.
                if not read_providers_own(turn):
                    turn |= join_pieces([turn, {"role": "assistant"} | read_providers_own(reply)])[0]

    def _select(self) -> QuerySet[Run]:
        # A first turn that broke off has no subject and no text, but its caller was given an id for it.
        owned = Q(subject=self._active.run.subject) | Q(subject=None)
        runs = Run.objects.filter(owned, unexpired(), via=Run.Via.RESPONSES).select_related("session")
        return runs.defer("prompt", "context", "tools", "recalled", "sources")

    def _load(self, ids: Sequence[str]) -> None:
        loaded = {str(run.id): run for run in self._select().filter(id__in=ids)}
        threads = [run.thread for run in loaded.values() if run.thread]
        wanted = [each for thread in threads for each in (*thread["said"], thread["answer"]) if each]
        messages = Message.objects.filter(unexpired(), id__in=wanted).only("role", "content")
        self._messages |= {str(message.id): message for message in messages}
        self._runs |= loaded

    def _read_turns(self, run_id: str) -> list[Json]:
        """What is left of a response's input and answer."""
        run = self._runs.get(run_id)
        if run is None or run.thread is None:
            self._active.warn(INCOMPLETE)
            return []
        kept, said = self._read_kept(run), list(filter(None, map(self._read_message, run.thread["said"])))
        if not run.thread["whole"]:
            self._active.warn(INCOMPLETE)
        self._restore(kept.after, filter(None, map(self._runs.get, run.thread["rounds"])))
        reply = {name: value for name, value in kept.reply.items() if name != "refusal"}
        return [*kept.before, *said, *kept.after, reply | {"content": self._read_answer(run) or None}]

    def _read_item(self, item_id: str) -> Json:
        named, run = ID.fullmatch(item_id), self._runs.get(read_run_id(item_id) or "")
        if not named or named["kind"] == "resp" or not run or (run.status == Run.Status.COMPLETED and not run.thread):
            raise NotKept("input", "item", "item_not_found")
        if named["kind"] == "msg":
            return {"content": text} if (text := self._read_answer(run)) else {}
        reply = self._read_kept(run).reply
        if named["kind"] == "rs":
            return read_providers_own(reply)
        calls = reply.get("tool_calls", [])[int(named["call"] or 0) :][:1]
        return {"tool_calls": calls} if calls else {}

    def _read_kept(self, run: Run) -> Kept:
        # Under a legal hold, a run keeps text that would otherwise have been removed. It is not for use.
        if not run.turns or run.withdrawn:
            self._active.warn(INCOMPLETE)
            return Kept([], [], outline_reply(self._active.actor.tenant, run.thread))
        kept = unpack(self._active.actor.tenant, run.turns)
        return (
            kept if run.provider == self._active.run.provider else replace(kept, reply=drop_providers_own(kept.reply))
        )

    def _read_answer(self, run: Run) -> str:
        """No message holds an answer that broke off, that repeats another, or that only lists what was recalled."""
        if run.thread and run.thread["answer"]:
            return self._read_message(run.thread["answer"]).get("content", "")
        return "" if run.withdrawn else run.output

    def _read_message(self, message_id: str) -> Json:
        if message := self._messages.get(message_id):
            self._active.sources.add(message.id)
            return {"role": message.role, "content": message.content}
        self._active.warn(INCOMPLETE)
        return {}


def read_run_id(named: str) -> str | None:
    return str(UUID(found["run"])) if (found := ID.fullmatch(named)) else None
