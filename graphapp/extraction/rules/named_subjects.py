"""Subjects that are given by name."""

from dataclasses import replace
from typing import NamedTuple

from graphapp.extraction.names import fold
from graphapp.extraction.rules.lexicon import BASIC
from graphapp.extraction.rules.mentions import PERSON, PROJECT, Mention, Statement
from graphapp.extraction.rules.phrases import read_phrase
from graphapp.extraction.rules.readers import READERS
from graphapp.extraction.rules.tokens import Sentence

_LONGEST_SUBJECT = 12
_LONGEST_BARE = 6
_LONGEST_ASIDE = 10
_KINDS = {
    "person": ("people",),
    "known_person": ("known_people",),
    "group": ("team", "people"),
    "thing": ("project",),
    "known_thing": ("thing",),
    "any": ("team", "people", "project"),
}


class Subject(NamedTuple):
    mentions: tuple[Mention, ...]
    start: int
    negated: bool = False
    past: bool = False
    implied: bool = False


def find_names(sentence: Sentence, end: int, wanted: str, floor: int, *, anywhere: bool = False) -> Subject | None:
    """The longest run of names that ends at `end`."""
    # "My sister, Noor, lives in Toronto"
    closes_aside = sentence.word(end - 1) == ","
    end -= closes_aside
    if not sentence.is_open(end - 1) and not sentence.is_capitalised(end - 1):
        return None
    for start in range(max(floor, end - _LONGEST_SUBJECT), end):
        if closes_aside and not anywhere and not sentence.has(sentence.skip(start, "articles"), "possessives"):
            continue
        if not anywhere and not _can_start_subject(sentence, start, floor):
            continue
        if mentions := _read_names(sentence, start, end, wanted):
            return Subject(mentions, start)
    return None


def _can_start_subject(sentence: Sentence, at: int, floor: int) -> bool:
    """Not in "a friend of Ana lives here", nor in "my dog Rex loves bones"."""
    if at == floor or sentence.is_boundary(at - 1):
        return True
    if sentence.has(at - 1, "inverted"):
        return sentence.is_boundary(at - 2)
    return sentence.has(at - 1, "adverbs", "times", "speech_verbs", "complementisers", "yes", "no")


def _read_names(sentence: Sentence, start: int, end: int, wanted: str) -> tuple[Mention, ...]:
    mentions: list[Mention] = []
    at = start
    while mention_end := _read_one(sentence, at, end, wanted, mentions):
        if mention_end == end:
            # A comma alone joins no subjects: "Thanks Mel, Ana lives here".
            is_list = len(mentions) == 1 or sentence.has(at - 1, "and")
            return tuple(mentions) if is_list else ()
        at = mention_end + (sentence.word(mention_end) == ",")
        at += sentence.has(at, "and")
        if at == mention_end:
            break
    return ()


def _read_one(sentence: Sentence, at: int, limit: int, wanted: str, mentions: list[Mention]) -> int:
    """Add the name at `at` to `mentions`, and give its end, or 0."""
    phrases = [READERS[kind](sentence, at, kind == "team") for kind in _KINDS[wanted]]
    found = [phrase for phrase in phrases if phrase and phrase.end <= limit and phrase.mentions[0].name]
    if not found:
        return 0
    end = max(phrase.end for phrase in found)
    readings = [phrase.mentions[0] for phrase in found if phrase.end == end]
    mention = readings[0]
    if mention.type == PERSON and not sentence.language.has(fold(mention.name).split()[0], "given_names"):
        # A name alone does not say whether it is a person's, a team's or a project's.
        mention = replace(readings[-1], guessed=len(_KINDS[wanted]) > 1)
    mentions.append(mention)
    return end


def is_surely_named(sentence: Sentence, subject: Subject) -> bool:
    return subject.mentions[-1].plain or (
        sentence.is_capitalised(subject.start) and not sentence.language.is_word(sentence.word(subject.start), BASIC)
    )


def find_before_aside(sentence: Sentence, end: int, wanted: str, floor: int) -> Subject | None:
    """The name that a description parts from its verb: "Kestrel, our billing service, depends on Vault"."""
    opener = {",": ",", ")": "(", "—": "—"}.get(sentence.word(end - 1))
    starts = range(end - 3, max(floor, end - _LONGEST_ASIDE), -1) if opener else ()
    at = next((at for at in starts if sentence.word(at) == opener), None)
    if at is None or not (opener == "(" or sentence.has(at + 1, "articles", "indefinites", "possessives", "relatives")):
        return None
    subject = find_names(sentence, at, wanted, floor)
    return subject if subject and is_surely_named(sentence, subject) else None


def find_named(sentence: Sentence, end: int, previous: Statement | None) -> Subject | None:
    """The person whom a description follows: "Lucia, our designer"."""
    if previous and previous.end == end:
        is_person = len(previous.last) == 1 and previous.last[0].type == PERSON and previous.last[0].name
        return Subject(previous.last, end) if is_person else None
    subject = find_names(sentence, end, "person", previous.end if previous else 0, anywhere=True)
    if subject is None or sentence.has(subject.start - 1, "greetings") or not is_surely_named(sentence, subject):
        return None
    is_placed = not sentence.has(subject.start - 1, "before_places", "before_organizations") and not sentence.is_open(
        subject.start - 1
    )
    is_placed = is_placed or sentence.has(subject.start - 1, "before_people")
    is_known = sentence.has(sentence.skip(subject.start, "articles"), "given_names")
    return Subject(subject.mentions[-1:], subject.start) if is_placed or is_known else None


def find_antecedent(sentence: Sentence, relative: int, wanted: str, previous: Statement | None) -> Subject | None:
    end = relative - (sentence.word(relative - 1) == ",")
    if previous and previous.end == end:
        return (
            Subject(previous.labels["subject"] if previous.aside else previous.last[-1:], relative)
            if previous.last
            else None
        )
    # "Kettle, our billing service, which ..." goes on about Kettle.
    if previous and end < relative and sentence.word(previous.end) == "," and len(previous.last) == 1:
        is_aside = end - previous.end < _LONGEST_BARE and sentence.has(previous.end + 1, "own", "indefinites")
        if is_aside and sentence.has(end - 1, "project_words") and previous.last[0].type == PROJECT:
            return Subject(previous.last, relative)
    subject = find_names(sentence, end, wanted, previous.end if previous else 0, anywhere=True)
    return Subject(subject.mentions[-1:], relative) if subject and is_surely_named(sentence, subject) else None


def find_bare(sentence: Sentence, end: int, kind: str) -> Subject | None:
    """A name of one kind that opens its clause: "Ada here", "jazz is my favourite"."""
    for start in range(max(end - _LONGEST_BARE, 0), end):
        if not sentence.is_boundary(start - 1):
            continue
        if kind == "role" and sentence.is_open(start - 2):
            return None  # In "Ana, engineer at Oxbow" it is hers.
        # Cut off at the verb, or a list would leave its last item to be that verb's subject.
        first = max(start - 1, 0)
        clause = replace(sentence, tokens=sentence.tokens[first:end])
        phrase = read_phrase(clause, start - first, kind, strict=kind not in ("liking", "project"))
        if phrase is None and kind == "org" and start == 0 and sentence.is_capitalised(0):
            phrase = read_phrase(clause, 0, kind)  # The first word's capital does not make it plain.
        is_title = kind == "liking" and sentence.is_capitalised(start + 1)
        takes_article = kind in ("team", "project") or is_title
        if phrase and first + phrase.end == end and (takes_article or not sentence.has(start, "articles")):
            return Subject(phrase.mentions, start)
    return None
