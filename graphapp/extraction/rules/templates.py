"""The notation of `wording/*/rules/`.

The template that covers most words wins; among equals, the first, with the files in the order of their names.

A rule has templates under `say`, and under `means` the facts that any of them states. In a template:

    work|works    one of these words; `in+charge` is two words in a row, and `$roles` any word of that list
    the?          an optional part
    *             up to three words of any kind, within the clause
    .             the clause ends here
    {place}       a name or a list of names (`readers.py` has the kinds); `{old:place}` gives it another label
    {place!}      the same, but only what is plainly such a name

A fact reads `subject LIVES_IN place`, and can name the `speaker`. A leading `not` ends it. `*` as its target is
whichever is current, and `~` at either end is the one that the last few turns gave, if they gave only one. `denied`
gives the facts of the negated sentence, where they are not simply the same ones ended.
A rule does not fit before a word under `unless`. `subject` says what stands before the template:

    person, group, thing, any    a subject of that sort (a group is a person or a team); the default is `person`
    known_person, known_thing    the same, but the name itself has to show that it is one
    owner                        "my", "Ana's"
    named                        a person's name, anywhere in the sentence
    a kind of name               such a name alone: "jazz is my favourite"
    none, fronted, anything      nothing, and it is about the speaker. The template opens a clause, comes before
                                 an "I", or stands anywhere

A `whereabouts` rule may say only where someone is standing, so it needs some other sign of a job.
After an `aside`, its subject goes on to the next verb. A tail continues a statement that has one of the relations
under `after`, and can use its labels. A question's `asks` is the answer's kind of name.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from graphapp.extraction.names import fold

GAP = "*"
CLAUSE_END = "."
CURRENT = "*"
NEARBY = "~"


@dataclass(frozen=True)
class Words:
    choices: Mapping[str, list[tuple[str, ...]]]
    """The phrases that fit, by their first word."""
    optional: bool


@dataclass(frozen=True)
class Slot:
    label: str
    kind: str
    strict: bool


Part = Words | Slot | str


@dataclass(frozen=True)
class Fact:
    source: str
    relation: str
    target: str
    holds: bool


@dataclass(frozen=True, eq=False)
class Rule:
    parts: tuple[Part, ...]
    means: tuple[Fact, ...]
    denied: tuple[Fact, ...] | None
    subject: str
    after: frozenset[str]
    asks: str
    unless: frozenset[str]
    aside: bool
    whereabouts: bool


def compile_rules(entries: list[dict[str, Any]], lists: Mapping[str, frozenset[str]]) -> Iterator[Rule]:
    for entry in entries:
        for template in entry["say"]:
            yield Rule(
                parts=tuple(_compile_part(part, lists) for part in template.split()),
                means=tuple(map(_compile_fact, entry["means"])),
                denied=tuple(map(_compile_fact, entry["denied"])) if "denied" in entry else None,
                subject=entry.get("subject", "person"),
                after=frozenset(entry.get("after", ())),
                asks=entry.get("asks", ""),
                unless=frozenset(word for choice in entry.get("unless", ()) for word in _expand(choice, lists)),
                aside="aside" in entry,
                whereabouts="whereabouts" in entry,
            )


def index_rules(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    """Rules by each word that they can start with, so that most words cost one look-up."""
    index = defaultdict(list)
    for rule in rules:
        starts: set[str] = set()
        for part in rule.parts:
            if not isinstance(part, Words):
                raise ValueError(f"A template for {rule.means} must start with a word that is not optional")
            starts.update(part.choices)
            if not part.optional:
                break
        for word in starts:
            index[word].append(rule)
    return dict(index)


def _compile_part(part: str, lists: Mapping[str, frozenset[str]]) -> Part:
    if part in (GAP, CLAUSE_END):
        return part
    if part.startswith("{"):
        label, _, kind = part.strip("{!}").rpartition(":")
        return Slot(label or kind, kind, strict="!" in part)
    choices = defaultdict(list)
    for choice in part.removesuffix("?").split("|"):
        for phrase in _expand(choice, lists):
            words = tuple(phrase.split("+"))
            choices[words[0]].append(words)
    return Words({word: sorted(found, reverse=True) for word, found in choices.items()}, part.endswith("?"))


def _expand(choice: str, lists: Mapping[str, frozenset[str]]) -> Iterable[str]:
    return lists[choice[1:]] if choice.startswith("$") else [fold(choice)]


def _compile_fact(text: str) -> Fact:
    source, relation, target = text.removeprefix("not ").split()
    return Fact(source, relation, target, holds=not text.startswith("not "))
