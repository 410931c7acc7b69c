"""The reader's facts are stretches of text. This finds who and what they stand for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphapp.extraction.drafts import NAMED, SPEAKER, DraftAssertion, Entity
from graphapp.extraction.names import TECHNOLOGY, fold, load_technologies
from graphapp.extraction.vocabulary import ANIMAL, KINSHIP, PERSON, built_in
from memory.reading.reader import Fact, Sentence
from memory.reading.sentences import Span
from memory.reading.tags import Tag

LASTING_FROM, SURE_FROM = 0.4, 0.6
# The stored confidence is that of a rule which had to resolve a pronoun.
CONFIDENCE = 0.7
MOST_WORDS = 5
# The rules know which names are services and which are tools, and follow them from turn to turn.
LEFT_TO_RULES = {Tag.WORKS_ON, Tag.OWNS, Tag.DEPENDS_ON, Tag.USES, Tag.REPORTS_TO}
_KIN = {Tag[edge_type]: node_type for node_type, edge_type in KINSHIP.items()}
_HE_OR_SHE = {"he", "she", "him", "her", "his", "hes", "shes", "ele", "ela", "dele", "dela"}
_OTHER_PRONOUNS = {"it", "its", "they", "them", "their", "you", "your", "that", "this", "eles", "elas", "voce", "isso"}
_PRONOUNS = _HE_OR_SHE | _OTHER_PRONOUNS


class Cast:
    """The relatives, pets and other people that one speaker has brought up, over the turns that it is shown."""

    def __init__(self) -> None:
        self._known: dict[str, list[Entity]] = {}
        self._latest: list[Entity] = []

    def read(self, index: int, text: str, sentences: Sequence[Sentence]) -> list[DraftAssertion]:
        stated = [
            (sentence, fact)
            for sentence in sentences
            for fact in sentence.facts
            if sentence.lasting >= LASTING_FROM and fact.confidence >= SURE_FROM and _is_name(fact.value.of(text))
        ]
        # What is said of another fact's value: a pet's name, or the kind of a favourite.
        about: dict[tuple[Span | None, Tag], list[str]] = defaultdict(list)
        for _, fact in stated:
            about[fact.subject, fact.tag].append(fact.value.of(text))
        kin = {
            fact.value: self._meet(text, fact, about[fact.value, Tag.NAMED]) for _, fact in stated if fact.tag in _KIN
        }
        return [
            DraftAssertion(index, source, type, target, not fact.ended, CONFIDENCE, *sentence.span, detail=detail)
            for sentence, fact in stated
            for source, type, target, detail in self._state(text, fact, kin, about[fact.value, Tag.FAVOURITE])
        ]

    def _meet(self, text: str, fact: Fact, names: list[str]) -> list[Entity]:
        word, type = fact.value.of(text), _KIN[fact.tag]
        met = [Entity(type, name) for name in names]
        if not met and fact.subject is None:
            met = [Entity(type, word, unnamed=True)]
        self._known |= {fold(name): [Entity(type, name)] for name in names} | {fold(word): met}
        return met

    def _state(
        self, text: str, fact: Fact, kin: dict[Span, list[Entity]], favourite: list[str]
    ) -> Iterator[tuple[Entity, str, Entity, str]]:
        value = " ".join(fact.value.of(text).split())
        if fact.tag in LEFT_TO_RULES or fact.tag == Tag.FAVOURITE:
            return
        sources = [SPEAKER] if fact.subject is None else kin.get(fact.subject) or self._resolve(fact.subject.of(text))
        if fact.tag in _KIN or fact.subject:
            self._latest = kin.get(fact.value, sources)
        for source in sources:
            if fact.tag in _KIN:
                yield from ((source, fact.tag.name, target, value.lower()) for target in kin[fact.value])
            elif fact.tag == Tag.NAMED and source == SPEAKER:
                yield source, NAMED, Entity(PERSON, value), ""
            elif fact.tag == Tag.NAMED and source.unnamed:
                # "She's called Mia", a turn after "I have a cat".
                self._latest = self._known[fold(value)] = [Entity(source.type, value)]
                yield SPEAKER, KINSHIP[source.type], Entity(source.type, value), source.name.lower()
            elif fact.tag == Tag.AGE:
                yield source, Tag.HAS_ATTRIBUTE.name, Entity(built_in(Tag.HAS_ATTRIBUTE.name).target, value), "age"
            elif fact.tag != Tag.NAMED and (source.type != ANIMAL or built_in(fact.tag.name).category != "work"):
                yield source, fact.tag.name, _make_target(fact.tag, value), "".join(favourite[:1]).lower()

    def _resolve(self, words: str) -> list[Entity]:
        if fold(words) in _HE_OR_SHE:
            return self._latest if len(self._latest) == 1 else []
        if fold(words) in self._known:
            return self._known[fold(words)]
        return [Entity(PERSON, words)] if words.istitle() and _is_name(words) else []


def _is_name(words: str) -> bool:
    """A scrubbed identifier, a pronoun or a whole clause is none."""
    return (
        len(words.split()) <= MOST_WORDS
        and fold(words) not in _PRONOUNS
        and words[0].isalnum()
        and words.isprintable()
        and not {"<", ">"} & set(words)
    )


def _make_target(tag: Tag, name: str) -> Entity:
    technology = load_technologies().get(fold(name)) if tag in (Tag.PREFERS, Tag.DISLIKES) else None
    return Entity(TECHNOLOGY if technology and not technology.ambiguous else built_in(tag.name).target, name)
