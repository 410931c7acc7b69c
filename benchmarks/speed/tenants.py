"""Many tenants with nothing to do, and one tenant with much."""

import json
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.client import BenchmarkError
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import LOOPBACK
from benchmarks.speed.report import Target
from benchmarks.speed.server import TENANT, Server

SAYINGS = ("I live in Graz.", "I work at Halvern.", "I'm allergic to peanuts.", "I use Rust.", "My sister is Ines.")
REST_WITHIN_SECONDS = 300
MODEL_SECONDS = 0.5
LANES_TARGET = Target("At least 2 times", 2, is_minimum=True)

# A key's hash is unique across tenants.
TENANT_COLUMNS = """
    SELECT table_name, array_agg(ARRAY[column_name, udt_name]::text[]) FROM information_schema.columns
    WHERE table_schema = 'public' AND is_generated = 'NEVER' AND table_name <> 'memory_apikey'
    GROUP BY 1 HAVING table_name = 'memory_tenant' OR bool_or(column_name = 'tenant_id')
"""
# Three workers have scheduled tasks.
IS_DUE = """
    SELECT count(*) FILTER (WHERE routine) < 3 * (SELECT count(*) FROM memory_tenant) OR min(due_at) <= now()
    FROM memory_reminder
"""


def say_a_little(server: Server) -> None:
    client, turns = server.open_client(), [{"role": "user", "content": text} for text in SAYINGS]
    for user_id in ("ada", "bruno"):
        client.post("/messages", {"user_id": user_id, "messages": turns})
    client.flush()


def copy_tenant(server: Server, total: int) -> None:
    """The benchmark's own, with all its rows. It reads the catalogue, so it suits the release's tables too."""
    with server.open_database() as admin, admin.transaction():
        # No foreign key is checked, so the tables can come in any order.
        admin.execute("SET LOCAL session_replication_role = replica")
        [(tenant_id,)] = admin.execute("SELECT id FROM memory_tenant WHERE name = %s", [TENANT])
        for table, columns in admin.execute(TENANT_COLUMNS).fetchall():
            values = {f'"{name}"': _copy_value(table, name, kind) for name, kind in columns}
            admin.execute(
                f"INSERT INTO {table} ({', '.join(values)}) SELECT {', '.join(values.values())} "
                f"FROM {table} original, generate_series(2, {total}) copy "
                f"WHERE original.{'id' if table == 'memory_tenant' else 'tenant_id'} = %s",
                [tenant_id],
            )


def _copy_value(table: str, name: str, kind: str) -> str:
    value = f'original."{name}"'
    if kind == "uuid":
        return f"md5({value}::text || copy)::uuid"
    if kind == "_uuid":
        return f"ARRAY(SELECT md5(id::text || copy)::uuid FROM unnest({value}) id)"
    return f"{value} || copy" if (table, name) == ("memory_tenant", "name") else value


def wait_for_rest(server: Server) -> None:
    """Until the scheduled tasks have done what the last write left them."""
    deadline = time.monotonic() + REST_WITHIN_SECONDS
    with server.open_database() as admin:
        while admin.execute(IS_DUE).fetchall() != [(False,)]:
            if time.monotonic() > deadline:
                raise BenchmarkError("The scheduled tasks did not come to rest.")
            admin.execute("UPDATE django_q_schedule SET next_run = now()")
            time.sleep(1)


def spread_routine_visits(server: Server) -> None:
    """As they are after some days, so that the minutes which are measured have their share of them."""
    with server.open_database() as admin:
        admin.execute("UPDATE memory_reminder SET due_at = now() + random() * interval '18 hours' WHERE routine")


class _SlowModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(MODEL_SECONDS)
        message = {"role": "assistant", "content": json.dumps({"facts": [], "memories": []})}
        body = json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass


def _time_extraction(server: Server, subjects: int) -> float:
    """Seconds for one message of each subject, all of which are waiting when the clock starts."""
    client = server.open_client()
    client.send("PATCH", "/graph/settings", json={"llm_extraction": True})

    def send(user_id: str) -> None:
        client.post("/messages", {"user_id": user_id, "messages": [{"role": "user", "content": SAYINGS[0]}]})

    send("warm-up")
    client.flush()
    client.post("/graph/pause", {})
    for number in range(subjects):
        send(f"user-{number}")
    client.post("/graph/resume", {})
    started = time.perf_counter()
    while (stats := client.get("/graph/stats")["extract"])["queued"]:
        time.sleep(0.1)
    if stats["failed"] or stats["fallbacks"]:
        raise BenchmarkError("Some messages were not extracted by the model.")
    return time.perf_counter() - started


def measure_lanes(bench: Bench) -> None:
    subjects = 16 if bench.quick else 32
    model = bench.cleanup.enter_context(ThreadingHTTPServer((LOOPBACK, 0), _SlowModel))
    threading.Thread(target=model.serve_forever, daemon=True).start()
    bench.cleanup.callback(model.shutdown)
    servers, url = [bench.start_server(), bench.start_release()], f"http://{LOOPBACK}:{model.server_port}/v1"
    for server in servers:
        server.run_command("provider", "add", "slow", "--url", url, "--no-key", "--default")
    ours, release = bench.start_threads(2).map(partial(_time_extraction, subjects=subjects), servers)
    bench.report.add(
        f"Extraction for {subjects} subjects of one tenant, at {MODEL_SECONDS} s a call, against the release",
        f"{release / ours:.1f} times as fast ({ours:.1f} s and {release:.1f} s)",
        release / ours,
        LANES_TARGET,
    )
