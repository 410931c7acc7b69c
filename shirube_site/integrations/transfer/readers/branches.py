"""Chat apps keep every turn that was edited or answered again, as a tree."""

from collections.abc import Mapping
from typing import Any

from shirube_site.integrations.transfer.rows import Contents

ABANDONED = "turns that an edit or another answer replaced"


def follow_branch(contents: Contents, turns: Mapping[str, Any], parents: Mapping[str, Any], leaf: Any) -> list[Any]:
    """The turns on the way from the root to `leaf`. A node need not have a turn."""
    path: dict[str, None] = {}
    while isinstance(leaf, str) and leaf in parents and leaf not in path:
        path[leaf], leaf = None, parents[leaf]
    kept = [turns[key] for key in reversed(path) if key in turns]
    if len(kept) < len(turns):
        contents.skipped[ABANDONED] += len(turns) - len(kept)
    return kept
