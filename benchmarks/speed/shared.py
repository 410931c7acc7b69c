"""`/context` beside a large shared scope. Each size is a tenant of one server, and they take turns."""

import hashlib
import json
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import mean

from platformdirs import user_cache_path

from benchmarks.client import BenchmarkError
from benchmarks.locomo import Conversation, store_conversation
from benchmarks.ranking.histories import Question
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import Connection
from benchmarks.speed.report import Target
from benchmarks.speed.rivals.installing import CACHE_NAME
from benchmarks.speed.scale import report_growth, vacuum
from benchmarks.speed.server import CHECKOUT, TENANT, Server, time_read
from benchmarks.speed.shared_texts import read_texts
from benchmarks.speed.texts import make_queries
from benchmarks.speed.timing import WARM_UP, Latency, interleave
from memory.recall.analysis import content_words

# The middle size is the one whose first read, and reads after a change, are timed.
SIZES, QUICK_SIZES = (5_000, 50_000, 300_000), (20_000,)
LARGEST = Target("At most 3 times", 3)
FIRST_READ = Target("At most 10 times", 10)
AFTER_A_CHANGE = Target("At most 1.5 times", 1.5)
RECALL_LOST = Target("Within 2 points", 2)
USER = "reader"
# What a filled database depends on.
SOURCES = ("*/migrations/*.py", "memory/recall/pieces.py", "benchmarks/speed/shared_[ft]*.py")
FILLED = (
    "A shared scope is LoCoMo's turns and LongMemEval's short sentences, all distinct, with their own vectors and "
    "dates. They were copied in as memories that feed no graph, and then indexed and vacuumed."
)


def own_conversation(bench: Bench) -> Conversation:
    """The history of the subject who asks, under an id that stays the same from run to run."""
    return replace(bench.conversations[0], user_id=USER)


def fill_server(bench: Bench, sizes: Sequence[int]) -> tuple[Server, dict[int, str]]:
    """A stopped server with a tenant for each size, and their keys. It is kept, since filling takes ten minutes."""
    files = sorted(path for pattern in SOURCES for path in CHECKOUT.glob(pattern))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files) + repr(bench.conversations[0].turns).encode())
    folder = user_cache_path(CACHE_NAME) / f"shared-{max(sizes)}"
    kept = Server(folder / digest.hexdigest()[:12])
    if not (saved := kept.directory / "keys.json").exists():
        server = bench.start_server()
        keys = {size: server.create_tenant(f"shared-{size}") for size in (0, *sizes)}
        for size, key in keys.items():
            store_conversation(client := server.open_client(key), own_conversation(bench))
            client.flush()
            if size:
                server.run(
                    sys.executable, "-m", "benchmarks.speed.shared_filling", bench.data, f"shared-{size}", str(size)
                )
        vacuum(server)
        server.stop()
        shutil.rmtree(folder, ignore_errors=True)
        kept.directory.mkdir(parents=True)
        shutil.move(server.directory / "data", kept.directory / "data")
        saved.write_text(json.dumps(keys))
    bench.report.note(FILLED)
    return bench.copy_server(kept), {int(size): key for size, key in json.loads(saved.read_text()).items()}


def connect(server: Server, key: str) -> Connection:
    """With a tenant's first key, which may write to the shared scope."""
    return Connection(server.port, prefix="/api/v1", key=key)


def copy_to_release(bench: Bench, server: Server, size: int) -> Server:
    """The release, with the same shared rows in the columns that it has."""
    release = bench.start_release(own_conversation(bench))
    with server.open_database() as source, release.open_database() as target:
        find_tenant = "SELECT id FROM memory_tenant WHERE name = %s"
        [(ours,)], [(theirs,)] = source.execute(find_tenant, [f"shared-{size}"]), target.execute(find_tenant, [TENANT])
        target.execute("UPDATE memory_subject SET revision = %s WHERE id = %s", [size, theirs])
        for table in ("memory_memory", "memory_passage"):
            names = [f'"{column.name}"' for column in target.execute(f"TABLE {table} LIMIT 0").description or ()]
            values = (f"'{theirs}'::uuid" if name in ('"tenant_id"', '"subject_id"') else name for name in names)
            read = (
                f"COPY (SELECT {', '.join(values)} FROM {table} WHERE subject_id = '{ours}') TO STDOUT (FORMAT binary)"
            )
            write = f"COPY {table} ({', '.join(names)}) FROM STDIN (FORMAT binary)"
            with source.cursor().copy(read) as rows, target.cursor().copy(write) as copy:
                for row in rows:
                    copy.write(row)
    vacuum(release)
    return release


def time_first_read(bench: Bench, connection: Connection) -> tuple[Callable[[], float], float]:
    """A reader that is warm, and the milliseconds that its first read took."""
    queries = make_queries(bench.conversations[0])
    read = partial(time_read, connection, "/context", USER)
    first, *_ = [read(queries.splice()) for _ in range(WARM_UP)]
    return lambda: read(queries.take()), first * 1000


