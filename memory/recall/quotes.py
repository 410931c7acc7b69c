"""An inferred memory in a person's own words, and the messages that it quotes, which a search finds as well."""

import re
from collections.abc import Iterable
from functools import cache
from uuid import UUID

from memory.models import Memory, Message
from memory.recall.analysis import fold

_WORD = re.compile(r"\w+")


def read_words(text: str) -> str:
    """Spaced so that one result is found in another only as whole words."""
    return f" {' '.join(_WORD.findall(fold(text)))} "


def list_quoted(source: Message | Memory) -> list[UUID]:
    """The messages whose words it has."""
    return source.source_ids if isinstance(source, Memory) and source.is_quote else []


def find_echoes(sources: Iterable[Message | Memory]) -> set[UUID]:
    """Of a quotation and a message that it holds whole, the later one, unless the earlier is itself an echo."""
    by_id, words = {source.id: source for source in sources}, cache(read_words)
    twins: dict[UUID, set[UUID]] = {source_id: set() for source_id in by_id}
    for source in by_id.values():
        for message in filter(None, map(by_id.get, list_quoted(source))):
            if words(message.content) in words(source.content):
                twins[source.id].add(message.id)
                twins[message.id].add(source.id)
    echoes: set[UUID] = set()
    for source_id, others in twins.items():
        if source_id not in echoes:
            echoes |= others
    return echoes
