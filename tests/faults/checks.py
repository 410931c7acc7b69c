"""What must hold after the faults. Each check returns what it found wrong."""

from collections import defaultdict

from psycopg import sql

from tests.faults.workload import TENANTS

WRITES = """
    SELECT tenant.name, metadata ->> 'user', (metadata ->> 'step')::int, source.id::text,
        EXISTS (SELECT FROM memory_passage WHERE tenant_id = tenant.id AND {link} = source.id AND vector IS NOT NULL)
    FROM {table} source JOIN memory_tenant tenant ON tenant.id = source.tenant_id WHERE metadata ? 'step'
"""


def check_writes(admin, run):
    """Every acknowledged write is there once, under the id that it was answered with, and is embedded."""
    stored = defaultdict(list)
    for table, link in (("memory_message", "message_id"), ("memory_memory", "memory_id")):
        for tenant, user_id, step, source_id, embedded in admin.execute(WRITES.format(table=table, link=link)):
            stored[tenant, user_id, step].append(source_id if embedded else f"{source_id}, without a vector")
    erased = {(script.tenant, script.user_id) for script in run.clients.erased}
    expected = {write: [source_id] for write, source_id in run.clients.acknowledged.items() if write[:2] not in erased}
    return [
        f"{write}: stored {stored.get(write, [])}, expected {expected.get(write, [])}"
        for write in stored.keys() | expected.keys()
        if stored.get(write) != expected.get(write)
    ]


def check_jobs(admin, run):
    """No job is dead or left over, and none made do without the model."""
    unfinished = "SELECT stage, status, error, fallback FROM memory_job WHERE status <> 'done' OR fallback <> ''"
    return [str(row) for row in admin.execute(unfinished)]


def check_graphs(admin, run):
    """Each subject's graph equals that of the undisturbed run."""
    problems = []
    for script, calm in zip(run.scripts, run.calm_graphs, strict=True):
        graph = run.clients.read_graph(script)
        if graph != calm:
            problems.append(f"{script.tenant} {script.user_id}: lacks {list(calm - graph)}, has {list(graph - calm)}")
    return problems


def check_tenants(admin, run):
    """No row holds another tenant's word."""
    owners = dict(admin.execute("SELECT name, id FROM memory_tenant").fetchall())
    problems = []
    for name, word in TENANTS.items():
        holders = _find_rows(admin, word)
        if not any(owner == str(owners[name]) for _, owner in holders):
            problems.append(f"{name} does not hold its own word")
        problems += [
            f"{table} has {name}'s word under {owner}" for table, owner in holders if owner != str(owners[name])
        ]
    return problems


def check_erasures(admin, run):
    """No table holds a word of a subject who was erased, even after a late retry of their last write."""
    for script in run.clients.erased:
        run.clients.send(script, len(script.texts) - 1)
    words = "|".join(script.secret for script in run.scripts if script.secret)
    problems = [f"{table} holds an erased subject's word" for table, _ in _find_rows(admin, words)]
    people = {(script.tenant, script.user_id) for script in run.scripts if not script.secret}
    [(subjects,)] = admin.execute(
        "SELECT count(*) FROM memory_subject subject JOIN memory_tenant tenant ON tenant.id = tenant_id "
        "WHERE subject.id <> tenant.id AND tenant.name = ANY(%s)",
        [list(TENANTS)],
    )
    return problems + ([] if subjects == len(people) else [f"{subjects} subjects are left, not {len(people)}"])


def _find_rows(admin, pattern):
    """The table and the tenant of every row that matches, in any column."""
    search = sql.SQL("SELECT DISTINCT to_jsonb(t) ->> 'tenant_id' FROM {} t WHERE t::text ~* %s")
    return [
        (table, owner)
        for (table,) in admin.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        for (owner,) in admin.execute(search.format(sql.Identifier(table)), [pattern])
    ]


CHECKS = (check_writes, check_jobs, check_graphs, check_tenants, check_erasures)