def time_changes(bench: Bench, server: Server, key: str) -> dict[str, Latency]:
    """Each change is to the memory that best matches the query that is then timed."""
    queries = make_queries(*bench.conversations)
    admin, connection = bench.cleanup.enter_context(server.open_database()), connect(server, key)
    time_first_read(bench, connection)
    changes: dict[str, Callable[[str], object]] = {
        "nothing": lambda row: None,
        "an edit": lambda row: connection.send("PATCH", f"/memories/{row}", {"content": queries.splice()}),
        "a deletion": lambda row: connection.send("DELETE", f"/memories/{row}"),
        "an expiry": lambda row: admin.execute("UPDATE memory_memory SET expires_at = now() WHERE id = %s", [row]),
    }

    def read_after(change: Callable[[str], object]) -> float:
        query = queries.take()
        change(
            connection.post("/search", {"scope": "shared", "query": query, "kinds": ["memory"]}).json()["results"][0][
                "id"
            ]
        )
        return time_read(connection, "/context", USER, query)

    calls = {name: partial(read_after, change) for name, change in changes.items()}
    return interleave(calls, count=10 if bench.quick else 30, between=server.open_client(key).flush)


def find_best(connection: Connection, questions: Sequence[Question]) -> list[set[str]]:
    asked = (
        {"scope": "shared", "query": each.text, "now": each.asked_at.isoformat(), "limit": 10} for each in questions
    )
    return [{hit["content"] for hit in connection.post("/search", body).json()["results"]} for body in asked]


def report_recall(
    bench: Bench, size: int, asked: Sequence[Question], found: list[set[str]], exact: list[set[str]]
) -> None:
    overlap = 100 * mean(len(ours & best) / len(best) for ours, best in zip(found, exact, strict=True))
    measure = f"Of exact ranking's best ten, found among {size:,} ({len(asked)} questions)"
    bench.report.add(measure, f"{overlap:.1f}%", 100 - overlap, RECALL_LOST)
    ours, best = (
        100 * mean(len(q.evidence & hits) / len(q.evidence) for q, hits in zip(asked, side, strict=True) if q.evidence)
        for side in (found, exact)
    )
    bench.report.add(f"Evidence recall@10 among {size:,}", f"{ours:.1f}%; exact {best:.1f}%", best - ours, RECALL_LOST)


def report_reads(bench: Bench, server: Server, keys: dict[int, str], middle: int) -> None:
    release = copy_to_release(bench, server, middle)
    # The empty scope comes first, and warms the process.
    connections: dict[int | str, Connection] = {size: connect(server, key) for size, key in keys.items()}
    connections["release"] = release.connect()
    readers, first = {}, {}
    for name, connection in connections.items():
        readers[name], first[name] = time_first_read(bench, connection)
    warm = interleave(readers, count=30 if bench.quick else 200)
    release.stop()
    bench.report.add("`/context` with an empty shared scope", warm[0], warm[0].p50)
    for size in filter(None, keys):
        report_growth(bench, f"`/context` with a shared scope of {size:,}", warm[size], warm[0], LARGEST)
        times = first[size] / warm[size].p50
        figure = f"{times:.1f} times a warm one: {first[size]:,.0f} ms"
        bench.report.add(f"A process's first read of {size:,}", figure, times, FIRST_READ if size == middle else None)
    figure = f"{warm['release']}; the first {first['release']:,.0f} ms"
    bench.report.add(f"The release's `/context` with {middle:,}", figure, warm["release"].p50)


def measure_shared(bench: Bench) -> None:
    sizes = QUICK_SIZES if bench.quick else SIZES
    middle, largest = sizes[len(sizes) // 2], sizes[-1]
    texts, questions = read_texts(bench.data)
    server, keys = fill_server(bench, sizes)
    server.start()
    report_reads(bench, server, keys, middle)

    connection = connect(server, keys[largest])
    common = Counter(word for text in list(texts)[:middle] for word in content_words(text)).most_common(40)
    ask = partial(time_read, connection, "/context", "nobody", " ".join(word for word, _ in common))
    slowest = Latency.of([ask() for _ in range(WARM_UP)])
    bench.report.add(f"`/context` for the 40 most common words, among {largest:,}", slowest, slowest.p50)

    after = time_changes(bench, server, keys[middle])
    unchanged = after.pop("nothing")
    for change, latency in after.items():
        report_growth(bench, f"The read after {change} among {middle:,}", latency, unchanged, AFTER_A_CHANGE)

    asked = questions[:: 15 if bench.quick else 3]
    found = find_best(connection, asked)
    server.stop()
    (server.directory / ".env").write_text(f"SHIRUBE_LARGE_SCOPE_PASSAGES={100 * largest}\n")
    server.start()
    if set() in (exact := find_best(connect(server, keys[largest]), asked)):
        raise BenchmarkError("A search found nothing, so the filled rows are not what the server reads.")
    report_recall(bench, largest, asked, found, exact)
