"""The kinds of name that a template can ask for. A strict reading takes only what is plainly such a name."""

from collections.abc import Callable
from dataclasses import replace

from graphapp.extraction.rules import nouns
from graphapp.extraction.rules.lexicon import COMMON, KNOWN
from graphapp.extraction.rules.mentions import (
    ME,
    ORGANIZATION,
    PERSON,
    PLACE,
    PREFERENCE,
    PROJECT,
    TEAM,
    TECHNOLOGY,
    Mention,
    Phrase,
)
from graphapp.extraction.rules.tokens import Sentence

_DETERMINERS = ("articles", "indefinites", "possessives")


def _read_introduced(sentence: Sentence, at: int, type: str, kind_words: str) -> Phrase | None:
    """A name that comes with a word for its kind: "the payments team", "project Atlas", "an app called Wren"."""
    start = sentence.skip(at, *_DETERMINERS, limit=2)
    for index in range(start, start + 4):
        if sentence.has(index, "called") and sentence.has(index - 1 - (sentence.word(index - 1) == ","), kind_words):
            return nouns.read_name(sentence, index + 1, type, introduced=True)
    start = sentence.skip(start, "name_padding")
    if sentence.has(start, kind_words):
        name = sentence.skip(start + 1, "kind_connectors", limit=1)
        name += sentence.word(name) == "," and sentence.is_capitalised(name + 1) and start > at
        leads = sentence.has(start, "leading_kinds") and not sentence.has(at, "indefinites")
        phrase = nouns.read_name(sentence, name, type, stops=kind_words, introduced=leads)
        if phrase and phrase.mentions[0].plain and not (type == ORGANIZATION and sentence.is_capitalised(start)):
            return phrase
    if sentence.has(at, "indefinites") or "head_first" in sentence.language.traits:
        return None
    phrase = nouns.read_name(sentence, start, type, stops=kind_words) if type != ORGANIZATION else None
    if (
        phrase
        and type == TEAM
        and sentence.word(phrase.end) in ("and", "&")
        and sentence.has(phrase.end + 2, kind_words)
        and sentence.is_open(phrase.end + 1)
        and start > at
    ):
        phrase = Phrase((Mention(TEAM, sentence.spell(start, phrase.end + 2), plain=True),), phrase.end + 2)
    if phrase and sentence.has(phrase.end, kind_words):
        is_described = sentence.has(at, "possessives") and sentence.language.is_ordinary(sentence.word(start))
        return None if is_described and type == PROJECT else Phrase(phrase.mentions, phrase.end + 1)
    return None


def _read_bare(sentence: Sentence, at: int, type: str, strict: bool) -> Phrase | None:
    """A name with no word for its kind. After "the" it needs a capital: "the weather" is not one."""
    has_article = sentence.has(at, "articles")
    phrase = nouns.read_name(sentence, at + has_article, type)
    if phrase is None or phrase.mentions[0].plain:
        return phrase
    if nouns.looks_coined(phrase.mentions[0].name) and type in (PROJECT, TECHNOLOGY) and not sentence.cased:
        return phrase
    return None if strict or (has_article and "names_take_articles" not in sentence.language.traits) else phrase


