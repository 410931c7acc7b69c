"""What an extractor reads and what it reports. Nothing here knows about the database."""

from dataclasses import dataclass
from datetime import date

from memory.lib.categories import Category

NAMED = "NAMED"
"""The type of a self-introduction. It names the speaker's node and never becomes an edge."""


@dataclass(frozen=True)
class Turn:
    role: str
    text: str
    speaker: str = ""


@dataclass(frozen=True)
class Entity:
    """A node type and a bare name, spelled as in the text.

    An `unnamed` one is a Person or an Animal of the speaker's, and `name` is the word for it: "sister", "dog".
    """

    type: str
    name: str
    unnamed: bool = False


SPEAKER = Entity("Person", "")
"""Whoever said the turn."""


@dataclass(frozen=True)
class DraftAssertion:
    """An assertion that is not stored yet, made by the sentence `turns[turn].text[start:end]`.

    With `holds` false the fact has ended or is denied. Only then can `target` be None, which stands for the
    current target of a type that has one at a time ("I quit my job").
    """

    turn: int
    source: Entity
    type: str
    target: Entity | None
    holds: bool = True
    confidence: float = 0.8
    start: int = 0
    end: int = 0
    detail: str = ""
    """Such as "wife" for RELATED_TO, "dog" for HAS_PET, "band" for PREFERS, "age" for HAS_ATTRIBUTE."""
    categories: frozenset[Category] = frozenset()
    """Those that its type does not show. Being Catholic is an attribute, and is also sensitive."""
    happened_on: date | None = None
    """When the fact began or ended, if that was before it was said. `timing` finds it."""

    @property
    def ends(self) -> list[Entity]:
        return [end for end in (self.source, self.target) if end]
