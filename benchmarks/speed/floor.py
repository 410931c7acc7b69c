"""Reads against the least that a search by meaning can cost: embedding the query, and one exact pgvector query."""

import time
from collections.abc import Callable

from pgvector import HalfVector
from pgvector.psycopg import register_vector

from benchmarks.locomo import Conversation
from benchmarks.speed.bench import Bench
from benchmarks.speed.report import Target
from benchmarks.speed.server import Server, time_read, time_write
from benchmarks.speed.texts import FreshTexts, make_messages, make_queries
from benchmarks.speed.timing import WARM_UP, Latency, interleave
from memory.recall.encoder import Embedder

CONTEXT_TARGET = Target("At most 3 times", 3)


def prepare_floor(bench: Bench, server: Server, conversation: Conversation) -> Callable[[str], float]:
    """pgvector at its best: a narrow table of half vectors, a prepared statement, no HTTP and no row-level security."""
    with server.open_database() as admin:
        admin.execute("CREATE DATABASE floor")
    database = bench.cleanup.enter_context(server.open_database("floor"))
    embedder = Embedder(bench.model)
    database.execute("CREATE EXTENSION vector")
    register_vector(database)
    database.execute("CREATE TABLE turn (id integer, embedding halfvec)")
    vectors = embedder.embed([turn["content"] for turn in conversation.turns.values()])
    database.cursor().executemany("INSERT INTO turn VALUES (%s, %b)", enumerate(map(HalfVector, vectors)))
    database.execute("VACUUM ANALYZE turn")

    def time_search(query: str) -> float:
        started = time.perf_counter()
        vector = HalfVector(embedder.embed([query])[0])
        database.execute("SELECT id FROM turn ORDER BY embedding <=> %b LIMIT 10", [vector], prepare=True).fetchall()
        return time.perf_counter() - started

    return time_search


def measure_floor(bench: Bench) -> None:
    conversation = bench.conversations[0]
    user_id, count = conversation.user_id, 40 if bench.quick else 300
    server = bench.start_server(conversation)
    time_floor = prepare_floor(bench, server, conversation)
    connection, released = server.connect(), bench.start_release(conversation).connect()
    queries, floor_queries, released_queries = (make_queries(conversation) for _ in range(3))

    def time_reads(count: int, take: Callable[[FreshTexts], str]) -> dict[str, Latency]:
        calls = {
            "floor": lambda: time_floor(take(floor_queries)),
            "context": lambda: time_read(connection, "/context", user_id, take(queries)),
            "search": lambda: time_read(connection, "/search", user_id, take(queries)),
            "released": lambda: time_read(released, "/context", user_id, take(released_queries)),
        }
        return interleave(calls, count=count)

    time_reads(WARM_UP, FreshTexts.splice)
    reads = time_reads(count, FreshTexts.take)
    add, ratio = bench.report.add, reads["context"].p50 / reads["floor"].p50
    add("The floor: embed the query, one exact pgvector query", reads["floor"], reads["floor"].p50)
    add(f"`/search`, one conversation of {len(conversation.turns)} turns", reads["search"], reads["search"].p50)
    add("`/context`, the same", reads["context"], reads["context"].p50)
    add("`/context` of the release, which has no standing profile", reads["released"], reads["released"].p50)
    add("`/context` p50 against the floor", f"{ratio:.2f} times", ratio, CONTEXT_TARGET)

    messages = make_messages(conversation)
    seconds = [time_write(connection, user_id, messages.splice()) for _ in range(WARM_UP + count)]
    writes = Latency.of(seconds[WARM_UP:])
    add("`POST /messages` until acknowledged, back to back", writes, writes.p50)
