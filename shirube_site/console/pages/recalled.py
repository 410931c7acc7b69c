"""What was recalled and why, ready for `parts/recalled.html`. The scores are a run's; the text is read as it is now."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from graphapp.extraction.drafts import NAMED
from graphapp.models import OPERATOR, Assertion, Edge
from memory.models import Memory, Message, Subject, unexpired
from memory.recall.analysis import content_words, fold, keywords, stem
from memory.recall.families import find_relatives
from memory.recall.pieces import read_piece
from memory.recall.query import MAX_CHARACTERS
from shirube_site.console.pages.explorer import link_turns
from shirube_site.console.pages.run_wording import REASONS
from shirube_site.console.routing import ConsoleRequest, url_for
from shirube_site.context.fitting import Placed
from shirube_site.context.reasons import Recalled

Row = Message | Memory | Edge
GROUPS = PROFILE, FACTS, MEMORIES, DOCUMENTS, TURNS, LATEST = (
    "Standing profile",
    "Facts",
    "Memories",
    "Documents",
    "Turns",
    "This conversation",
)
MOST_WORDS = 6


class Explainer:
    """Use it in the tenant's scope, and hand its `rows` to `record_views`."""

    def __init__(
        self, request: ConsoleRequest, subject: Subject | None, recalled: Sequence[Recalled], at: datetime
    ) -> None:
        self._request, self._subject, self._recalled, self._at = request, subject, recalled, at
        ids = [UUID(each["id"]) for each in recalled if "id" in each]
        edges = list(Edge.objects.filter(id__in=ids).select_related("from_node", "to_node"))
        self.rows: list[Row] = [
            *edges,
            *Memory.objects.filter(unexpired(), id__in=ids),
            *Message.objects.filter(unexpired(), id__in=ids),
        ]
        self._by_id = {str(row.id): row for row in self.rows}
        self._turn_links = link_turns(request, ids)
        ends = [end for edge in edges for end in (edge.from_node_id, edge.to_node_id)]
        namings = Assertion.objects.filter(from_node__in=ends, type=NAMED, extractor=OPERATOR, said_at__gt=at)
        self._renamed = set(namings.values_list("from_node", flat=True))

    def explain(self, query: str, call: int | None = None) -> dict[str, list[dict[str, Any]]]:
        """The items of the context, or of one tool call, by group and then best first."""
        groups: dict[str, list[dict[str, Any]]] = {title: [] for title in GROUPS}
        wanted = _read_query_words(query)
        for noted in sorted(self._recalled, key=lambda noted: -noted.get("score", 0)):
            if noted.get("call") == call:
                row = self._by_id.get(noted.get("id", ""))
                groups[_choose_group(noted, row)].append(self._describe(noted, row, wanted))
        return {title: items for title, items in groups.items() if items}

    def _describe(self, noted: Recalled, row: Row | None, wanted: dict[str, set[str]]) -> dict[str, Any]:
        edited = self._was_edited(row)
        text = _read_text(row, None if edited else noted.get("span")) if row else ""
        wording = REASONS
        if not edited and (shared := _quote_shared_words(wanted, text)):
            wording = REASONS | {"words": shared}
        reasons = [(wording[code], added) for code, added in noted["reasons"]]
        described = {"row": row, "text": text, "edited": edited, "reasons": reasons, "url": self._link(noted, row)}
        return {**noted, **described, "is_shared": row and row.subject_id == row.tenant_id}

    def _was_edited(self, row: Row | None) -> bool:
        if isinstance(row, Edge):
            return not self._renamed.isdisjoint([row.from_node_id, row.to_node_id])
        return isinstance(row, Memory) and row.updated_at is not None and row.updated_at > self._at

    def _link(self, noted: Recalled, row: Row | None) -> str:
        match row:
            case Message():
                return self._turn_links.get(row.id, "")
            case Memory():
                return f"{url_for(self._request, 'subject_memories', row.subject_id)}?memory={row.id}"
            case Edge():
                return f"{url_for(self._request, 'graph', row.subject_id)}?fact={row.id}"
        return url_for(self._request, "graph", self._subject.id) if self._subject and noted["kind"] == "name" else ""


def _choose_group(noted: Recalled, row: Row | None) -> str:
    codes = {code for code, _ in noted["reasons"]}
    if Placed.STANDING in codes:
        return PROFILE
    if Placed.SESSION in codes:
        return LATEST
    if isinstance(row, Memory) and row.document_id:
        return DOCUMENTS
    return {"fact": FACTS, "memory": MEMORIES, "message": TURNS}[noted["kind"]]


def _read_text(row: Row, span: tuple[int, int] | None) -> str:
    if isinstance(row, Edge):
        return f"{row.from_node.name} {row.to_node.name} {row.detail}"
    return read_piece(row.content, *span, row.heading_path).strip() if span else row.content


def _read_query_words(query: str) -> dict[str, set[str]]:
    """Its words as they were typed, each with the keywords that it finds."""
    query = query[:MAX_CHARACTERS]
    typed = {fold(word): word for word in re.findall(r"\w+", query)}
    words = {stem(word): word for word in content_words(query)}
    return {typed.get(word, word): {root, *find_relatives(word)} for root, word in words.items()}


def _quote_shared_words(wanted: dict[str, set[str]], text: str) -> str:
    held = set(keywords(text))
    shared = [f"“{word}”" for word, found in wanted.items() if found & held][:MOST_WORDS]
    return f"Shares the word{'s' * (len(shared) > 1)} {', '.join(shared)}" if shared else ""
