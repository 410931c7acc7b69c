"""The reader's facts are stretches of text. This finds who and what they stand for."""

import re
from collections.abc import Iterator, Mapping, Sequence

from graphapp.extraction.drafts import NAMED, SPEAKER, DraftAssertion, Entity
from graphapp.extraction.names import TECHNOLOGY, fold, load_technologies
from graphapp.extraction.vocabulary import ANIMAL, KINSHIP, PERSON, built_in
from memory.lib.categories import Category
from memory.reading.reader import Fact, Sentence
from memory.reading.sentences import Span
from memory.reading.tags import Tag

SURE_FROM, SURER_FROM = 0.72, 0.85
# A fact needs a surer sentence than a memory does, because it is shown without its words.
LASTING_FROM = 0.7
# What is stored: the same as for a rule that had to resolve a pronoun.
CONFIDENCE = 0.7
MOST_WORDS = 5
# The rules know which names are services and which are tools, and follow them from turn to turn.
LEFT_TO_RULES = {Tag.WORKS_ON, Tag.OWNS, Tag.DEPENDS_ON, Tag.USES, Tag.REPORTS_TO}

# A wrong home, employer or team ends the right one. A wrong condition stands in every context.
_RISKY = {Tag.LIVES_IN, Tag.WORKS_AT, Tag.MEMBER_OF, Tag.HAS_CONDITION}
_KIN = {Tag[edge_type]: node_type for node_type, edge_type in KINSHIP.items()}
# "My friend" is someone else each time, so without a name there is no node to gather their facts on.
_ONE_OF_MANY = {
    *("friend", "colleague", "coworker", "neighbor", "neighbour"),
    *("amigo", "amiga", "colega", "vizinho", "vizinha"),
}
_HE_OR_SHE = {"he", "she", "him", "her", "his", "hes", "shes", "ele", "ela", "dele", "dela"}
_THIRD_PERSON = _HE_OR_SHE | {"it", "its", "they", "them", "their", "eles", "elas"}
_JOINING = {"and", "or", "of", "the", "e", "ou", "de", "do", "da"}
_HYPHENATED = re.compile(r"\w-\w")
_PRONOUNS = _THIRD_PERSON | {"you", "your", "that", "this", "voce", "isso"}


class Cast:
    """The relatives, pets and other people that one speaker has brought up, in the turns that it has read."""

    def __init__(self) -> None:
        self._known: dict[str, list[Entity]] = {}
        self._latest: list[Entity] = []

    def read(self, index: int, text: str, sentences: Sequence[Sentence]) -> list[DraftAssertion]:
        stated = [(sentence, fact) for sentence in sentences for fact in _list_sure(text, sentence)]
        names = [fact for _, fact in stated if fact.tag == Tag.NAMED]
        kin = {fact.value: self._meet(text, fact, names) for _, fact in stated if fact.tag in _KIN}
        return [
            DraftAssertion(index, source, type, target, not fact.ended, CONFIDENCE, *sentence.span, detail=detail)
            for sentence, fact in stated
            for source, type, target, detail in self._state(text, fact, kin)
        ]

    def _meet(self, text: str, tie: Fact, names: Sequence[Fact]) -> list[Entity]:
        """Whom "daughter" or "cats" stands for."""
        word, type = tie.value.of(text), _KIN[tie.tag]
        met = [Entity(type, name.value.of(text)) for name in names if name.subject == tie.value]
        self._known |= {fold(each.name): [each] for each in met}
        if not met and tie.subject is None and fold(word).removesuffix("s") not in _ONE_OF_MANY:
            met = [Entity(type, word.lower(), unnamed=True)]
        self._known[fold(word)] = met
        return met

    def _state(
        self, text: str, fact: Fact, kin: Mapping[Span, list[Entity]]
    ) -> Iterator[tuple[Entity, str, Entity, str]]:
        """Each source, type, target and detail."""
        value, type = fact.value.of(text), fact.tag.name
        sources = [SPEAKER] if fact.subject is None else kin.get(fact.subject, self._resolve(fact.subject.of(text)))
        if fact.tag in _KIN or fact.subject:
            self._latest = kin.get(fact.value, sources)
        for source in sources:
            if fact.tag in _KIN:
                yield from ((source, type, target, value.lower()) for target in kin[fact.value])
            elif fact.tag == Tag.NAMED and source == SPEAKER:
                yield source, NAMED, Entity(PERSON, value), ""
            elif fact.tag == Tag.NAMED and source.unnamed:
                # "She's called Mia", after "I have a cat".
                self._latest = self._known[fold(value)] = [Entity(source.type, value)]
                yield SPEAKER, KINSHIP[source.type], Entity(source.type, value), source.name
            elif fact.tag == Tag.AGE:
                yield source, Tag.HAS_ATTRIBUTE.name, _make_target(Tag.HAS_ATTRIBUTE, value), "age"
            elif fact.tag != Tag.NAMED and not (source.type == ANIMAL and built_in(type).category == Category.WORK):
                yield source, type, _make_target(fact.tag, value), ""

    def _resolve(self, words: str) -> list[Entity]:
        if fold(words) in _HE_OR_SHE:
            return self._latest if len(self._latest) == 1 else []
        return self._known.get(fold(words), [Entity(PERSON, words)] if words.istitle() and _is_name(words) else [])


def has_pronoun(text: str) -> bool:
    return not _THIRD_PERSON.isdisjoint(re.findall(r"\w+", text.lower()))


def refers_back(sentences: Sequence[Sentence]) -> bool:
    """Whether a fact is about someone whom the turn does not introduce."""
    facts = [fact for sentence in sentences for fact in sentence.facts]
    return bool({fact.subject for fact in facts} - {None, *(fact.value for fact in facts)})


def find_favourite(text: str, sentences: Sequence[Sentence], liked: str) -> str:
    """Of which kind something is the favourite: "band". Empty if it is just liked."""
    kinds = (
        fact.value.of(text).lower()
        for sentence in sentences
        for fact in sentence.facts
        if fact.tag == Tag.FAVOURITE and fact.subject and fold(fact.subject.of(text)) in fold(liked)
    )
    return next(filter(_is_name, kinds), "")


def _list_sure(text: str, sentence: Sentence) -> list[Fact]:
    return [
        fact
        for fact in sentence.facts
        if sentence.lasting >= LASTING_FROM
        and fact.confidence >= (SURER_FROM if fact.tag in _RISKY else SURE_FROM)
        and fact.tag not in (*LEFT_TO_RULES, Tag.FAVOURITE)
        and _is_name(fact.value.of(text))
        and not _is_cut(fact.value, text)
    ]


def _is_cut(value: Span, text: str) -> bool:
    """It starts or stops inside a word such as "non-profit", or stops at a word that joins two."""
    around = f" {text} "
    return (
        bool(_HYPHENATED.match(around, value.end))
        or bool(_HYPHENATED.match(around, max(value.start - 1, 0)))
        or value.of(text).split()[-1] in _JOINING
    )


def _is_name(words: str) -> bool:
    """A scrubbed identifier, a pronoun or a whole clause is none."""
    return (
        len(words.split()) <= MOST_WORDS
        and fold(words) not in _PRONOUNS
        and words[0].isalnum()
        and (words[-1].isalnum() or words[-1] in "+#")
        and words.isprintable()
        and not {"<", ">", "_"} & set(words)
    )


def _make_target(tag: Tag, name: str) -> Entity:
    technology = load_technologies().get(fold(name)) if tag in (Tag.PREFERS, Tag.DISLIKES) else None
    return Entity(TECHNOLOGY if technology and not technology.ambiguous else built_in(tag.name).target, name)
