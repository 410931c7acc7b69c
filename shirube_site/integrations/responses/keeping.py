"""What a response leaves on its run's record, so that a later request can continue it.

The person's turns and the answer are stored once, as messages, and `Run.thread` has only their ids. `Run.turns` has
what no message holds: system messages, calls, their outputs and the provider's reasoning. That is part of the run's
text, so it is scrubbed, and goes whenever that does. A history that the caller sent is never kept, since a message that
was deleted or erased would come back with it.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile
from operator import getitem
from typing import Any, TypedDict

from memory.content.sessions import said_before
from memory.models import Message, Tenant
from memory.privacy.scrubbing import ScrubbedJson, ScrubError
from memory.privacy.scrubbing.results import seal_json
from memory.providers.answers import Json
from memory.providers.reasoning import is_opaque
from memory.tenancy.datakey import seal, unseal
from shirube_site.agents.active_run import ActiveRun, read_text
from shirube_site.agents.models import Run
from shirube_site.integrations.chat.parsing import scrub_request
from shirube_site.integrations.responses.output_items import drop_providers_own

# Scrubbing takes time, and most callers send their history themselves and never ask for this copy.
MAX_KEPT_CHARS = 200_000
NOT_KEPT = "This was not kept."
IDS = ("id", "tool_call_id")

Path = tuple[str | int, ...]


class Thread(TypedDict):
    # The responses before this one, oldest first.
    earlier: list[str]
    # The runs of the rounds of tools that its input holds, newest first.
    rounds: list[str]
    # The messages that stand for its input, and the one that holds its answer.
    said: list[str]
    answer: str | None
    # The ids and names of its calls, encrypted, so that they can be answered even once the run's text is removed.
    calls: str
    # Whether those and `Run.turns` cover all of its input.
    whole: bool


@dataclass(frozen=True, repr=False)
class Kept:
    """The turns that go before the person's, those that go after, and the answer."""

    before: list[Json]
    after: list[Json]
    reply: Json


def _split(own: Sequence[Json]) -> tuple[list[Json], list[Json], list[Json]]:
    """A request's own turns: the opening, the history up to the person's last turn, and the rounds of tools since."""
    end = max((at + 1 for at, turn in enumerate(own) if turn["role"] == "user"), default=0)
    opening = list(takewhile(lambda turn: turn["role"] in ("system", "tool"), own[:end]))
    return opening, list(own[len(opening) : end]), list(own[end:])


def scrub_turns(active: ActiveRun, own: Sequence[Json], reply: Json) -> tuple[ScrubbedJson, bool]:
    """What `Run.turns` is to hold, and whether that is all of it. It takes time, so call it before taking a lock."""
    tenant, (before, _, after) = active.actor.tenant, _split(own)
    # Reasoning that came back can quote what has since been deleted. The runs that it came from hold it.
    given, last = [*before, *map(drop_providers_own, after)], reply | {"content": None, "refusal": None}
    if len(json.dumps(given, ensure_ascii=False)) <= MAX_KEPT_CHARS:
        with suppress(ScrubError):
            return _pack(tenant, [*given, last], len(before)), True
    outputs = [turn | {"content": NOT_KEPT} for turn in takewhile(lambda turn: turn["role"] == "tool", own)]
    return _pack(tenant, [*outputs, last], len(outputs)), False


def _pack(tenant: Tenant, turns: list[Json], before: int) -> ScrubbedJson:
    """Ids and signatures must come back as they were, so they cannot be scrubbed. They are encrypted instead."""
    scrubbed = scrub_request(tenant, {"messages": turns})["messages"]
    sealed = seal(tenant.id, "turns", json.dumps(list(_take_opaque(scrubbed))))
    return seal_json({"turns": scrubbed, "before": before, "sealed": sealed}, [])


def _take_opaque(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        for name in [name for name in value if name in IDS or is_opaque(value, name)]:
            yield (*path, name), value.pop(name)
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _take_opaque(inner, (*path, step))


def unpack(tenant: Tenant, packed: Json) -> Kept:
    turns = deepcopy(packed["turns"])
    for (*path, name), value in json.loads(unseal(tenant.id, "turns", packed["sealed"])):
        reduce(getitem, path, turns)[name] = value
    return Kept(turns[: packed["before"]], turns[packed["before"] : -1], turns[-1])


def outline_reply(tenant: Tenant, thread: Thread | None) -> Json:
    """What stands for an answer whose text is removed: its calls, without their arguments."""
    named = json.loads(unseal(tenant.id, "calls", thread["calls"])) if thread else []
    calls = [{"id": id, "type": "function", "function": {"name": name, "arguments": "{}"}} for id, name in named]
    return {"role": "assistant"} | ({"tool_calls": calls} if calls else {})


def note_thread(
    active: ActiveRun, own: Sequence[Json], reply: Json, chain: Sequence[str], same: Sequence[Run], *, whole: bool
) -> Thread:
    """Call it after the turns are stored, and before the run is closed. `same` are the runs of the same question."""
    run_id, (_, history, after) = str(active.run.id), _split(own)
    in_session = Message.objects.filter(session=active.run.session_id).defer("content")
    rows = list(in_session.filter(metadata__run_id__in=[run_id, *(str(run.id) for run in same)]).order_by("sequence"))
    # So that deleting the question takes the outputs of its tools along, even in a round that stored no message.
    active.sources.update(row.id for row in rows)
    said = [row for row in rows if row.role == Message.Role.USER] if history else []
    missing = sum(turn["role"] in ("user", "assistant") and bool(read_text(turn)) for turn in history) - len(said)
    if said and missing > 0 and not chain:
        said[:0] = list(in_session.filter(said_before(said[0])).order_by("-created_at", "-sequence")[:missing])[::-1]
    answers = [row for row in rows if row.role == Message.Role.ASSISTANT and row.metadata["run_id"] == run_id]
    is_text = all(turn["role"] in ("user", "assistant") and isinstance(turn["content"], str) for turn in history)
    calls = [[call["id"], call["function"]["name"]] for call in reply.get("tool_calls", [])]
    return Thread(
        earlier=list(chain),
        rounds=[str(run.id) for run in same] if after else [],
        said=[str(row.id) for row in said],
        answer=str(answers[0].id) if answers else None,
        calls=seal(active.run.tenant_id, "calls", json.dumps(calls)),
        whole=whole and is_text and len(said) == len(history),
    )
