"""Throughput: bounded loads from several clients, on this version and on the release."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from benchmarks.speed.bench import Bench
from benchmarks.speed.report import Target
from benchmarks.speed.server import Server, time_read, time_write
from benchmarks.speed.texts import make_messages, make_queries
from benchmarks.speed.timing import WARM_UP, Latency

PATHS, CLIENTS = ("/context", "/search", "/messages"), (1, 8, 32)
# The load that is also put on the release.
COMPARED = ("/context", 8)

THROUGHPUT_TARGET = Target("At least 1.5 times", 1.5, is_minimum=True)

SPLICED = (
    "Where more queries or messages are needed than the file has, each is the start of one joined to the end of "
    "another. No server is sent the same query twice."
)


def repeat_until(deadline: float, call: Callable[[], float], *, gap: float = 0) -> list[float]:
    """With `gap`, a call starts no sooner than that after the last one did."""
    seconds = []
    while time.perf_counter() < deadline:
        seconds.append(call())
        time.sleep(max(0, min(gap - seconds[-1], deadline - time.perf_counter())))
    return seconds


@dataclass
class Tally:
    """Of one load, which may be run in several turns."""

    seconds: list[float] = field(default_factory=list)
    elapsed: float = 0
    clients_cpu: float = 0
    server_cpu: float = 0

    @property
    def rate(self) -> float:
        return len(self.seconds) / self.elapsed

    def __str__(self) -> str:
        return (
            f"{self.rate:,.0f} a second, {Latency.of(self.seconds)}; the server took "
            f"{self.server_cpu / self.elapsed:.0%} of a core, and the clients {self.clients_cpu / self.elapsed:.0%}"
        )


class Clients:
    """Of one server. Each has a connection of its own."""

    def __init__(self, bench: Bench, server: Server) -> None:
        self._server, self._conversation = server, bench.conversations[0]
        self._queries, self._messages = make_queries(self._conversation), make_messages(self._conversation)
        self._connections = [server.connect() for _ in range(max(CLIENTS))]
        self._threads = bench.start_threads(max(CLIENTS))

    def _call(self, path: str, client: int) -> float:
        if path == "/messages":  # To a subject of its own, as different people's writes are.
            return time_write(self._connections[client], f"writer-{client}", self._messages.splice())
        return time_read(self._connections[client], path, self._conversation.user_id, self._queries.splice())

    def run(self, path: str, clients: int, duration: float, tally: Tally) -> Tally:
        # Each load connects anew, as its clients would, and leaves no idle connection to sway where the next ones go.
        for connection in self._connections:
            connection.close()
        list(self._threads.map(partial(self._call, path), range(clients)))
        for turn in range(WARM_UP):
            self._call(path, turn % clients)
        self._server.open_client().flush()
        server_cpu = self._server.program.read_cpu_seconds()
        started, own_cpu = time.perf_counter(), time.process_time()
        calls = [partial(self._call, path, client) for client in range(clients)]
        for seconds in self._threads.map(partial(repeat_until, started + duration), calls):
            tally.seconds += seconds
        tally.elapsed += time.perf_counter() - started
        tally.clients_cpu += time.process_time() - own_cpu
        tally.server_cpu += self._server.program.read_cpu_seconds() - server_cpu
        return tally


def _name_load(path: str, clients: int) -> str:
    return f"`{path}` with {clients} client{'s' * (clients > 1)}"


def measure_throughput(bench: Bench) -> None:
    conversation, add = bench.conversations[0], bench.report.add
    duration, turns = (1, 2) if bench.quick else (4, 5)
    ours, released = Clients(bench, bench.start_server(conversation)), Clients(bench, bench.start_release(conversation))

    for each in (ours, released):  # Not counted: every thread must first connect to the database and plan its queries.
        each.run(*COMPARED, duration, Tally())
    tally, released_tally = Tally(), Tally()
    for _ in range(turns):
        ours.run(*COMPARED, duration, tally)
        released.run(*COMPARED, duration, released_tally)
    ratio = tally.rate / released_tally.rate
    add(_name_load(*COMPARED), tally, tally.rate)
    add("The same on the release", released_tally, released_tally.rate)
    add("Contexts a second, against the release", f"{ratio:.2f} times", ratio, THROUGHPUT_TARGET)

    for load in [(path, clients) for path in PATHS for clients in CLIENTS if (path, clients) != COMPARED]:
        tally = ours.run(*load, duration, Tally())
        add(_name_load(*load), tally, tally.rate)
    bench.report.note(SPLICED)
    bench.report.note(
        f"Each load lasted {duration} s, and the two versions had {turns} such turns each. "
        "The rate of `/messages` is of acknowledgements, not of workers."
    )
