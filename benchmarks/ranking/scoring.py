"""What was found for a question, in this process or through the API, and the figures that follow from that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, islice
from secrets import token_urlsafe
from uuid import UUID

import numpy as np

from benchmarks.client import Client
from benchmarks.locomo import MESSAGES_A_REQUEST
from benchmarks.ranking.histories import History, Question, Turn
from benchmarks.ranking.matching import Matched
from memory.models import Message
from memory.recall.ranking import rank
from memory.recall.search import make_hits
from shirube_site.context.builder import DEFAULT_TOKENS, count_places
from shirube_site.context.fitting import Profile, fit_context
from shirube_site.context.layout import Printer
from shirube_site.context.offers import SURROUNDED

RESULTS = 100


@dataclass(frozen=True)
class Found:
    history: History
    question: Question
    # Best first.
    results: list[Turn]
    in_context: list[Turn]

    def share_in(self, turns: list[Turn]) -> float:
        return len(self.question.evidence & {turn.id for turn in turns}) / len(self.question.evidence)

    def recall(self) -> float:
        return self.share_in(self.results[:10])

    def has_all_sessions(self) -> float:
        wanted = {turn.session for turn in self.history.turns if turn.id in self.question.evidence}
        return wanted <= set(list(dict.fromkeys(turn.session for turn in self.results))[:5])

    def share_in_context(self) -> float:
        return self.share_in(self.in_context)


def find_in_process(matched: Matched, weights: Mapping[str, float]) -> Found:
    """The context is the server's, but of messages alone: nothing has been extracted."""
    turns, evidence = matched.history.turns, matched.evidence
    ranked = rank(evidence, np.ones(len(evidence.rows), bool), limit=RESULTS, message_weights=weights)

    def read(_: list[UUID], ids: list[UUID]) -> dict[UUID, Message]:
        return {each: _make_message(each, turns[each.int]) for each in ids}

    best = [each for each in ranked[: count_places(DEFAULT_TOKENS)] if each.relevant]
    context = fit_context(
        profile=Profile(),
        facts=[],
        hits=make_hits(evidence, best, read, surrounded=SURROUNDED),
        latest=[],
        printer=Printer(matched.question.asked_at, lambda _: ()),
        max_tokens=DEFAULT_TOKENS,
    )
    results, in_context = (
        [turns[each.source_id.int] for each in ranked],
        [turns[h.source.id.int] for h in context.items],
    )
    return Found(matched.history, matched.question, results, in_context)


def _make_message(key: UUID, turn: Turn) -> Message:
    return Message(
        id=key,
        subject_id=key,
        content=turn.text,
        role=turn.role,
        name=turn.name,
        created_at=turn.said_at,
        sequence=key.int,
    )


def find_through_api(client: Client, history: History) -> Iterator[Found]:
    user, stored = {"user_id": token_urlsafe(9)}, dict[str, Turn]()
    for session, group in groupby(history.turns, lambda turn: turn.session):
        while turns := list(islice(group, MESSAGES_A_REQUEST)):
            messages = [
                {
                    "role": turn.role,
                    "name": turn.name or None,
                    "content": turn.text,
                    "created_at": turn.said_at.isoformat(),
                }
                for turn in turns
            ]
            ids = client.post("/messages", user | {"session_id": session, "messages": messages}).json()["message_ids"]
            stored |= zip(ids, turns, strict=True)
    client.flush()
    for question in history.questions:
        asked = user | {"query": question.text, "now": question.asked_at.isoformat()}
        results = client.post("/search", {**asked, "kinds": ["message"], "limit": RESULTS}).json()["results"]
        items = client.post("/context", asked).json()["items"]
        used = [stored[each] for item in items for each in (item["id"], *item["sources"]) if each in stored]
        yield Found(history, question, [stored[hit["id"]] for hit in results], used)
