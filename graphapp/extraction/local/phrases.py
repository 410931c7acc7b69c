"""Stage 5: the kinds of name that a template can ask for, and lists of them."""

from collections.abc import Callable
from dataclasses import replace

from graphapp.extraction.local import nouns
from graphapp.extraction.local.mentions import (
    ORGANIZATION,
    PERSON,
    PLACE,
    PROJECT,
    TEAM,
    TECHNOLOGY,
    Mention,
    Phrase,
)
from graphapp.extraction.local.tokens import Sentence
from graphapp.extraction.names import fold

_LONGEST_LIST = 30
_DETERMINERS = ("articles", "indefinites", "possessives")


def read_phrase(sentence: Sentence, at: int, kind: str, *, strict: bool = False) -> Phrase | None:
    """One name of a kind, or a list of them where the kind comes in lists."""
    at += sentence.word(at) == ":"
    at += sentence.word(at) == "•"
    phrase = READERS[kind](sentence, at, strict)
    if phrase is None:
        return None
    if sentence.word(phrase.end) == "'s":
        # "McAllister's" is a shop, but "McAllister's brother" is someone else.
        if kind != "org" or not phrase.mentions[0].plain or sentence.is_open(phrase.end + 1):
            return None
        return Phrase((replace(phrase.mentions[0], name=phrase.mentions[0].name + "'s"),), phrase.end + 1)
    return _read_list(sentence, at, phrase, kind, strict) if kind in _LISTED else phrase


def _read_list(sentence: Sentence, start: int, first: Phrase, kind: str, strict: bool) -> Phrase:
    items, certain = [first], 1
    negated = any(sentence.has(at, "negators") for at in range(start - 6, start))
    while len(items) < _LONGEST_LIST:
        at = joiner = _skip_purpose(sentence, items[-1].end) if kind == "tech" else items[-1].end
        at += sentence.word(at) in (",", "•", "/")
        at += sentence.has(at, "and") or (negated and sentence.has(at, "or"))
        if at == joiner:
            break
        closes = sentence.word(at - 1) != ","
        at = sentence.skip(at, "list_padding")
        # A list can repeat the preposition that led to it: "do Cofre e do Farol".
        at += sentence.has(at, "repeated_prepositions") and sentence.has(start - 1, "prepositions")
        item = READERS[kind](sentence, at, strict or joiner > items[-1].end)
        if item is None or _starts_clause(sentence, item.end):
            break
        mention, is_known = item.mentions[0], item.mentions[0].type == TECHNOLOGY and item.mentions[0].plain
        if kind != "liking" and first.mentions[0].plain and not mention.plain and not _ends_item(sentence, item.end):
            break
        if is_known and not sentence.is_capitalised(at) and sentence.has(at, "verbs", "everyday"):
            is_known = False
            if not _ends_item(sentence, item.end):
                break  # "I use Excel and go to the settings"
        items.append(item)
        # One bare comma can as well lead to a remark or to the listener's name.
        if closes or len(items) > 2 or (is_known and nouns.read_known_technology(sentence, at)):
            certain = len(items)
    return Phrase(tuple(mention for item in items[:certain] for mention in item.mentions), items[certain - 1].end)


def _skip_purpose(sentence: Sentence, at: int) -> int:
    """Past "for tests" in "pytest for tests and Git"."""
    if not sentence.has(at, "purposes"):
        return at
    ends = (end for end in range(at + 2, at + 5) if sentence.is_boundary(end))
    end = next(ends, at)
    return at if any(nouns.read_known_technology(sentence, index) for index in range(at, end)) else end


def _starts_clause(sentence: Sentence, at: int) -> bool:
    """Whether what ends here is the subject of a new clause: "I use Go and Ana uses Rust"."""
    at = sentence.skip(at, "adverbs")
    if sentence.has(at, "speaker_verbs") and "verbs_show_person" in sentence.language.traits:
        return False
    predicates = ("auxiliaries", "modals", "verbs", "noun_verbs", "speech_verbs")
    return sentence.word(at) == "'s" or sentence.has(sentence.skip(at, "negators"), *predicates)


