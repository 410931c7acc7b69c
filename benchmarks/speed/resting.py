"""What a server costs when nobody calls it, and how soon it is back."""

import time

from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import measure_cpu
from benchmarks.speed.report import Target
from benchmarks.speed.scale import grow, start_copy, vacuum
from benchmarks.speed.server import Server
from benchmarks.speed.tenants import copy_tenant, say_a_little, spread_routine_visits, wait_for_rest

MANY_SUBJECTS, MANY_TENANTS = 100, 1000
# A connection that has gone idle reports its statistics to PostgreSQL within ten seconds.
STATISTICS_SECONDS = 12

IDLE_TARGET = Target("Under 2%", 2)
# CPU time comes in hundredths of a second for each process, so a smaller difference cannot be told from none.
CPU_GROWTH_TARGET = Target("None (within 0.25 points)", 0.25)
ROW_GROWTH_TARGET = Target("None (within 1.5 times)", 1.5)
START_TARGET = Target("Under 10 s", 10)


def count_rows_read(server: Server) -> int:
    with server.open_database() as admin:
        [(rows,)] = admin.execute(
            "SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables) + sum(idx_tup_read) FROM pg_stat_user_indexes"
        )
    return int(rows)


def measure_idle(bench: Bench) -> None:
    # Whole minutes, because the workers sweep once in each.
    conversation, minutes = bench.conversations[0], 1 if bench.quick else 2
    crowded = bench.start_server()
    say_a_little(crowded)
    little = bench.start_server(conversation)
    little.stop()
    much = start_copy(bench, little)
    little.start()
    grow(bench, much, "subjects", conversation.user_id, MANY_SUBJECTS)
    release = bench.start_release()
    say_a_little(release)
    copy_tenant(release, MANY_TENANTS)
    wait_for_rest(crowded)
    copy_tenant(crowded, MANY_TENANTS)
    spread_routine_visits(crowded)
    bench.report.note("Each of the many tenants is a copy, made in SQL, of one with two subjects and ten messages.")
    for server in (little, much):
        wait_for_rest(server)
    servers = {
        "one tenant and one subject": little,
        f"one tenant and {MANY_SUBJECTS} subjects": much,
        f"{MANY_TENANTS:,} tenants": crowded,
    }
    for server in (*servers.values(), release):
        vacuum(server)
    time.sleep(STATISTICS_SECONDS)
    before = [count_rows_read(server) for server in (little, much)]
    *cpu, released = measure_cpu([server.program for server in (*servers.values(), release)], 60 * minutes)
    rows = [(count_rows_read(each) - start) / minutes for each, start in zip((little, much), before, strict=True)]

    add = bench.report.add
    for name, percent in zip(servers, cpu, strict=True):
        add(f"Idle CPU of all of `serve`, with {name}", f"{percent:.2f}% of a core", percent, IDLE_TARGET)
    add(f"Idle CPU of the release, with {MANY_TENANTS:,} tenants", f"{released:.2f}% of a core", released)
    add("Growth of idle CPU with untouched data", f"{cpu[1] - cpu[0]:+.2f} points", cpu[1] - cpu[0], CPU_GROWTH_TARGET)
    figure = f"{rows[0]:,.0f} a minute, then {rows[1]:,.0f}"
    add("Growth of the rows that maintenance reads", figure, rows[1] / max(rows[0], 1), ROW_GROWTH_TARGET)


def measure_start(bench: Bench) -> None:
    server = bench.start_server(bench.conversations[0])
    seconds = []
    for _ in range(1 if bench.quick else 3):
        server.stop()
        seconds.append(server.start())
    figure = f"{max(seconds):.1f} s (the slowest of {len(seconds)})"
    bench.report.add("Warm start until `/readyz`", figure, max(seconds), START_TARGET)
