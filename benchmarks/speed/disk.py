"""What clients see while the data directory's disk is full to the last byte, and how soon that ends."""

import shutil
import time
from collections.abc import Callable

import httpx

from benchmarks.client import BenchmarkError
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import LOOPBACK
from benchmarks.speed.report import Target
from benchmarks.speed.server import Server
from benchmarks.speed.small_disk import MIB, CannotMount, mount_small_disk

DISK_MIB = 300
PATIENCE_SECONDS = 40
SEEN_TARGET = Target("Not ready, and a 503 that names the cause", 1, is_minimum=True)
RECOVERY_TARGET = Target("By itself", PATIENCE_SECONDS)


def time_until(condition: Callable[[], bool], what: str) -> float:
    started = time.perf_counter()
    while not condition():
        if time.perf_counter() - started > PATIENCE_SECONDS:
            raise BenchmarkError(f"After {PATIENCE_SECONDS} s, {what}.")
        time.sleep(0.1)
    return time.perf_counter() - started


def measure_disk(bench: Bench) -> None:
    try:
        disk = bench.cleanup.enter_context(mount_small_disk(bench.make_directory(), DISK_MIB))
    except CannotMount as error:
        bench.report.note(f"`disk` was left out. {error}")
        return
    server = Server(disk.path, key=bench.blank.key)  # Its log is on that disk too.
    shutil.copytree(bench.blank.directory / "data", disk.path / "data")
    bench.cleanup.callback(server.stop)
    server.start()
    url, headers = f"http://{LOOPBACK}:{server.port}", {"Authorization": f"Bearer {server.key}"}
    client = bench.cleanup.enter_context(httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False))

    def write(user_id: str = "ada") -> httpx.Response:
        turns = [{"role": "user", "content": "I use Rust."}]
        return client.post("/api/v1/messages", json={"user_id": user_id, "messages": turns})

    def search() -> httpx.Response:
        return client.post("/api/v1/search", json={"user_id": "ada", "query": "Rust"})

    write().raise_for_status()
    write("bo").raise_for_status()
    server.open_client().flush()
    disk.fill()
    ready, refused, found = client.get("/readyz"), write(), search()
    time_until(lambda: shutil.disk_usage(disk.path).free > 10 * MIB, "no room was made for erasing")
    erased = client.post("/api/v1/users/forget", json={"user_id": "bo"})
    code = refused.json().get("error", {}).get("code")
    seen = (
        f"`/readyz` {ready.status_code}, a write {refused.status_code} `{code}`, "
        f"a search {found.status_code}, an erasure {erased.status_code}"
    )
    is_told = (ready.status_code, refused.status_code, code) == (503, 503, "disk_full")
    bench.report.add("With a full disk", seen, is_told and bool(ready.json()["full_disks"]), SEEN_TARGET)

    disk.make_room()
    seconds = time_until(lambda: client.get("/readyz").is_success and write("cy").is_success, "it had not recovered")
    if not search().json()["results"]:
        raise BenchmarkError("A write from before the disk was full is gone.")
    bench.report.add("From making room until ready and writing", f"{seconds:.1f} s", seconds, RECOVERY_TARGET)
