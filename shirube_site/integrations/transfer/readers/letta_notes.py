"""A Letta agent's memory blocks and archival passages, as memories. The agent wrote them, so "I" is not the person."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from memory.lib.categories import Category
from memory.lib.markdown import split_sections
from memory.models import Message
from shirube_site.context.layout import SAID_BY
from shirube_site.integrations.transfer.free_types import spell_out

# Words of a block's label.
PERSON_LABELS = {"human", "user", "customer"}
AGENT_LABELS = {"persona", "soul", "system", "agent", "assistant", "self"}

_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ee]u|[Mm]eus?|[Mm]inhas?)\b")
_LINE = re.compile(r"(?P<indent>\s*)(?:(?P<hashes>#+) +|(?P<bullet>[-–—*+•]|\d+[.)]) +)?(?P<text>.*)")
# A form that the agent has yet to fill in.
_UNFILLED = re.compile(r".*: *(?:\?+|\[?unknown\]?)", re.IGNORECASE)


def describe_note(text: str) -> dict[str, Any]:
    if _FIRST_PERSON.search(text):
        return {"content": f"From the agent's notes: {text}", "feeds_graph": False}
    return {"content": text}


def split_block(label: str, text: str) -> list[dict[str, Any]] | None:
    """None for a block that describes the agent."""
    title = spell_out(label)
    words = set(re.findall(r"\w+", title))
    if words & PERSON_LABELS:
        return [describe_note(line) for line in _list_lines(text) if not _UNFILLED.fullmatch(line)]
    if words & AGENT_LABELS:
        return None
    aside = {"feeds_graph": False, "category": Category.OTHER, "metadata": {SAID_BY: Message.Role.ASSISTANT.value}}
    return [{"content": section} | aside for section in split_sections(text, title)]


def _list_lines(text: str) -> Iterator[str]:
    """Each behind the headings that it stands under, so that it can be understood alone."""
    headings: list[tuple[tuple[int, int], str]] = []
    lines = [match for line in text.splitlines() if (match := _LINE.match(line)) and any(map(str.isalnum, line))]
    for line, following in zip_longest(lines, lines[1:]):
        depth, words = _find_depth(line), line["text"].replace("**", "").strip()
        headings = [heading for heading in headings if heading[0] < depth]
        if line["hashes"] or (following and _find_depth(following) > depth and words.endswith(":")):
            headings.append((depth, words.rstrip(":")))
            continue
        yield ": ".join([*(heading for _, heading in headings), words])
        # "Sister: Noor" also says whom the lines that are indented under it are about.
        headings.append(((depth[0], 1), words))


def _find_depth(line: re.Match[str]) -> tuple[int, int]:
    """A heading is above any other line, and a plain line above a bullet beside it."""
    return (0, len(line["hashes"])) if line["hashes"] else (1 + len(line["indent"]), bool(line["bullet"]))
