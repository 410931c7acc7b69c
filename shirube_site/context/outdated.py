"""What in the recalled sources is no longer true: which of them to leave out, and where to mark the others."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from uuid import UUID

from graphapp.query.context_sql import Outdated, Stated
from graphapp.query.questions import Question
from memory.models import Memory, Message
from memory.recall.analysis import keywords
from memory.recall.pieces import find_sentences

# The place of a mark that is about the whole text. Any other stands after the words that it is about.
WHOLE = 0
# A text with no more keywords than this for each of its facts says nothing else.
KEYWORDS_A_FACT = 4
# Stands for the type of a fact, where a message is quoted by a memory that has been replaced.
_REPLACED = ""


def list_stating(sources: Sequence[Message | Memory]) -> list[UUID]:
    """The sources whose facts `Staleness` needs. An inferred memory has none of its own: its last message has them."""
    return [_find_origin(source) for source in sources]


def _find_origin(source: Message | Memory) -> UUID:
    inferred = isinstance(source, Memory) and source.source_ids and not source.is_summary
    return source.source_ids[-1] if isinstance(source, Memory) and inferred else source.id


def _locate(words: str, text: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
    pattern = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)", re.IGNORECASE)
    return pattern.search(text, start, len(text) if end is None else end) if words else None


class Staleness:
    def __init__(self, sources: Sequence[Message | Memory], outdated: Outdated) -> None:
        self._outdated = outdated
        self._replaced: dict[UUID, list[Memory]] = defaultdict(list)
        for memory in sources:
            if isinstance(memory, Memory) and memory.replaced_by_id:
                for message_id in memory.source_ids:
                    self._replaced[message_id].append(memory)

    def find_marks(self, source: Message | Memory) -> list[int]:
        """The places in its text."""
        facts = list(self._list_facts(source))
        if _is_replaced(source) or _has_ended(source, facts):
            return [WHOLE]
        return sorted({fact.end for fact in facts if fact.ended or fact.rejected})

    def misleads(self, source: Message | Memory, question: Question) -> bool:
        """Whether all that it says has ended, while the question is about how that is now."""
        if question.about_past or _is_replaced(source):
            return not question.about_past
        facts = [fact._replace(rejected=False) for fact in self._list_facts(source)]
        asked = any(fact.type in (_REPLACED, *question.relations) or not question.words for fact in facts)
        return asked and _has_ended(source, facts)

    def _list_facts(self, source: Message | Memory) -> Iterator[Stated]:
        """Each narrowed to the name of its target, where the text has that."""
        origin, text = _find_origin(source), source.content
        stated = self._outdated.get(origin, [])
        for fact in stated:
            if found := _locate(fact.target, text, *((fact.start, fact.end) if origin == source.id else ())):
                yield fact._replace(start=found.start(), end=found.end())
            elif origin == source.id:
                yield fact._replace(end=min(fact.end, len(text)) or len(text))
        for memory in self._replaced.get(source.id, []):
            # A quotation may start with the question that it answers, and an LLM's words are its own.
            found = _locate(memory.content.rpartition("” ")[2], text)
            start, end = found.span() if found else (0, len(text))
            if not any(fact.ended and fact.start < end and start < fact.end for fact in stated):
                yield Stated(_REPLACED, "", start, end, ended=True)


def _is_replaced(source: Message | Memory) -> bool:
    return isinstance(source, Memory) and source.replaced_by_id is not None


def _has_ended(source: Message | Memory, facts: Sequence[Stated]) -> bool:
    """Whether it has nothing but facts that no longer hold."""
    if not facts or not all(fact.ended or fact.rejected for fact in facts):
        return False
    covered = sum(len(keywords(source.content[fact.start : fact.end])) - 1 + KEYWORDS_A_FACT for fact in facts)
    return len(keywords(source.content)) <= covered and len(find_sentences(source.content)) <= len(facts)
