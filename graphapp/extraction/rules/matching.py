"""Stage 4: which relation a stretch of words states, found by fitting templates to it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphapp.extraction.rules.mentions import Mention
from graphapp.extraction.rules.phrases import read_phrase
from graphapp.extraction.rules.templates import GAP, Part, Rule, Slot, Words
from graphapp.extraction.rules.tokens import Sentence

_LONGEST_GAP = 3

Bindings = tuple[tuple[Slot, tuple[Mention, ...]], ...]


class Match(NamedTuple):
    rule: Rule
    end: int
    bindings: Bindings


def match_rules(sentence: Sentence, at: int, rules: Mapping[str, list[Rule]]) -> list[Match]:
    """The rules that fit from `at`: longest first, and among equals in the order of their files."""
    matches = []
    for rule in rules.get(sentence.word(at), ()):
        found = match_parts(sentence, at, rule.parts)
        if found and sentence.word(found[0]) not in rule.unless:
            matches.append(Match(rule, *found))
    return sorted(matches, key=lambda match: -match.end)


def match_parts(sentence: Sentence, at: int, parts: Sequence[Part]) -> tuple[int, Bindings] | None:
    if not parts:
        return at, ()
    part, rest = parts[0], parts[1:]
    if isinstance(part, Slot):
        phrase = read_phrase(sentence, at, part.kind, strict=part.strict)
        found = match_parts(sentence, phrase.end, rest) if phrase else None
        return (found[0], ((part, phrase.mentions), *found[1])) if phrase and found else None
    for end in _find_ends(sentence, at, part):
        if found := match_parts(sentence, end, rest):
            return found
    return None


def _find_ends(sentence: Sentence, at: int, part: Words | str) -> list[int]:
    if isinstance(part, Words):
        phrases = part.choices.get(sentence.word(at), ())
        ends = [at + len(words) for words in phrases if tuple(sentence.words[at : at + len(words)]) == words]
        return [*ends, at] if part.optional else ends
    if part == GAP:
        ends = [at]
        while len(ends) <= _LONGEST_GAP and not sentence.is_boundary(ends[-1]):
            if sentence.has(ends[-1], "negators", "modals"):
                break
            ends.append(ends[-1] + 1)
        return ends
    return [at] if sentence.is_boundary(at) or sentence.has(at, "speaker", "times") else []
