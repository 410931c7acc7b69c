"""Finding a person's names in other people's text, whatever their case or accents."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from django.db.models import Count

from memory.models import Message, Subject
from memory.privacy.registry import STORES
from memory.recall.analysis import fold
from memory.recall.word_lists import STOP_WORDS

MAX_SPEAKER_NAMES = 20
SHORTEST_PART = 3


def _read(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Titles, particles and what apps call a speaker. Alone, none of them names anyone.
NOT_NAMES = _read("""
    mr mrs ms miss dr dra prof sir sr sra dona dom jr junior filho neto da das de del della der di do dos du la le van
    von bin ibn the and user human customer client guest visitor anonymous me speaker usuario cliente
""")
# Names that are also everyday words of English or Portuguese. They count only where they are written as a name.
EVERYDAY_WORDS = STOP_WORDS | _read("""
    amber april art august autumn baker ball banks bell best bill bird bishop black bob brook brown bush carol chase
    chip cliff cook cross dawn day dean drew earl faith field fields ford fox frank gene grace grant gray green guy hall
    hill holly hope hunter iris ivy jack jay joy june king knight lane little long love major mark marsh mason max may
    miles page park pat penny porter price ray reed rice rich rob rock rose ruby sandy short sky small smart snow stone
    strong sue summer swift victor walker ward waters wells west white will winter wolf wood woods young
    alegria barros bela branco campos carvalho celeste clara coelho costa cruz dias dores esperanca faria ferro flor
    flores fonte franco graca guerra jardim leal leite lima lobo luz machado mar marco matos monte neves nova passos paz
    pena pinto porto prado ramos reis ribeiro rio rocha rosa santos serra sol torres vale vera vitoria
""")
# After a name that opens a sentence, these show that it is not a verb: "Will is here", but "Will you come?"
FOLLOW_A_NAME = _read("is was has had and will can does did e foi tem esta")

_MARKS = "\u0300-\u036f"
# Scripts that put no space between words.
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{_UNSPACED}]"
_WORD = re.compile(rf"(?:[^\W_]|[{_MARKS}])+")
_SENTENCE_START = re.compile(r"(?:^|[.!?\n])\W*$")
_NEXT_WORD = re.compile(r" (\w+)")


def list_names(subjects: Sequence[Subject]) -> set[str]:
    """What the stores know them by, and what their own turns were signed with."""
    names: set[str] = set()
    for subject in subjects:
        names.update(name for store in STORES.values() if store.names for name in store.names(subject))
        turns = STORES[Message._meta.label].rows(subject.id).filter(role=Message.Role.USER).exclude(name="")
        speakers = turns.values("name").annotate(turns=Count("id")).order_by("-turns", "name")
        names.update(row["name"] for row in speakers[:MAX_SPEAKER_NAMES])
    # A scrubbed name is a placeholder, which everyone's text has.
    return {name for name in names if "<" not in name and _list_forms(name)}


def _list_forms(name: str) -> set[tuple[str, ...]]:
    """The whole name, and each part that could stand for it, as words."""
    words = _WORD.findall(name.lower())
    proper = [word for word in words if fold(word) not in NOT_NAMES]
    if len("".join(proper)) < 2:
        return set()
    return {tuple(words), *((word,) for word in proper if len(word) >= SHORTEST_PART)}


@cache
def _list_accented() -> dict[str, str]:
    """By a bare letter, its Latin, Greek and Cyrillic forms."""
    forms: dict[str, str] = defaultdict(str)
    for letter in map(chr, (*range(0xC0, 0x250), *range(0x370, 0x500), *range(0x1E00, 0x1F00))):
        if letter.isalpha():
            forms[fold(letter)] += letter
    return dict(forms)


def _spell(word: str) -> str:
    # Both, because folding makes "ss" of "ß".
    spellings = {fold(word), word} if len(fold(word)) > len(word) else {fold(word)}
    patterns = (
        "".join(f"[{re.escape(letter)}{_list_accented().get(letter, '')}][{_MARKS}]*" for letter in spelling)
        for spelling in sorted(spellings)
    )
    return f"(?:{'|'.join(patterns)})"


class NameFinder:
    def __init__(self, names: Iterable[str]) -> None:
        forms = sorted({form for name in names for form in _list_forms(name)}, key=lambda form: (-len(form), form))
        # PostgreSQL reads it too, to pass over most rows. Empty if there is nothing to look for.
        self.pattern = "|".join(r"\W{1,3}".join(map(_spell, form)) for form in forms)
        self._whole = re.compile(rf"(?<!{_LETTER})(?:{self.pattern})(?!{_LETTER}|[{_MARKS}])", re.IGNORECASE)

    def find(self, text: str) -> int | None:
        """Where the text first names them."""
        return next((match.start() for match in self._whole.finditer(text) if _is_a_name(match)), None)


def _is_a_name(match: re.Match[str]) -> bool:
    if fold(match[0]) not in EVERYDAY_WORDS:
        return True
    if not match[0].istitle():
        return False
    following = _NEXT_WORD.match(match.string, match.end())
    word = fold(following[1]) if following else ""
    opens = _SENTENCE_START.search(match.string[max(0, match.start() - 20) : match.start()])
    return not (opens and word in STOP_WORDS and word not in FOLLOW_A_NAME)
