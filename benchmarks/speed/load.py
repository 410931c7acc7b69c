"""Bounded loads from several clients: throughput, and the server's memory as time goes by."""

import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from functools import partial
from statistics import fmean

from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import Connection
from benchmarks.speed.report import Target
from benchmarks.speed.server import time_read, time_write
from benchmarks.speed.texts import make_messages, make_queries
from benchmarks.speed.timing import WARM_UP, Latency

CLIENTS = (1, 8, 32)
MIX = {"/context": 6, "/search": 2, "/messages": 2}
MIXED_CLIENTS, MIXED_GAP_SECONDS = 4, 0.125
SAMPLES, STRETCHES = 60, 5

MEMORY_TARGET = Target("Under 1,000 MB", 1000)
DRIFT_TARGET = Target("Flat (within 5%)", 0.05)

SPLICED = (
    "Where more queries or messages are needed than the file has, each is the start of one joined to the end of "
    "another. No server is sent the same query twice."
)


def repeat_until(deadline: float, call: Callable[[], float], *, gap: float = 0) -> list[float]:
    """With `gap`, a call starts no sooner than that after the last one did."""
    seconds = []
    while time.perf_counter() < deadline:
        seconds.append(call())
        if gap > seconds[-1]:
            time.sleep(gap - seconds[-1])
    return seconds


def measure_throughput(bench: Bench) -> None:
    conversation, duration = bench.conversations[0], 1 if bench.quick else 5
    server = bench.start_server(conversation)
    queries, messages = make_queries(conversation), make_messages(conversation)
    connections, threads = [server.connect() for _ in range(max(CLIENTS))], bench.start_threads(max(CLIENTS))

    def call(path: str, client: int) -> float:
        if path == "/messages":  # To a subject of its own, as different people's writes are.
            return time_write(connections[client], f"writer-{client}", messages.splice())
        return time_read(connections[client], path, conversation.user_id, queries.splice())

    for path in MIX:
        for clients in CLIENTS:
            list(threads.map(partial(call, path), range(clients)))
            for _ in range(WARM_UP):
                call(path, 0)
            server.open_client().flush()
            started, cpu = time.perf_counter(), time.process_time()
            calls = [partial(call, path, client) for client in range(clients)]
            seconds = [
                each for times in threads.map(partial(repeat_until, started + duration), calls) for each in times
            ]
            elapsed = time.perf_counter() - started
            rate, own = len(seconds) / elapsed, (time.process_time() - cpu) / elapsed
            figure = f"{rate:,.0f} a second, {Latency.of(seconds)}; the clients took {own:.0%} of a core"
            bench.report.add(f"`{path}` with {clients} client{'s' * (clients > 1)}", figure, rate)
    bench.report.note(SPLICED)
    bench.report.note(f"Each load lasted {duration} s. The rate of `/messages` is of acknowledgements, not of workers.")


def average_stretches(samples: Sequence[float]) -> list[float]:
    size = len(samples)
    return [fmean(samples[at * size // STRETCHES : (at + 1) * size // STRETCHES]) for at in range(STRETCHES)]


def compute_drift(samples: Sequence[float]) -> float:
    """The last stretch against the second. The first fills caches and opens connections."""
    stretches = average_stretches(samples)
    return stretches[-1] / stretches[1] - 1


def measure_memory(bench: Bench) -> None:
    duration = 60 if bench.quick else 600
    server = bench.start_server(*bench.conversations)
    queries, messages = make_queries(*bench.conversations), make_messages(*bench.conversations)
    chance, threads = random.Random(0), bench.start_threads(MIXED_CLIENTS)

    def call(connection: Connection) -> float:
        (path,), user_id = chance.choices(list(MIX), list(MIX.values())), chance.choice(bench.conversations).user_id
        if path == "/messages":
            return time_write(connection, user_id, messages.splice())
        return time_read(connection, path, user_id, queries.splice())

    calls = [partial(call, server.connect()) for _ in range(MIXED_CLIENTS)]
    started = time.perf_counter()
    clients = [threads.submit(repeat_until, started + duration, each, gap=MIXED_GAP_SECONDS) for each in calls]
    samples = []
    for sample in range(1, SAMPLES + 1):
        done, _ = wait(clients, started + sample * duration / SAMPLES - time.perf_counter(), FIRST_EXCEPTION)
        for client in done:
            client.result()  # A failed request ends the run now, rather than after ten minutes.
        samples.append(server.program.read_pss_megabytes())
    seconds = [each for client in clients for each in client.result()]

    add, rate, drift = bench.report.add, len(seconds) / duration, compute_drift(samples)
    course = ", ".join(f"{megabytes:,.0f}" for megabytes in average_stretches(samples))
    add(f"A mixed load of {duration} s", f"{rate:.0f} a second, {Latency.of(seconds)}", rate)
    add("Memory of all of `serve` (PSS), at its highest", f"{max(samples):,.0f} MB", max(samples), MEMORY_TARGET)
    add("Its course, by fifths of the load", f"{course} MB: {drift:+.1%} from the second", drift, DRIFT_TARGET)
    bench.report.note(SPLICED)
    shares = ", ".join(f"{weight / sum(MIX.values()):.0%} `{path}`" for path, weight in MIX.items())
    bench.report.note(f"The mixed load is {shares}, from {MIXED_CLIENTS} paced clients.")
