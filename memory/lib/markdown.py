"""Cutting Markdown or plain text into sections. Each has its heading path as its first line."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from textwrap import wrap

import yaml
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

SECTION_CHARS = 2000
# A longer one is a paragraph that happens to stand above a rule.
HEADING_CHARS = 200
PATH_SEPARATOR = " > "

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:#.*\n)*[\w-]+:.*\n(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
# The scrubber's placeholders look like tags, but are in capitals.
_TAG = re.compile(r"</?[a-z!]")
_LINE_BREAK = re.compile(r"<br\b")


def parse_blocks(text: str) -> list[SyntaxTreeNode]:
    return SyntaxTreeNode(_PARSER.parse(text)).children


def find_lines(node: SyntaxTreeNode) -> slice:
    assert node.map
    return slice(*node.map)


def read_plain(node: SyntaxTreeNode) -> str:
    """Its words without their marks: a link's text, a code span's content. What is struck out no longer holds."""
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type == "html_inline" and _TAG.match(node.content):
        return ", " if _LINE_BREAK.match(node.content) else ""
    if node.type in ("s", "image"):
        return ""
    return "".join(map(read_plain, node.children)) if node.children or not node.token else node.content


def split_sections(text: str, name: str) -> Iterator[str]:
    """`name` heads what comes before the first heading, unless the front matter has a title."""
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    title = ""
    if front := _FRONT_MATTER.match(text):
        title, text = _read_title(front[1]), f"{front[1]}\n{text[front.end() :]}"
    lines = text.split("\n")
    # A comment in the front matter is no heading.
    unmarked = re.sub(r"(?m)^#", " ", front[1]) + text[len(front[1]) :] if front else text
    path = {1: title} if title else {}
    blocks: list[str] = []

    def close(*, has_subsections: bool) -> Iterator[str]:
        heading = PATH_SEPARATOR.join(path.values()) or _fit_heading(name)
        yield from (f"{heading}\n{body}" for body in _pack(blocks, "\n\n"))
        if path and not blocks and not has_subsections:
            yield heading

    done = 0
    for node in parse_blocks(unmarked):
        span = find_lines(node)
        # Definitions of links are in no block.
        blocks += _cut_lines(lines[done : span.start])
        done = span.stop
        if node.type == "heading" and 0 < len(heading := _fit_heading(read_plain(node))) <= HEADING_CHARS:
            level = int(node.tag[1])
            yield from close(has_subsections=level > max(path, default=0))
            path, blocks = {above: each for above, each in path.items() if above < level} | {level: heading}, []
        else:
            blocks += _cut_block(node, lines)
    blocks += _cut_lines(lines[done:])
    yield from close(has_subsections=False)


def _read_title(front_matter: str) -> str:
    try:
        title = yaml.load(front_matter, yaml.BaseLoader).get("title")
    except (yaml.YAMLError, AttributeError, RecursionError):
        return ""
    return _fit_heading(title)[:HEADING_CHARS] if isinstance(title, str) else ""


def _fit_heading(text: str) -> str:
    return " ".join(text.split()).replace(PATH_SEPARATOR, " › ")


def _cut_block(node: SyntaxTreeNode, lines: list[str]) -> list[str]:
    """One piece if it fits a section. Every piece of a table has its header, and every piece of code its fence."""
    own = lines[find_lines(node)]
    if len("\n".join(own)) > SECTION_CHARS and len(header := "\n".join(own[:2])) < SECTION_CHARS:
        if node.type == "table":
            return [f"{header}\n{rows}" for rows in _cut_lines(own[2:])]
        if node.type == "fence":
            return [f"{own[0]}\n{code}\n{node.markup}" for code in _cut_lines(node.content.split("\n"))]
    if node.type.endswith("_list"):
        starts = [*(find_lines(item).start for item in node.children), find_lines(node).stop]
        items = ["\n".join(lines[start:stop]) for start, stop in pairwise(starts)]
        if max(map(len, items)) <= SECTION_CHARS:
            own = items
    return _cut_lines(own)


def _cut_lines(lines: Iterable[str]) -> list[str]:
    short = (
        part
        for line in lines
        for part in (wrap(line, SECTION_CHARS, break_on_hyphens=False) if len(line) > SECTION_CHARS else [line])
    )
    return [piece.strip("\n").rstrip() for piece in _pack(short, "\n") if piece.strip()]


def _pack(pieces: Iterable[str], joint: str) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for piece in pieces:
        if held and size + len(piece) > SECTION_CHARS:
            yield joint.join(held)
            held, size = [], 0
        held.append(piece)
        size += len(piece) + len(joint)
    if held:
        yield joint.join(held)
