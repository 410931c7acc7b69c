"""Shirube's speed and cost against its targets, over HTTP, on servers that this command starts and stops.

    python -m benchmarks.speed locomo.json --out speed.json
    python -m benchmarks.speed locomo.json --only floor --quick

Progress goes to standard error, and a Markdown table to standard output. It needs Linux and an idle machine.
"""

import argparse
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import psutil
import psycopg

from benchmarks.client import BenchmarkError
from benchmarks.locomo import read_conversations
from benchmarks.speed.background import measure_contention, measure_graph_delay
from benchmarks.speed.bench import Bench
from benchmarks.speed.chats import measure_chats
from benchmarks.speed.disk import measure_disk
from benchmarks.speed.exports import measure_exports
from benchmarks.speed.floor import measure_floor
from benchmarks.speed.footprint import measure_memory
from benchmarks.speed.load import measure_throughput
from benchmarks.speed.report import Report, describe_hardware
from benchmarks.speed.resting import measure_idle, measure_start
from benchmarks.speed.rivals.comparison import measure_rivals
from benchmarks.speed.scale import measure_history, measure_subjects
from benchmarks.speed.server import TENANT, Server
from benchmarks.speed.shared import measure_shared
from benchmarks.speed.tenants import measure_lanes
from benchmarks.speed.waiting import measure_waiting
from memory.recall.embedders import EmbedderError, fetch_model
from shirube_site.runtime.environment import NO_TRAFFIC

BUSY_PERCENT = 10

PARTS: dict[str, Callable[[Bench], None]] = {
    "floor": measure_floor,
    "rivals": measure_rivals,
    "chats": measure_chats,
    "contention": measure_contention,
    "waiting": measure_waiting,
    "graph": measure_graph_delay,
    "subjects": measure_subjects,
    "history": measure_history,
    "shared": measure_shared,
    "throughput": measure_throughput,
    "start": measure_start,
    "idle": measure_idle,
    "lanes": measure_lanes,
    "memory": measure_memory,
    "exports": measure_exports,
    "disk": measure_disk,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("path", type=Path, help="LoCoMo's JSON file, or a part of it")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--quick", action="store_true", help="one conversation, fewer requests and shorter loads")
    parser.add_argument("--out", type=Path, metavar="FILE.json", help="save each figure here as soon as it is taken")
    parser.add_argument(
        "--rival-conversations", type=int, default=2, metavar="N", help="how many `rivals` uses (default: %(default)s)"
    )
    parser.add_argument(
        "--postgres",
        type=lambda text: Path(text).resolve(),
        metavar="DIRECTORY",
        help="the `bin` of a PostgreSQL with pgvector and pg_trgm, for the rivals (default: micromamba installs one)",
    )
    arguments = parser.parse_args()
    if arguments.rival_conversations < 1:
        parser.error("--rival-conversations must be at least 1")
    return arguments


def run_parts(arguments: argparse.Namespace, report: Report) -> list[str]:
    """Returns the parts that failed. One failure does not cost the other parts' figures."""
    conversations = read_conversations(arguments.path)[: 1 if arguments.quick else None]
    failed = []
    with tempfile.TemporaryDirectory(prefix="shirube-bench-") as directory:
        model = fetch_model("english", progress=False)
        blank = Server(Path(directory))
        blank.key = blank.create_tenant(TENANT)
        for name in arguments.only:
            print(f"{name}:", file=sys.stderr, flush=True)
            if (busy := psutil.cpu_percent(interval=1)) > BUSY_PERCENT:
                report.note(f"The machine was {busy:.0f}% busy before `{name}` began, so do not trust its times.")
            started = time.monotonic()
            try:
                with ExitStack() as cleanup:
                    options = (arguments.quick, arguments.rival_conversations, arguments.postgres)
                    PARTS[name](Bench(conversations, arguments.path.parent, *options, report, model, blank, cleanup))
            except (BenchmarkError, psycopg.Error) as error:
                print(error, file=sys.stderr, flush=True)
                report.note(f"`{name}` failed: {str(error).splitlines()[0]}")
                failed.append(name)
            report.seconds[name] = round(time.monotonic() - started)
            report.save()
    return failed


def main() -> None:
    arguments = parse_arguments()
    if sys.platform != "linux":
        sys.exit("The speed benchmark reads /proc, so it needs Linux.")
    os.environ.update(NO_TRAFFIC)
    for signum in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signum, signal.default_int_handler)
    report = Report(describe_hardware(), arguments.out)
    try:
        report.save()
    except OSError as error:
        sys.exit(f"Cannot write {arguments.out} ({error.strerror}).")
    if arguments.quick:
        report.note("A quick run: its samples are too small to quote.")
    try:
        if failed := run_parts(arguments, report):
            sys.exit(f"These parts failed: {', '.join(failed)}.")
    except (BenchmarkError, EmbedderError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        report.note("The run was interrupted.")
        sys.exit(130)
    finally:
        if report.rows:
            print(report.format())


if __name__ == "__main__":
    main()
