"""A recalled text in a context, and what it takes to tell whether another says the same."""

from dataclasses import dataclass

from django.utils.functional import cached_property

from memory.models import Memory
from memory.recall.analysis import fold
from memory.recall.pieces import find_sentences
from memory.recall.quotes import read_words
from memory.recall.search import Hit
from shirube_site.context import layout


@dataclass
class Entry:
    hit: Hit
    heading: str
    line: str = ""
    tokens: int = 0

    @property
    def is_cut(self) -> bool:
        return self.hit.text.strip() != self.hit.source.content.strip()

    def holds(self, words: str) -> bool:
        return read_words(words) in self.words

    @cached_property
    def words(self) -> str:
        return read_words(self.hit.text)

    @cached_property
    def point(self) -> str:
        """Its last sentence. In a quotation, what stands before that is only there to explain it."""
        return read_words(self._sentences[-1])

    @cached_property
    def sentences(self) -> set[tuple[str, str]]:
        """With who said them and, for an event, when: "I won!" from two people, or on two days, is two things."""
        source = self.hit.source
        if isinstance(source, Memory):
            day = source.created_at.date().isoformat() if source.type == Memory.Type.EPISODIC else ""
            origin = layout.read_said_by(source) + source.speaker + source.heading_path + day
        else:
            origin = source.name
        return {(origin, fold(sentence).strip().rstrip(".!")) for sentence in self._sentences}

    @cached_property
    def _sentences(self) -> list[str]:
        text = self.hit.text
        return [text[start:end] for start, end in find_sentences(text)] or [text]
