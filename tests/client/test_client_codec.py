import json
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple
from uuid import uuid4

import pytest
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, RemoveMessage, ToolMessage
from langgraph.types import Command, Interrupt, Overwrite, Send
from pydantic import BaseModel, Field
from shirube_client.langgraph.codec import Codec


class Level(IntEnum):
    HIGH = 2


class Point(NamedTuple):
    x: int


@dataclass(frozen=True)
class Ticket:
    level: Level
    notes: list = field(default_factory=list)


class Contact(BaseModel):
    mail: str = Field(pattern="@", alias="e-mail")
    tickets: list[Ticket] = []


CODEC = Codec([Level, Point, Ticket, Contact])


def test_a_state_comes_back_equal():
    values = [
        *(HumanMessage([{"type": "text", "text": "Hi"}], id="1", extra="x"), AIMessageChunk("a"), RemoveMessage("1")),
        AIMessage("", tool_calls=[{"name": "f", "args": {"a": (1,)}, "id": "c"}]),
        *(ToolMessage("ok", tool_call_id="c", artifact={1: 2}), Document("text", metadata={"page": 1})),
        Command(update={"a": 1}, goto=[Send("node", {"b": {1}}, timeout=3)]),
        *(Interrupt("Sure?", id="i"), Overwrite([1])),
        *(datetime.now(UTC), date(2026, 1, 2), time(3, 4), timedelta(1, 2, 3), Decimal("1.10"), uuid4(), float("inf")),
        *(frozenset({(1, 2)}), deque([1], 5), {"$type": "Send", (1, 2): 3, "a": None}),
        *(Point(1), Level.HIGH, Contact(**{"e-mail": "a@b"}, tickets=[Ticket(Level.HIGH, [1])])),
    ]
    back = CODEC.decode(json.loads(json.dumps(CODEC.encode(values), allow_nan=False)))
    assert back == values
    assert list(map(type, back)) == list(map(type, values))


def test_a_placeholder_breaks_no_type():
    assert CODEC.decode({"$type": "Contact", "mail": "<EMAIL_ADDRESS>"}).mail == "<EMAIL_ADDRESS>"
    assert CODEC.decode({"$type": "date", "value": "<DATE_OF_BIRTH>"}) == "<DATE_OF_BIRTH>"


def test_only_known_types_are_written_or_built():
    for name in ("Ticket", "os.system", "eval"):
        with pytest.raises(TypeError, match=f"holds a {name}"):
            Codec().decode({"$type": name, "value": "1"})
    constructor = {"lc": 1, "type": "constructor", "id": ["pathlib", "Path"], "kwargs": {}}
    assert Codec().decode(constructor) == constructor
    with pytest.raises(TypeError, match=r"types=\[Point\]"):
        Codec().encode({"a": [Point(1)]})
    with pytest.raises(TypeError, match="bytes"):
        Codec().encode(b"raw")
    with pytest.raises(TypeError, match="no pydantic model"):
        Codec([object])
