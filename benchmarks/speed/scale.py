"""`/context` as the data grows. Each size has a server and a database of its own, and they take turns."""

import sys
from collections.abc import Callable, Sequence
from itertools import accumulate, cycle
from typing import Literal

from benchmarks.client import BenchmarkError
from benchmarks.locomo import Conversation
from benchmarks.speed.bench import Bench
from benchmarks.speed.report import Target
from benchmarks.speed.server import Server
from benchmarks.speed.texts import make_queries
from benchmarks.speed.timing import WARM_UP, Latency, interleave

SUBJECT_TARGETS = {10: Target("At most 1.3 times", 1.3), 100: Target("At most 1.3 times", 1.3)}
HISTORY_TARGETS = {10: Target("At most 2 times", 2), 100: Target("At most 5 times", 5)}

COPIED = (
    "The larger sets were made by copying embedded rows in SQL, with ids, sessions, revisions and graph rows of their "
    "own, and then vacuumed. Further subjects are copies of the first conversation. A longer history is the file's "
    "conversations in one subject, sent through the API and then repeated as new sessions."
)


def grow(bench: Bench, server: Server, kind: Literal["subjects", "history"], user_id: str, total: int) -> None:
    server.run(sys.executable, "-m", "benchmarks.speed.copying", kind, user_id, str(total))
    server.open_client().flush()
    bench.report.note(COPIED)


def vacuum(server: Server) -> None:
    """Or PostgreSQL would do this by itself, in the middle of the measurement."""
    with server.open_database() as admin:
        admin.execute("VACUUM ANALYZE")
        admin.execute("CHECKPOINT")


def start_copy(bench: Bench, stopped: Server) -> Server:
    server = bench.copy_server(stopped)
    server.start()
    return server


def make_reader(
    server: Server, conversation: Conversation, user_ids: Sequence[str]
) -> tuple[Callable[[], float], list[float]]:
    """A timed read of each subject in turn, and the times of the first request for each."""
    vacuum(server)
    connection, queries, turns = server.connect(), make_queries(conversation), cycle(user_ids)
    answered: list[bool] = []

    def read(query: str) -> float:
        reply = connection.post("/context", {"user_id": next(turns), "query": query})
        answered.append(bool(reply.json()["items"]))
        return reply.seconds

    # A subject without data warms the process, so that a first request pays for its own subject alone.
    connection.post("/context", {"user_id": "nobody", "query": queries.splice()})
    cold = [read(queries.splice()) for _ in user_ids]
    for _ in range(WARM_UP):
        read(queries.splice())
    if sum(answered) < len(answered) / 2:
        raise BenchmarkError("Most contexts were empty, so the copied rows are not what the server reads.")
    return lambda: read(queries.take()), cold


def time_readers(bench: Bench, readers: dict[int, Callable[[], float]]) -> dict[int, Latency]:
    return interleave(readers, count=30 if bench.quick else 200)


def report_growth(bench: Bench, measure: str, latency: Latency, base: Latency, target: Target) -> None:
    ratio = latency.p50 / base.p50
    bench.report.add(measure, f"{ratio:.2f} times: {latency}", ratio, target)


def measure_subjects(bench: Bench) -> None:
    conversation = bench.conversations[0]
    user_id = conversation.user_id
    loaded = bench.start_server(conversation)
    loaded.stop()
    servers = {total: start_copy(bench, loaded) for total in (1, *SUBJECT_TARGETS)}
    for total in SUBJECT_TARGETS:
        grow(bench, servers[total], "subjects", user_id, total)
    readers, cold = {}, {}
    for total, server in servers.items():
        user_ids = [user_id, *(f"{user_id}-{number}" for number in range(1, total))]
        readers[total], cold[total] = make_reader(server, conversation, user_ids)
    warm = time_readers(bench, readers)
    bench.report.add("`/context` with one subject", warm[1], warm[1].p50)
    for total, target in SUBJECT_TARGETS.items():
        report_growth(bench, f"`/context` with {total} subjects, asked in turn", warm[total], warm[1], target)
    first = Latency.of(cold[max(cold)])
    bench.report.add(f"The first, cold `/context` for each of the {max(cold)}", first, first.p50)


def join_others(conversations: Sequence[Conversation], *, most_turns: int) -> Conversation:
    """The other conversations' sessions, as more of the first one's history."""
    sessions = [turns for conversation in conversations[1:] for turns in conversation.sessions.values()]
    totals = accumulate(map(len, sessions))
    kept = [turns for turns, total in zip(sessions, totals, strict=True) if total <= most_turns]
    return Conversation(conversations[0].user_id, {f"other-{at}": turns for at, turns in enumerate(kept)}, [])


def measure_history(bench: Bench) -> None:
    conversation = bench.conversations[0]
    user_id, turns = conversation.user_id, len(conversation.turns)
    loaded = bench.start_server(conversation)
    loaded.stop()
    longer = start_copy(bench, loaded)
    longer.load(join_others(bench.conversations, most_turns=(min(HISTORY_TARGETS) - 1) * turns))
    longer.stop()
    servers = {times: start_copy(bench, longer if times > 1 else loaded) for times in (1, *HISTORY_TARGETS)}
    for times in HISTORY_TARGETS:
        grow(bench, servers[times], "history", user_id, times * turns)
    readers, cold = {}, {}
    for times, server in servers.items():
        readers[times], (cold[times],) = make_reader(server, conversation, [user_id])
    warm = time_readers(bench, readers)
    bench.report.add(f"`/context` with a history of {turns} turns", warm[1], warm[1].p50)
    for times, target in HISTORY_TARGETS.items():
        report_growth(bench, f"`/context` with {times} times the history", warm[times], warm[1], target)
    for times, seconds in cold.items():
        first = seconds * 1000
        bench.report.add(f"The first, cold `/context` at {times * turns:,} turns", f"{first:,.0f} ms", first)
