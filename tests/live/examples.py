"""The examples of docs/integrations.md, by their headings, and those that other pages open with."""

import re
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "integrations.md").read_text()


@dataclass(frozen=True)
class Example:
    language: str
    code: str
    shown: str

    def aim_at(self, server):
        return self.code.replace("http://localhost:8000", server.url)


def _read(section):
    """Anything but one example and what it prints fails here, so no block of the page goes untested."""
    (language, code), (_, shown) = re.findall(r"```(\w*)\n(.*?)```", section, re.DOTALL)
    return Example(language, code, shown.strip())


def read_opening(page):
    return _read(page.read_text().partition("\n## ")[0])


EXAMPLES = {section.partition("\n")[0]: _read(section) for section in PAGE.split("\n## ")[1:]}
# Run by test_mem0_and_mcp.py, in the one process that imports mem0, which is slow.
MEM0_EXAMPLE = EXAMPLES.pop("mem0's client")
# The example that each of these pages opens with.
OPENINGS = {name: read_opening(DOCS / f"{name}.md") for name in ("memory", "context", "recall", "graph")}
