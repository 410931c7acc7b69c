"""Indexes a history in this process, as the server would, and matches its questions. Nothing is scrubbed."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID, uuid4

from benchmarks.ranking.histories import History, Question
from benchmarks.ranking.vectors import VectorCache
from memory.recall.index import Entry, Index
from memory.recall.pieces import cut_speakers, describe_pieces, hash_speaker, read_for_vector
from memory.recall.query import parse_query
from memory.recall.signals import Evidence
from memory.recall.topics import embed_topic

# The role of a turn that is a saved memory.
SAVED = ""


@dataclass(frozen=True)
class Matched:
    """The id of a source is its turn's place in the history."""

    history: History
    question: Question
    evidence: Evidence


def match_questions(history: History, vectors: VectorCache, model: str = "english") -> Iterator[Matched]:
    speakers = {hash_speaker(turn.name) for turn in history.turns if turn.name}
    threads = {turn.session: uuid4() for turn in history.turns if turn.role != SAVED}
    pieces = [
        (place, turn, piece)
        for place, turn in enumerate(history.turns)
        for piece in describe_pieces(turn.text, said_on=turn.said_at.date(), name=turn.name, role=turn.role)
    ]
    texts = [
        cut_speakers(read_for_vector(turn.text, piece.start, piece.end, role=turn.role), speakers)
        for _, turn, piece in pieces
    ]
    entries = [
        Entry(uuid4(), UUID(int=place), threads.get(turn.session), turn.said_at, place, **vars(piece), vector=vector)
        for (place, turn, piece), vector in zip(pieces, vectors.embed(model, texts), strict=True)
    ]
    index = Index()
    index.add(entries)
    for question in history.questions:
        query = parse_query(question.text, speakers=index.speakers, now=question.asked_at)
        matches = index.match(query.wanted_terms, embed_topic(model, query.topic))
        yield Matched(history, question, Evidence(query, matches))
