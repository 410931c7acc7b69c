"""What every format is read into. Nothing that is said about a row may quote it: reports end up in logs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from memory.models import Subject
from memory.tenancy.subjects import find_scope


class Kind(StrEnum):
    """In the order in which they are stored, since later kinds refer to earlier ones."""

    SESSION = "sessions"
    MESSAGE = "messages"
    DOCUMENT = "documents"
    MEMORY = "memories"
    ENDORSEMENT = "endorsements"
    VERSION = "earlier versions"
    NODE = "nodes"
    EDGE = "edges"
    ASSERTION = "graph statements"


class Place(NamedTuple):
    """Where a row stands in its file. A line alone is no help in JSON that is all on one, and a database has none."""

    line: int
    label: str = ""

    def __str__(self) -> str:
        if not self.line:
            return self.label
        return f"line {self.line} ({self.label})" if self.label else f"line {self.line}"


class Problem(NamedTuple):
    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Owner(NamedTuple):
    user_id: str | None
    shared: bool

    def find_author(self) -> Subject | None:
        """Whose audit rows their writes leave. Call it in the tenant's scope."""
        return find_scope(self.user_id, shared=self.user_id is None)


@dataclass(repr=False, slots=True)
class Row:
    kind: Kind
    place: Place
    # Under the API's names: as the file has them at first, and validated after `check_rows`.
    data: dict[str, Any]
    # Tells apart the conversations of a file that gives them no ids.
    conversation: int = 0

    @property
    def owner(self) -> Owner:
        return Owner(self.data["user_id"], self.data["shared"])


@dataclass(frozen=True, repr=False)
class FreeEntity:
    """Of a graph whose types are free text: see `free_graph`."""

    place: Place
    name: str
    kind: str = ""
    observations: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class FreeRelation:
    place: Place
    # The names of its two entities.
    ends: tuple[str, str]
    words: str


@dataclass(repr=False)
class Contents:
    format: str
    encoding: str = ""
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # Rows that hold nothing to import, by the reason.
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    # Without them, as in GraphML, the edges stand for what was said.
    has_statements: bool = True
    entities: list[FreeEntity] = field(default_factory=list)
    relations: list[FreeRelation] = field(default_factory=list)

    def refuse(self, place: Place, cause: str) -> None:
        self.problems.append(Problem(place, cause))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