def _ends_item(sentence: Sentence, at: int) -> bool:
    return sentence.is_boundary(at) or sentence.has(at, "adverbs", "times", "speaker", "after_items")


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
    if sentence.has(start, "possessives"):
        # "my old friend Ana"
        noun = next((index for index in range(start + 1, start + 4) if sentence.has(index, "people", "roles")), None)
        if noun is None or not all(map(sentence.is_open, range(start + 1, noun))):
            return None
        at = noun + 1 + (sentence.word(noun + 1) == ",")
        strict = strict or at > noun + 1
    elif start > at and "names_take_articles" not in sentence.language.traits:
        return None
    phrase = _read_bare(sentence, sentence.skip(at, "honorifics", limit=1), PERSON, strict)
    if phrase is None or sentence.has(phrase.end - 1, "people", "adjectives", "team_words"):
        return None
    known = nouns.read_known_technology(sentence, at)
    if known and known[1].end == phrase.end and not sentence.has(at, "given_names"):
        return None
    return phrase if phrase.mentions[0].plain or len(phrase.mentions[0].name.split()) < 3 else None


def _read_known_person(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """For verbs that take things as well: one manages both people and projects."""
    return _read_person(sentence, at, strict) if sentence.has(at, "given_names") else None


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
    start = sentence.skip(at, "articles", "indefinites", "technology_padding", limit=3)
    if known := nouns.read_known_technology(sentence, start):
        technology, phrase = known
        end = phrase.end + sentence.has(phrase.end, "technology_words")
        if technology.ambiguous and not sentence.is_capitalised(start):
            is_noun = sentence.has(at, "indefinites") or (sentence.is_open(end) and not sentence.has(end, "noun_verbs"))
            if is_noun:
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
    return None if phrase is None or sentence.has(phrase.end - 1, "team_words", "people") else phrase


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
    is_other = is_other or (phrase.end == at + 1 and sentence.has(at, "given_names"))
    return None if is_other or _is_known_place(phrase, sentence) else phrase


def _read_team(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    if phrase := _read_introduced(sentence, at, TEAM, "team_words"):
        return phrase
    return None if strict else nouns.read_name(sentence, sentence.skip(at, "articles"), TEAM, introduced=True)


def _read_place(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    at = sentence.skip(at, "place_padding")
    phrase = _read_bare(sentence, at, PLACE, False) or nouns.read_name(sentence, sentence.skip(at, "articles"), PLACE)
    if phrase is None or sentence.has(phrase.end, "team_words", "project_words"):
        return None
    if _is_known_place(phrase, sentence):
        return Phrase((replace(phrase.mentions[0], plain=True),), phrase.end)
    if phrase.end == at + 1 and sentence.language.has_form(sentence.word(at), sentence.language.ordinary):
        return None  # "I moved to Marketing"
    known = nouns.read_known_technology(sentence, at)
    is_doubtful = not phrase.mentions[0].plain and (
        sentence.has(at, "articles") or (sentence.cased and phrase.end == at + 1)
    )
    return None if strict or is_doubtful or (known and known[1].end == phrase.end) else phrase


def _is_known_place(phrase: Phrase, sentence: Sentence) -> bool:
    return sentence.language.has(fold(phrase.mentions[0].name).replace(" ", "+"), "places")


def _read_liking(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    phrase = nouns.read_liking(sentence, at)
    return None if phrase is None or (strict and not phrase.mentions[0].plain) else phrase


def _read_choice(sentence: Sentence, at: int, strict: bool) -> Phrase | None:
    """What is preferred to something else, and so can take an article: "a window seat"."""
    return nouns.read_liking(sentence, sentence.skip(at, "articles", "indefinites", limit=1))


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
    "place": _read_place,
    "role": lambda sentence, at, strict: nouns.read_role(sentence, at, any_words=not strict),
    "liking": _read_liking,
    "choice": _read_choice,
}
_LISTED = frozenset({"people", "known_people", "project", "introduced", "dependency", "tech", "liking", "choice"})
