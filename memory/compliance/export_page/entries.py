"""What the page is made of: groups of entries, each a text with its notes and details."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt

from memory.compliance.export_page.language import Language, spell_out

UUID_SHAPE = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LETTERS = re.compile(r"[^\W\d_]+")

# No HTML, links or images: stored text must not run or load anything.
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    ["heading", "list", "table", "fence", "blockquote", "emphasis", "backticks", "newline"]
)
# A heading in a message is not one of the page's.
_MARKDOWN.add_render_rule("heading_open", lambda *_: "<p><strong>")
_MARKDOWN.add_render_rule("heading_close", lambda *_: "</strong></p>")


@dataclass
class Entry:
    text: str = ""
    # Who said it, or what it is.
    label: str = ""
    when: str = ""
    notes: list[str] = field(default_factory=list)
    details: list[tuple[str, str]] = field(default_factory=list)
    # What stands behind it: quotations, or earlier wordings.
    behind: list["Entry"] = field(default_factory=list)
    # A class of the page's style sheet.
    style: str = ""
    is_markdown: bool = False

    @property
    def html(self) -> str:
        """Empty unless it is Markdown that can be laid out without losing a word, as a ragged table would."""
        html = _MARKDOWN.render(self.text) if self.is_markdown else ""
        return mark_safe(html) if set(_LETTERS.findall(self.text)) <= set(_LETTERS.findall(html)) else ""


@dataclass
class Group:
    title: str
    entries: list[Entry]
    about: str = ""


def list_details(value: Any, language: Language, label: str = "") -> list[tuple[str, str]]:
    """Any JSON as labelled lines."""
    return list(dict.fromkeys(_flatten(value, language, label)))


def _flatten(value: Any, language: Language, label: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, language, " › ".join(filter(None, [label, spell_out(key)])))
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(item, language, label)
    elif isinstance(value, bool):
        yield label, language.words["booleans"][value]
    elif value not in (None, ""):
        yield label, str(value)


def list_metadata(row: dict[str, Any], language: Language) -> list[tuple[str, str]]:
    """Without the id of the run that stored it."""
    metadata = dict(row["metadata"])
    if UUID_SHAPE.fullmatch(str(metadata.get("run_id"))):
        del metadata["run_id"]
    return list_details(metadata, language)
