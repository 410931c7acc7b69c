"""What writes that wait cost everyone else, and what they are told at shutdown. Their tenants' model never answers."""

import json
import select
import socket
import time
from collections import Counter
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from benchmarks.client import BenchmarkError
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import LOOPBACK, TIMEOUT_SECONDS, Connection
from benchmarks.speed.processes import measure_cpu
from benchmarks.speed.report import Target
from benchmarks.speed.server import Server, time_read
from benchmarks.speed.texts import make_queries
from benchmarks.speed.timing import WARM_UP, Latency

WAITING = 200
# Reading ends well within the 30 s for which a write waits.
READ_SECONDS = 3
READ_PAUSE_SECONDS = 0.005
SETTLE_SECONDS, SETTLE_LOOKS = 1, 20
# Enough of the conversation for a context to have something to choose from.
TURNS = 100
PROGRESS = "SELECT count(*), count(*) FILTER (WHERE stage = 'embed' AND status <> 'done') FROM memory_job"

LATENCY_TARGET = Target("At most 2 times", 2)
SHUTDOWN_TARGET = Target(f"All {WAITING} get 202", WAITING, is_minimum=True)

Samples = dict[str, list[float]]


class Scene:
    """A server with one tenant that reads, and two that write and wait."""

    def __init__(self, bench: Bench, server: Server) -> None:
        self._bench, self.server = bench, server
        # It accepts no connection, so a call to it hangs.
        model = bench.cleanup.enter_context(socket.create_server((LOOPBACK, 0)))
        settings = f"OPENAI_BASE_URL=http://{LOOPBACK}:{model.getsockname()[1]}/v1\nOPENAI_API_KEY=unused\n"
        (server.directory / ".env").write_text(settings)
        server.start()
        self._keys = [server.create_tenant(name) for name in ("stuck", "also-stuck")]
        for key in self._keys:
            server.open_client(key).send("PATCH", "/graph/settings", json={"llm_extraction": True})
        conversation, client = bench.conversations[0], server.open_client()
        turns = list(conversation.turns.values())[:TURNS]
        client.post("/messages", {"user_id": "reader", "messages": turns})
        client.flush()
        reader, prober, queries = server.connect(), Connection(server.port), make_queries(conversation)
        self._reads: dict[str, Callable[[], float]] = {
            "Another tenant's `/context`": lambda: time_read(reader, "/context", "reader", queries.splice()),
            "`/healthz`": lambda: prober.send("GET", "/healthz").seconds,
        }
        for read in [*self._reads.values()] * WARM_UP:
            read()

    def take_samples(self, samples: Samples) -> None:
        """Each read has a thread, so that where the server is blocked both meet the block."""

        def repeat(read: Callable[[], float]) -> list[float]:
            seconds, deadline = [], time.monotonic() + READ_SECONDS
            while time.monotonic() < deadline:
                seconds.append(read())
                time.sleep(READ_PAUSE_SECONDS)
            return seconds

        taken = self._bench.start_threads(len(self._reads)).map(repeat, self._reads.values())
        for name, seconds in zip(self._reads, taken, strict=True):
            samples.setdefault(name, []).extend(seconds)

    def begin_writes(self) -> list[HTTPConnection]:
        """Returns once the server has done all that it can for them."""
        writes = [HTTPConnection(LOOPBACK, self.server.port, timeout=TIMEOUT_SECONDS) for _ in range(WAITING)]
        for at, write in enumerate(writes):
            self._bench.cleanup.callback(write.close)
            body = {"user_id": "ada", "wait": True, "messages": [{"role": "user", "content": f"I own {at} books."}]}
            headers = {"Authorization": f"Bearer {self._keys[at % 2]}"}
            write.request("POST", "/api/v1/messages", json.dumps(body), headers)
        with self.server.open_database() as database:
            last = None
            for _ in range(SETTLE_LOOKS):
                time.sleep(SETTLE_SECONDS)
                [(jobs, unembedded)] = database.execute(PROGRESS)
                if jobs == last and not unembedded:
                    break
                last = jobs
        _check_waiting(writes)
        return writes

    def shut_down(self, writes: list[HTTPConnection]) -> tuple[str, int]:
        """What the writes that still wait are told, and how many get 202."""
        writes = [write for write in writes if not _is_answered(write)]
        started = time.perf_counter()
        self.server.program.process.terminate()
        statuses = Counter(map(_read_status, writes))
        told = ", ".join(f"{count} got {status or 'no answer'}" for status, count in statuses.most_common())
        figure = f"{told}, within {time.perf_counter() - started:.1f} s"
        self.server.program.process.wait(TIMEOUT_SECONDS)
        return figure, statuses[HTTPStatus.ACCEPTED]


def _is_answered(write: HTTPConnection) -> bool:
    return bool(select.select([write.sock], [], [], 0)[0])


def _check_waiting(writes: list[HTTPConnection]) -> None:
    if early := next(filter(_is_answered, writes), None):
        raise BenchmarkError(f"A write that should have been waiting got {_read_status(early)}.")


def _read_status(write: HTTPConnection) -> int:
    try:
        return write.getresponse().status
    except (OSError, HTTPException):
        return 0


def _report_reads(bench: Bench, idle: Samples, busy: Samples, version: str, target: Target | None) -> None:
    for name in idle:
        at_rest, beside = Latency.of(idle[name]), Latency.of(busy[name])
        ratio = beside.p95 / at_rest.p95
        figure = f"{ratio:,.2f} times: {beside}, against {at_rest}"
        bench.report.add(f"{name} p95 with {WAITING} writes waiting against idle{version}", figure, ratio, target)


def _measure_checkout(bench: Bench) -> None:
    scene = Scene(bench, bench.copy_server(bench.blank))
    idle: Samples = {}
    busy: Samples = {}
    writes: list[HTTPConnection] = []
    for _ in range(1 if bench.quick else 3):
        for write in writes:
            write.close()
        time.sleep(SETTLE_SECONDS)
        scene.take_samples(idle)
        writes = scene.begin_writes()
        scene.take_samples(busy)
        _check_waiting(writes)
    _report_reads(bench, idle, busy, "", LATENCY_TARGET)
    [percent] = measure_cpu([scene.server.program], READ_SECONDS)
    bench.report.add(f"Processor use with {WAITING} writes waiting", f"{percent:.1f}% of a core", percent)
    bench.report.add("Shutdown while writes wait", *scene.shut_down(writes), SHUTDOWN_TARGET)


def _measure_release(bench: Bench) -> None:
    """One round, because each read lasts until the first writes give up."""
    scene = Scene(bench, bench.make_release())
    idle: Samples = {}
    busy: Samples = {}
    scene.take_samples(idle)
    writes = scene.begin_writes()
    scene.take_samples(busy)
    _report_reads(bench, idle, busy, ", the release", None)
    bench.report.add("Shutdown while writes wait, the release", *scene.shut_down(writes))


def measure_waiting(bench: Bench) -> None:
    _measure_checkout(bench)
    _measure_release(bench)
