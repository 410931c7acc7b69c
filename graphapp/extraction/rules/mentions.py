"""What the stages pass to one another."""

from dataclasses import dataclass
from typing import NamedTuple

from graphapp.extraction.rules.templates import Fact

PERSON, PROJECT, TECHNOLOGY, PREFERENCE = "Person", "Project", "Technology", "Preference"
ORGANIZATION, TEAM, PLACE, ROLE = "Organization", "Team", "Place", "Role"


@dataclass(frozen=True)
class Mention:
    """A name, or a pronoun that stands for one."""

    type: str
    name: str = ""
    pronoun: str = ""
    """The word list that the pronoun is from, such as "speaker"."""
    plain: bool = False
    """Whether it is plainly a name: known, capitalised, or introduced as in "project X"."""
    guessed: bool = False
    """Whether the type is only a guess, which what was said earlier overrides."""


ME = Mention(PERSON, pronoun="speaker")
STRANGER = Mention(PERSON)
"""Someone with no name, such as "my sister": a later "she" must not reach past her."""
SOMETHING = Mention(PROJECT)
"""The same for "it": "the printer is broken"."""
OBJECT = Mention(PREFERENCE)
"""Any other thing with no name, after which "it" is no longer what was liked or used, nor "there" the last place."""


class Phrase(NamedTuple):
    mentions: tuple[Mention, ...]
    end: int


@dataclass
class Statement:
    """Facts whose labels are bound to mentions, and the tokens that they cover."""

    start: int
    end: int
    facts: list[Fact]
    labels: dict[str, tuple[Mention, ...]]
    kinds: dict[str, str]
    """The kind of name that each label was read as."""
    last: tuple[Mention, ...] = ()
    """The names at its end, which a following "which" refers to."""
    asserted: bool = True
    aside: bool = False
    """Whether it only interrupts its subject's own clause: "Ana, who lives in Leeds, uses Go"."""
    whereabouts: bool = False
    """Whether it may say only where someone is standing: "now I'm at Walmart"."""