def _read_person(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    if sentence.has(at, "object_pronouns") and not sentence.is_open(at + 1):
        return Phrase((Mention(PERSON, pronoun="person_pronouns"),), at + 1)
    start = sentence.skip(at, "articles", limit=1)
    if sentence.has(start, "user_words") and not sentence.is_open(start + 1):
        return Phrase((Mention(PERSON, pronoun="user_words"),), start + 1)
    if sentence.has(start, "possessives"):
        # "my old friend Ana"
        noun = next((index for index in range(start + 1, start + 4) if sentence.has(index, "people", "roles")), None)
        if noun is None or not all(map(sentence.is_open, range(start + 1, noun))):
            return None
        at = noun + 1 + (sentence.word(noun + 1) == ",")
        strict = strict or at > noun + 1 or sentence.language.is_word(sentence.word(at), KNOWN)
    elif start > at and "names_take_articles" not in sentence.language.traits:
        return None
    phrase = _read_bare(sentence, sentence.skip(at, "honorifics", limit=1), PERSON, strict)
    if phrase is None or sentence.has(phrase.end - 1, "people", "adjectives", "team_words", "organizations"):
        return None
    at = sentence.skip(at, "articles", limit=1)
    known = nouns.read_known_technology(sentence, at)
    if known and known[1].end == phrase.end and not sentence.has(at, "given_names"):
        return None
    return phrase if phrase.mentions[0].plain or len(phrase.mentions[0].name.split()) < 3 else None


def _read_known_person(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """For verbs that take things as well: one manages both people and projects."""
    return _read_person(sentence, at, strict) if sentence.has(sentence.skip(at, "articles"), "given_names") else None


def _read_pointer(sentence: Sentence, at: int, type: str, words: str) -> Phrase | None:
    """ "There" or "it", where nothing follows that would make it a dummy: "I hate it when it rains"."""
    if not sentence.has(at, words):
        return None
    is_last = sentence.is_boundary(sentence.skip(at + 1, "adverbs"))
    is_last = (
        is_last
        or words == "there"
        or sentence.has(at + 1, "times")
        or (type == TECHNOLOGY and sentence.has(at + 1, "after_items"))
    )
    return Phrase((Mention(type, pronoun=words),), at + 1) if is_last else None


def _read_own_name(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """What follows "I am" is seldom a name, so a strict reading wants a known one, or a capital and nothing more."""
    at = sentence.skip(
        sentence.skip(at, "articles", limit="names_take_articles" in sentence.language.traits), "honorifics"
    )
    phrase = nouns.read_name(sentence, at, PERSON, introduced=not strict and sentence.has(at, "given_names"))
    if phrase is None or sentence.has(at, "adjectives", "roles", "people", "places"):
        return None
    if not strict:
        return phrase
    if not sentence.has(at, "given_names"):
        is_word = sentence.language.is_ordinary(sentence.word(at)) or nouns.read_known_technology(sentence, at)
        if is_word or not phrase.mentions[0].plain or not sentence.tokens[at].text[1:2].islower():
            return None
    elif not phrase.mentions[0].plain:
        return None
    return None if sentence.is_open(phrase.end) and not sentence.has(phrase.end, "noun_verbs") else phrase


def _read_technology(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    if pointer := _read_pointer(sentence, at, TECHNOLOGY, "it"):
        return None if strict else pointer
    start = sentence.skip(at, "articles", "indefinites", "technology_padding", limit=3)
    if known := nouns.read_known_technology(sentence, start):
        technology, phrase = known
        end = phrase.end + sentence.has(phrase.end, "technology_words")
        if technology.ambiguous and not sentence.is_capitalised(start):
            is_noun = sentence.has(at, "indefinites") or (sentence.is_open(end) and not sentence.has(end, "noun_verbs"))
            is_described = sentence.has(at, "articles") and "names_take_articles" not in sentence.language.traits
            if is_noun or (is_described and end == phrase.end):
                return None
        if not (sentence.is_capitalised(end) and sentence.is_open(end)):
            return Phrase(phrase.mentions, end)
        return nouns.read_name(sentence, start, TECHNOLOGY)
    if strict:
        return None
    if introduced := _read_introduced(sentence, at, TECHNOLOGY, "technology_words"):
        name = introduced.mentions[0].name
        if not (name.islower() and sentence.language.is_ordinary(name.split()[-1])):
            return introduced
    unknown = _read_bare(sentence, at, TECHNOLOGY, False)
    if unknown is None or unknown.mentions[0].plain:
        return None if unknown is None or sentence.has(unknown.end - 1, "adjectives") else unknown
    # People use all manner of things. With no capital to go by, only a single strange word is taken for a tool.
    name = unknown.mentions[0].name
    is_strange = " " not in name and (nouns.looks_coined(name) or not (sentence.cased or name.endswith("s")))
    return unknown if is_strange else None


def _read_project(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    if sentence.has(at, "thing_pronouns") and not sentence.is_open(at + 1):
        return Phrase((Mention(PROJECT, pronoun="thing_pronouns"),), at + 1)
    start = sentence.skip(at, "articles", limit=1)
    known = nouns.read_known_technology(sentence, start)
    if introduced := _read_introduced(sentence, at, PROJECT, "project_words"):
        # "the Django app" says what the project is made with, not what it is called.
        describes = known and not known[0].ambiguous and known[1].end == introduced.end - 1
        return None if describes else introduced
    if known and not known[0].ambiguous and not sentence.is_open(known[1].end):
        return known[1]
    phrase = _read_bare(sentence, at, PROJECT, strict)
    return None if phrase is None or sentence.has(phrase.end - 1, "team_words", "people", "weekdays") else phrase


def _read_introduced_project(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """Strictly, only "project" will do: whoever is "on the Atlas site" may be just a visitor."""
    phrase = _read_introduced(sentence, at, PROJECT, "project_words")
    if phrase and strict and not any(sentence.has(index, "leading_kinds") for index in range(at, phrase.end)):
        return None
    return phrase


def _read_dependency(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    if _read_introduced(sentence, at, PROJECT, "project_words") is None and (
        known := _read_technology(sentence, at, True)
    ):
        return known
    phrase = _read_project(sentence, at, strict)
    return None if phrase is None or sentence.has(phrase.end - 1, "given_names") else phrase


def _read_organization(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    phrase = _read_introduced(sentence, at, ORGANIZATION, "organization_words")
    phrase = phrase or _read_bare(sentence, at, ORGANIZATION, strict)
    if phrase is None or sentence.has(phrase.end, "team_words", "project_words"):
        return None
    is_other = sentence.has(phrase.end - 1, "team_words") or sentence.has(at, "team_words", "leading_kinds")
    if not phrase.mentions[0].plain and sentence.word(at).endswith(sentence.language.endings["gerunds"]):
        return None  # "I quit smoking"
    is_other = is_other or (phrase.end == at + 1 and sentence.has(at, "given_names", "fields"))
    if sentence.has(at, "organizations") and not is_other:
        return Phrase((replace(phrase.mentions[0], plain=True),), phrase.end)
    return None if is_other or nouns.is_known_place(sentence, phrase) else phrase


def _read_team(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    if phrase := _read_introduced(sentence, at, TEAM, "team_words"):
        return phrase
    return None if strict else nouns.read_name(sentence, sentence.skip(at, "articles"), TEAM, introduced=True)


def _read_place(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    at = sentence.skip(at, "place_padding")
    phrase = _read_bare(sentence, at, PLACE, False) or nouns.read_name(sentence, sentence.skip(at, "articles"), PLACE)
    if phrase is None or sentence.has(phrase.end, "team_words", "project_words"):
        return None
    if any(map(str.isdigit, sentence.word(at))):
        return None  # "we moved to Q3"
    if nouns.is_known_place(sentence, phrase):
        return Phrase((replace(phrase.mentions[0], plain=True),), phrase.end)
    is_other = sentence.has(at, "given_names") or sentence.language.has_form(
        sentence.word(at), sentence.language.ordinary
    )
    is_located = phrase.mentions[0].plain and sentence.has(at - 1, "before_places")
    if phrase.end == at + 1 and is_other and not is_located:
        return None  # "I moved to Marketing"
    known = nouns.read_known_technology(sentence, at)
    is_doubtful = not phrase.mentions[0].plain and (
        sentence.has(at, "articles") or (sentence.cased and phrase.end == at + 1)
    )
    return None if strict or is_doubtful or (known and known[1].end == phrase.end) else phrase


def _read_liking(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    phrase = _read_pointer(sentence, at, PREFERENCE, "it") or nouns.read_liking(sentence, at)
    return None if phrase is None or (strict and not phrase.mentions[0].plain) else phrase


def _read_choice(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """What is preferred to something else, and so can take an article: "a window seat"."""
    return nouns.read_liking(sentence, sentence.skip(at, "articles", "indefinites", limit=1))


def _read_anything(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """A plain name whose type an earlier statement will give."""
    known = _read_technology(sentence, at, True) or _read_known_person(sentence, at, True)
    place = _read_place(sentence, at, True)
    return known or _read_bare(sentence, at, PROJECT, True) or place


def _read_their(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    return Phrase((Mention(PERSON, pronoun="person_pronouns"),), at + 1) if sentence.has(at, "their") else None


def _read_possessor(sentence: Sentence, phrase: Phrase | None) -> Phrase | None:
    """A name with its "'s"."""
    return Phrase(phrase.mentions, phrase.end + 1) if phrase and sentence.word(phrase.end) == "'s" else None


# The readers below serve verbs that take several types of object, so the name itself has to show its type.


def _read_thing(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """A project that could not be a person: people are seldom called by a dictionary word."""
    phrase = _read_project(sentence, at, True)
    is_word = phrase and sentence.language.is_word(sentence.word(phrase.end - 1), KNOWN)
    return phrase if phrase and (is_word or nouns.looks_coined(phrase.mentions[0].name or "it")) else None


def _read_coined(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """A project that could be nothing else: one also takes over Italy, in a game."""
    phrase = _read_project(sentence, at, True)
    return phrase if phrase and nouns.looks_coined(phrase.mentions[0].name or "it") else None


def _read_party(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """Whoever hands something over or takes it on: a team, a person or the speaker."""
    if sentence.has(at, "myself"):
        return Phrase((ME,), at + 1)
    person = _read_person(sentence, at, True) or _read_known_person(sentence, at, False)
    return _read_team(sentence, at, True) or person


def _read_tool(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """A technology that could not be a place or a team."""
    phrase = _read_technology(sentence, at, False)
    if phrase is None or not phrase.mentions[0].plain or nouns.is_known_place(sentence, phrase):
        return None
    return None if sentence.language.is_word(sentence.word(at), COMMON) else phrase


def _read_employer(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    is_said = sentence.has(at, "organizations")
    return _read_organization(sentence, at, True) if is_said and not nouns.read_known_technology(sentence, at) else None


def _read_joined(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """Whoever "joined Zoom" is most likely in a call."""
    return None if sentence.has(at, "venues") else _read_organization(sentence, at, strict)


def _read_pastime(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """One gets into pottery, but also into trouble and into Harvard."""
    phrase = nouns.read_liking(sentence, at)
    is_activity = phrase and sentence.word(phrase.end - 1).endswith(sentence.language.endings["gerunds"])
    return phrase if phrase and (is_activity or sentence.has(phrase.end - 1, "pastimes")) else None


def _read_played(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """A sport or an instrument: one also plays dumb, and catch-up."""
    if not sentence.has(at, "pastimes") or sentence.is_open(at + 1):
        return None
    return Phrase((Mention(PREFERENCE, sentence.spell(at, at + 1)),), at + 1)


READERS: dict[str, Callable[[Sentence, int, bool], Phrase | None]] = {
    "person": _read_person,
    "people": _read_person,
    "known_people": _read_known_person,
    "name": _read_own_name,
    "project": _read_project,
    "introduced": _read_introduced_project,
    "dependency": _read_dependency,
    "tech": _read_technology,
    "org": _read_organization,
    "team": _read_team,
    "named_team": lambda sentence, at, strict: _read_team(sentence, at, True),
    "place": _read_place,
    "role": lambda sentence, at, strict: nouns.read_role(sentence, at, any_words=not strict),
    "roles": lambda sentence, at, strict: nouns.read_plural_role(sentence, at),
    "that_place": lambda sentence, at, strict: _read_pointer(sentence, at, PLACE, "there"),
    "that_org": lambda sentence, at, strict: _read_pointer(sentence, at, ORGANIZATION, "there"),
    "that_project": lambda sentence, at, strict: _read_pointer(sentence, at, PROJECT, "thing_pronouns"),
    "last_employer": lambda sentence, at, strict: Phrase((Mention(ORGANIZATION, pronoun="employer"),), at),
    "anything": _read_anything,
    "their": _read_their,
    "owner": lambda sentence, at, strict: _read_possessor(sentence, _read_person(sentence, at, True)),
    "team_owner": lambda sentence, at, strict: _read_possessor(sentence, _read_team(sentence, at, True)),
    "org_owner": lambda sentence, at, strict: _read_possessor(sentence, _read_organization(sentence, at, True)),
    "thing": _read_thing,
    "coined": _read_coined,
    "party": _read_party,
    "tool": _read_tool,
    "employer": _read_employer,
    "joined": _read_joined,
    "pastime": _read_pastime,
    "played": _read_played,
    "liking": _read_liking,
    "choice": _read_choice,
}
