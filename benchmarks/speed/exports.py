"""How long large downloads take, and how much memory, here and in the release."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

import httpx
import psutil

from benchmarks.client import BenchmarkError
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import LOOPBACK, TIMEOUT_SECONDS
from benchmarks.speed.report import Target
from benchmarks.speed.scale import vacuum
from benchmarks.speed.server import TENANT, Server

SIZES = {"audit": 300_000, "messages": 50_000, "facts": 20_000}
QUICK_SHARE = 10
SAMPLE_SECONDS = 0.02
MEMORY_TARGET = Target("Constant (under 25 MB)", 25)

# Copies of one row. They are written as JSON so that the same statement fits the tables of both versions.
COPY_ROW = """
    INSERT INTO {table} SELECT copy.* FROM (SELECT * FROM {table} WHERE {which} LIMIT 1) original,
    generate_series(1, %s) n,
    jsonb_populate_record(original::{table}, jsonb_build_object('id', md5(n || ':' || now()), {changed})) copy
"""
COPIES = (
    ("audit", "memory_auditevent", "subject IS NOT NULL", "'timestamp', now() - n * interval '1 s'"),
    ("messages", "memory_message", "length(content) > 100", "'sequence', 1000 + n"),
    ("facts", "graphapp_assertion", "to_node_id IS NOT NULL", "'type', 'TYPE_' || n, 'sequence', 1000 + n"),
    ("facts", "graphapp_edge", "true", "'type', 'TYPE_' || n, 'review_at', NULL"),
)
USER_ID = "ada"
SAID = (
    "I work at Halvern and I use Rust. Mail me at ada@example.org when the report on our plans for next year is ready."
)


@dataclass(frozen=True)
class Download:
    seconds: float
    megabytes: float
    growth: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s and {self.growth:+.0f} MB"


def fill(server: Server, sizes: dict[str, int]) -> None:
    client = server.open_client()
    client.post("/messages", {"user_id": USER_ID, "messages": [{"role": "user", "content": SAID}]})
    client.flush()
    with server.open_database() as admin:
        for size, table, which, changed in COPIES:
            if not admin.execute(COPY_ROW.format(table=table, which=which, changed=changed), [sizes[size]]).rowcount:
                raise BenchmarkError(f"{table} has no row to copy.")
    vacuum(server)


def log_in(server: Server) -> tuple[httpx.Client, str]:
    """A browser's session, and the address of the tenant's pages."""
    password = server.run_command("member", "add", TENANT, "owner", "--role", "owner").split()[-1]
    browser = httpx.Client(base_url=f"http://{LOOPBACK}:{server.port}", timeout=TIMEOUT_SECONDS, trust_env=False)
    form = {"csrfmiddlewaretoken": browser.get("/admin/login/").cookies["csrftoken"], "next": "/admin/"}
    home = browser.post("/admin/login/", data=form | {"username": "owner", "password": password}, follow_redirects=True)
    return browser, home.url.path


def download(bench: Bench, server: Server, browser: httpx.Client, method: str, path: str, **options: Any) -> Download:
    def read() -> int:
        with browser.stream(method, path, **options) as response:
            if response.status_code != httpx.codes.OK:
                raise BenchmarkError(f"{method} {path} gave {response.status_code}.")
            return sum(map(len, response.iter_bytes()))

    # PostgreSQL's resident memory is mostly its shared buffers, which are of a fixed size.
    before = {each: each.memory_info().rss for each in server.program.list_processes() if each.name() != "postgres"}
    started, growth = time.perf_counter(), 0
    reading = bench.start_threads(1).submit(read)
    while not reading.done():
        for process, resident in before.items():
            with suppress(psutil.NoSuchProcess):
                growth = max(growth, process.memory_info().rss - resident)
        time.sleep(SAMPLE_SECONDS)
    return Download(time.perf_counter() - started, reading.result() / 1e6, growth / 1e6)


def download_all(bench: Bench, server: Server, sizes: dict[str, int]) -> dict[str, Download]:
    """The smallest first, since a process can use again the memory that it took for an earlier one."""
    fill(server, sizes)
    browser, home = log_in(server)
    with closing(browser):
        graph = {"params": {"user_id": USER_ID}, "headers": {"Authorization": f"Bearer {server.key}"}}
        form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        requests: dict[str, tuple[str, str, dict[str, Any]]] = {
            f"A graph's export, {sizes['facts']:,} facts": ("GET", "/api/v1/graph/export", graph),
            f"A tenant's export, {sizes['messages']:,} messages": ("POST", f"{home}transfer/export/", {"data": form}),
            f"The audit CSV, {sizes['audit']:,} rows": ("GET", f"{home}audit/export/", {}),
        }
        taken = {name: download(bench, server, browser, *ask, **options) for name, (*ask, options) in requests.items()}
    server.stop()
    return taken


def measure_exports(bench: Bench) -> None:
    sizes = {name: size // QUICK_SHARE if bench.quick else size for name, size in SIZES.items()}
    own, released = download_all(bench, bench.start_server(), sizes), download_all(bench, bench.start_release(), sizes)
    for name, taken in own.items():
        figure = f"{taken} for a file of {taken.megabytes:.0f} MB (the release: {released[name]})"
        bench.report.add(f"{name}: time, and growth of memory", figure, taken.growth, MEMORY_TARGET)
