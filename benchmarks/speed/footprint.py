"""The memory of all of `serve` through a long load: first in English, and then with a Portuguese tenant beside it."""

import gzip
import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from dataclasses import dataclass
from functools import partial
from itertools import count, cycle
from pathlib import Path
from statistics import fmean

from benchmarks.client import BenchmarkError
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import Connection
from benchmarks.speed.load import SPLICED, repeat_until
from benchmarks.speed.report import Target
from benchmarks.speed.server import SHIRUBE, Server, time_read, time_write
from benchmarks.speed.texts import FreshTexts, make_messages, make_queries
from benchmarks.speed.timing import Latency
from memory.lib.limits import MAX_TEXT_CHARS
from memory.recall.embedders import fetch_model

MIX = {"/context": 12, "/search": 4, "/messages": 3, "/memories": 1}
STEADY_CLIENTS, STEADY_GAP_SECONDS = 4, 0.125
BURST_CLIENTS, BURST_GAP_SECONDS = 32, 60
# In a burst, one client in this many pastes the longest message that is allowed. The others send a few turns.
PASTING, TURNS = 4, 6
SAMPLE_SECONDS, STRETCHES = 2, 5

ENGLISH_TARGET = Target("Under 1,200 MB", 1200)
PORTUGUESE_TARGET = Target("Under 1,600 MB", 1600)
DRIFT_TARGET = Target("Flat (within 5%)", 0.05)


@dataclass(frozen=True)
class Tenant:
    """What one tenant's clients say."""

    key: str
    user_ids: Sequence[str]
    queries: FreshTexts
    messages: FreshTexts


