"""Stage 5: what fills a template's slot: one name (`readers` has the kinds), or a list of them."""

from dataclasses import replace

from graphapp.extraction.rules import nouns
from graphapp.extraction.rules.mentions import ORGANIZATION, TECHNOLOGY, Phrase
from graphapp.extraction.rules.readers import READERS
from graphapp.extraction.rules.tokens import Sentence

_LONGEST_LIST = 30
_LISTED = frozenset(
    {
        "people",
        "known_people",
        "project",
        "introduced",
        "dependency",
        "tech",
        "thing",
        "role",
        "pastime",
        "played",
        "liking",
        "choice",
    }
)


def read_phrase(sentence: Sentence, at: int, kind: str, *, strict: bool = False) -> Phrase | None:
    """One name of a kind, or a list of them where the kind comes in lists."""
    # "depends on three services: ..."
    counted = sentence.skip(at, "articles", "indefinites", limit=1)
    if sentence.has(counted, "counts") and kind in _LISTED:
        at = next((mark + 1 for mark in (counted + 1, counted + 2) if sentence.word(mark) in (":", "—")), at)
    at += sentence.word(at) == ":"
    at += sentence.word(at) == "•"
    phrase = READERS[kind](sentence, at, strict)
    if phrase is None:
        return None
    if sentence.word(phrase.end) == "'s":
        # "McAllister's" is a shop, but "McAllister's brother" is someone else.
        if kind != "org" or not phrase.mentions[0].plain:
            return None
        if rest := sentence.is_capitalised(phrase.end + 1) and nouns.read_name(sentence, phrase.end + 1, ORGANIZATION):
            name = f"{phrase.mentions[0].name}'s {rest.mentions[0].name}"
            return (
                Phrase((replace(phrase.mentions[0], name=name),), rest.end)
                if sentence.has(rest.end - 1, "name_parts")
                else None
            )
        if sentence.is_open(phrase.end + 1):
            return None
        return Phrase((replace(phrase.mentions[0], name=phrase.mentions[0].name + "'s"),), phrase.end + 1)
    if kind == "org" and sentence.word(phrase.end) == "and":
        return _read_partners(sentence, at, phrase)
    return _read_list(sentence, at, phrase, kind, strict) if kind in _LISTED else phrase


def _read_partners(sentence: Sentence, start: int, first: Phrase) -> Phrase:
    """People have one employer, so "Marsh and Finch" is one name."""
    at = first.end + 1
    second = nouns.read_name(sentence, at, ORGANIZATION) if sentence.is_capitalised(at) else None
    if second is None or not sentence.is_capitalised(start) or sentence.has(at, "given_names"):
        return first
    if _starts_clause(sentence, second.end) or not _ends_item(sentence, second.end):
        return first
    return Phrase((replace(first.mentions[0], name=sentence.spell(start, second.end)),), second.end)


def _read_list(sentence: Sentence, start: int, first: Phrase, kind: str, strict: bool) -> Phrase:
    items, certain = [first], 1
    negated = any(sentence.has(at, "negators") for at in range(start - 6, start))
    while len(items) < _LONGEST_LIST:
        at = joiner = _skip_purpose(sentence, items[-1].end) if kind == "tech" else items[-1].end
        at += sentence.word(at) in (",", "•", "/")
        at += sentence.has(at, "and") or (negated and sentence.has(at, "or"))
        is_run_on = kind == "tech" and joiner == items[-1].end and _is_distinct_technology(sentence, at)
        if at == joiner and not is_run_on:  # "terraform ansible and packer"
            break
        closes = sentence.word(at - 1) != ","
        at = sentence.skip(at, "list_padding")
        # A list can repeat the preposition that led to it: "do Cofre e do Farol".
        at += sentence.has(at, "repeated_prepositions") and sentence.has(start - 1, "prepositions")
        item = READERS[kind](sentence, at, strict or kind == "role" or joiner > items[-1].end)
        if item is None or _starts_clause(sentence, item.end):
            break
        # "Ana is a nurse, the doctor said" and "I am a nurse and the manager wants": only "and" joins titles.
        if kind == "role" and (not closes or sentence.has(at, "articles") or sentence.is_open(item.end)):
            break
        if _is_gapped(sentence, start, item):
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
        if (
            closes
            or len(items) > 2
            or (kind == "people" and sentence.has(item.end, "and") and sentence.has(item.end + 1, "myself"))
            or sentence.word(start - 1) in (":", "—")
            or (is_known and nouns.read_known_technology(sentence, at))
        ):
            certain = len(items)
    items = _join_likings(sentence, start, items[:certain]) if kind in ("liking", "choice") else items[:certain]
    return Phrase(tuple(mention for item in items for mention in item.mentions), items[-1].end)


def _join_likings(sentence: Sentence, start: int, items: list[Phrase]) -> list[Phrase]:
    """Items that are not whole alone: "books about war and peace", "horror and comedy films"."""
    first, last = items[0], items[-1]
    if len(items) != 2:
        return items
    if any(sentence.has(at, "topics") for at in range(start, first.end)) and last.end == first.end + 2:
        return [Phrase((replace(first.mentions[0], name=sentence.spell(start, last.end)),), last.end)]
    is_genre = first.end == start + 1 and sentence.has(start, "genres")
    if is_genre and sentence.has(last.end - 1, "genre_heads") and last.end > first.end + 2:
        name = f"{first.mentions[0].name} {sentence.spell(last.end - 1, last.end)}"
        return [Phrase((replace(first.mentions[0], name=name),), first.end), last]
    return items


def _is_distinct_technology(sentence: Sentence, at: int) -> bool:
    known = nouns.read_known_technology(sentence, at)
    return known is not None and not known[0].ambiguous


def _is_gapped(sentence: Sentence, start: int, item: Phrase) -> bool:
    """Whether the item is the subject of a clause with no verb: "written in Go and Bellows in C#"."""
    repeats = sentence.has(start - 1, "prepositions") and sentence.word(item.end) == sentence.word(start - 1)
    is_name = sentence.is_open(item.end + 1) and sentence.is_capitalised(item.end + 1)
    return repeats and (is_name or nouns.read_known_technology(sentence, item.end + 1) is not None)


def _skip_purpose(sentence: Sentence, at: int) -> int:
    """Past "for tests" in "pytest for tests and Git"."""
    if not sentence.has(at, "purposes"):
        return at
    ends = (end for end in range(at + 2, at + 5) if sentence.is_boundary(end))
    end = next(ends, at)
    # In "Kafka in Kettle and Redis in Mallet" each tool has its own project.
    is_placed = sentence.has(at, "repeated_prepositions") and sentence.is_capitalised(at + 1)
    is_placed = is_placed and sentence.word(at) in sentence.words[end : end + 4]
    return at if is_placed or any(nouns.read_known_technology(sentence, index) for index in range(at, end)) else end


def _starts_clause(sentence: Sentence, at: int) -> bool:
    """Whether what ends here is the subject of a new clause: "I use Go and Ana uses Rust"."""
    at = sentence.skip(at, "adverbs")
    if sentence.has(at, "speaker_verbs") and "verbs_show_person" in sentence.language.traits:
        return False
    predicates = ("auxiliaries", "modals", "verbs", "noun_verbs", "speech_verbs")
    return sentence.word(at) == "'s" or sentence.has(sentence.skip(at, "negators"), *predicates)


def _ends_item(sentence: Sentence, at: int) -> bool:
    return sentence.is_boundary(at) or sentence.has(at, "adverbs", "times", "speaker", "after_items")
