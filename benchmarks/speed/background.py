"""What the workers' work costs a reader, and how soon it shows."""

import random
import time
from collections.abc import Callable
from threading import Event

from benchmarks.client import BenchmarkError
from benchmarks.locomo import store_conversation
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import Connection
from benchmarks.speed.report import Target
from benchmarks.speed.server import time_read
from benchmarks.speed.texts import make_queries
from benchmarks.speed.timing import WARM_UP, Latency

# Without a pause, the reader would itself take one of the importer's cores.
READ_PAUSE_SECONDS = 0.02
POLL_SECONDS = 0.02
GIVE_UP_SECONDS = 30
# Longer than the default gap between two runs of Extract or Relate, and uneven, so as not to keep step with a timer.
IDLE_SECONDS = (0.5, 0.8)

CONTENTION_TARGET = Target("At most 3 times", 3)
GRAPH_TARGET = Target("p95 under 500 ms", 500)


def measure_contention(bench: Bench) -> None:
    conversation, idle_count = bench.conversations[0], 20 if bench.quick else 100
    server = bench.start_server(conversation)
    importer = server.open_client(server.create_tenant("importer"))
    connection, queries = server.connect(), make_queries(conversation)

    def read() -> float:
        time.sleep(READ_PAUSE_SECONDS)
        return time_read(connection, "/context", conversation.user_id, queries.splice())

    def read_until(is_over: Callable[[], bool]) -> list[float]:
        seconds = [read()]
        while not is_over():
            seconds.append(read())
        return seconds

    sent = Event()

    def run_import() -> None:
        try:
            for each in bench.conversations:
                store_conversation(importer, each)
        finally:
            sent.set()
        importer.flush()

    idle = [read() for _ in range(WARM_UP + idle_count)][WARM_UP:]
    importing = bench.start_threads(1).submit(run_import)
    sending = read_until(sent.is_set)
    busy = sending + read_until(importing.done)
    importing.result()
    idle += [read() for _ in range(idle_count)]

    add, at_rest, at_work, at_worst = bench.report.add, Latency.of(idle), Latency.of(busy), Latency.of(sending)
    turns, ratio = sum(len(each.turns) for each in bench.conversations), at_work.p95 / at_rest.p95
    add("`/context` before and after another tenant's import", at_rest, at_rest.p95)
    add(f"`/context` during that import of {turns:,} turns, until they are in the graph", at_work, at_work.p95)
    add("`/context` in its first stretch, while the turns are being sent", at_worst, at_worst.p95)
    add("`/context` p95 during the import against idle", f"{ratio:.2f} times", ratio, CONTENTION_TARGET)


def time_fact(connection: Connection, user_id: str, project: str) -> float:
    """From sending a message until a read of the graph returns its fact."""
    message = {"role": "user", "content": f"I am working on a project called {project}."}
    started = time.perf_counter()
    connection.post("/messages", {"user_id": user_id, "session_id": "live", "messages": [message]})
    while not connection.post("/graph/query", {"user_id": user_id, "to": project}).json()["edges"]:
        if time.perf_counter() - started > GIVE_UP_SECONDS:
            raise BenchmarkError(f"{message['content']!r} did not reach the graph.")
        time.sleep(POLL_SECONDS)
    return time.perf_counter() - started


def measure_graph_delay(bench: Bench) -> None:
    conversation = bench.conversations[0]
    server = bench.start_server(conversation)
    connection, client, chance = server.connect(), server.open_client(), random.Random(0)
    seconds = []
    for _ in range(1 + (8 if bench.quick else 40)):
        time.sleep(chance.uniform(*IDLE_SECONDS))
        project = "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4)).title()
        seconds.append(time_fact(connection, conversation.user_id, project))
        client.flush()
    delay = Latency.of(seconds[1:])
    bench.report.add("One message until its fact is in the graph, idle server", delay, delay.p95, GRAPH_TARGET)
    bench.report.note(f"The graph was polled with pauses of {POLL_SECONDS * 1000:.0f} ms, which its delay includes.")