def average_stretches(samples: Sequence[float]) -> list[float]:
    size = len(samples)
    return [fmean(samples[at * size // STRETCHES : (at + 1) * size // STRETCHES]) for at in range(STRETCHES)]


def compute_drift(samples: Sequence[float]) -> float:
    """The last stretch against the second. The first fills caches and opens connections."""
    stretches = average_stretches(samples)
    return stretches[-1] / stretches[1] - 1


def _read_set(path: Path) -> list[dict]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            return [json.loads(line) for line in lines]
    except (OSError, ValueError) as error:
        raise BenchmarkError(f"Could not read {path} ({type(error).__name__}).") from error


class Load:
    """A few steady clients, and once a minute a crowd that sends long texts all at once."""

    def __init__(self, bench: Bench, server: Server) -> None:
        self._server = server
        self._random = random.Random(0)
        self._visitors = count()
        self._steady, self._crowd = bench.start_threads(STEADY_CLIENTS + 1), bench.start_threads(BURST_CLIENTS)
        chats = _read_set(bench.data / "beam.jsonl.gz")
        self._turns: Iterator[dict[str, str]] = cycle(
            [{"role": turn["role"], "content": turn["text"]} for chat in chats for turn in chat["turns"]]
        )

    def run(self, tenants: Sequence[Tenant], duration: float) -> tuple[list[float], list[float]]:
        """Returns the megabytes as time went by, and the seconds of the steady clients' requests."""
        steady, crowd = self._connect(tenants, STEADY_CLIENTS), self._connect(tenants, BURST_CLIENTS)
        start, repeat = self._steady.submit, partial(repeat_until, time.perf_counter() + duration)
        clients = [start(repeat, partial(self._call, *client), gap=STEADY_GAP_SECONDS) for client in steady]
        bursts = start(repeat, partial(self._burst, crowd), gap=BURST_GAP_SECONDS)
        samples = []
        while not bursts.done():  # The last one may outlast the deadline.
            done, _ = wait([*clients, bursts], SAMPLE_SECONDS, FIRST_EXCEPTION)
            for client in done:
                client.result()  # A failed request ends the run at once, rather than after half an hour.
            samples.append(self._server.program.read_pss_megabytes())
        bursts.result()
        return samples, [each for client in clients for each in client.result()]

    def _connect(self, tenants: Sequence[Tenant], clients: int) -> list[tuple[Tenant, Connection]]:
        chosen = [tenants[at * len(tenants) // clients] for at in range(clients)]
        return [(tenant, self._open(tenant)) for tenant in chosen]

    def _open(self, tenant: Tenant) -> Connection:
        """With a key of its own, so that the rate limit stays on and is not reached."""
        made = self._server.open_client(tenant.key).post("/keys", {"name": "benchmark", "scopes": ["read", "write"]})
        return Connection(self._server.port, prefix="/api/v1", key=made.json()["api_key"])

    def _call(self, tenant: Tenant, connection: Connection) -> float:
        (path,), user_id = self._random.choices(list(MIX), list(MIX.values())), self._random.choice(tenant.user_ids)
        if path == "/messages":
            return time_write(connection, user_id, tenant.messages.splice())
        if path == "/memories":
            return connection.post(path, {"user_id": user_id, "content": tenant.messages.splice()}).seconds
        return time_read(connection, path, user_id, tenant.queries.splice())

    def _burst(self, crowd: Sequence[tuple[Tenant, Connection]]) -> float:
        started = time.perf_counter()
        visits = [self._prepare_visit(connection) for _, connection in crowd]
        list(self._crowd.map(lambda visit: visit(), visits))
        return time.perf_counter() - started

    def _prepare_visit(self, connection: Connection) -> Callable[[], None]:
        number = next(self._visitors)
        user_id, messages = f"visitor-{number}", [next(self._turns) for _ in range(TURNS)]
        if number % PASTING == 0:
            pasted = ""
            while len(pasted) < MAX_TEXT_CHARS:
                pasted += next(self._turns)["content"] + "\n\n"
            messages = [{"role": "user", "content": pasted[:MAX_TEXT_CHARS]}]

        def visit() -> None:
            connection.post("/messages", {"user_id": user_id, "session_id": "visit", "messages": messages})
            # An agent asks for a context with the latest message, however long that is.
            time_read(connection, "/context", user_id, messages[-1]["content"])

        return visit


def _add_portuguese_tenant(bench: Bench, server: Server) -> Tenant:
    subjects = [subject for subject in _read_set(bench.data / "recall.jsonl") if subject["lang"] == "pt"]
    texts = [memory["content"] for subject in subjects for memory in subject["memories"]]
    key = json.loads(server.run(*SHIRUBE, "tenant", "create", "portuguese", "--language", "pt", "--json"))["api_key"]
    # There are too few questions to make thousands from, so statements serve as queries too.
    return Tenant(key, [subject["user"] for subject in subjects], FreshTexts(texts), FreshTexts(texts))


def measure_memory(bench: Bench) -> None:
    duration, second_duration = (60, 30) if bench.quick else (1800, 180)
    fetch_model("multilingual", progress=False)
    server, add = bench.start_server(*bench.conversations), bench.report.add
    user_ids = [conversation.user_id for conversation in bench.conversations]
    english = Tenant(server.key, user_ids, make_queries(*bench.conversations), make_messages(*bench.conversations))
    load = Load(bench, server)

    samples, seconds = load.run([english], duration)
    rate, drift = len(seconds) / duration, compute_drift(samples)
    course = ", ".join(f"{megabytes:,.0f}" for megabytes in average_stretches(samples))
    add(f"A mixed load of {duration} s", f"{rate:.1f} a second, {Latency.of(seconds)}", rate)
    add("Memory of all of `serve` (PSS), at its highest", f"{max(samples):,.0f} MB", max(samples), ENGLISH_TARGET)
    # A quick run is over before the caches have filled.
    figure, target = f"{course} MB: {drift:+.1%} from the second", None if bench.quick else DRIFT_TARGET
    add("Its course, by fifths of the load", figure, drift, target)

    samples, _ = load.run([english, _add_portuguese_tenant(bench, server)], second_duration)
    measure = f"Its highest in {second_duration} s more, with a Portuguese tenant added"
    add(measure, f"{max(samples):,.0f} MB", max(samples), PORTUGUESE_TARGET)

    bench.report.note(SPLICED)
    shares = ", ".join(f"{weight / sum(MIX.values()):.0%} `{path}`" for path, weight in MIX.items())
    bench.report.note(
        f"The mixed load is {shares}, from {STEADY_CLIENTS} paced clients. Once a minute, {BURST_CLIENTS} more each "
        f"send {TURNS} turns of BEAM's chats or one message of {MAX_TEXT_CHARS:,} characters, and ask for a context."
    )
