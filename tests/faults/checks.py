"""What must hold after the faults. Each check returns what it found wrong."""

from collections import Counter, defaultdict

from psycopg import sql

from tests.faults.library import LARGE
from tests.faults.rig import LARGE_SCOPE_PASSAGES
from tests.faults.workload import TENANTS

WRITES = """
    SELECT tenant.name, metadata ->> 'user', (metadata ->> 'step')::int, source.id::text,
        EXISTS (SELECT FROM memory_passage WHERE tenant_id = tenant.id AND {link} = source.id AND vector IS NOT NULL)
    FROM {table} source JOIN memory_tenant tenant ON tenant.id = source.tenant_id WHERE metadata ? 'step'
"""

INFERRED = """
    SELECT said.metadata ->> 'tenant', said.metadata ->> 'user', said.metadata ->> 'step', memory.content,
        EXISTS (SELECT FROM memory_passage WHERE memory_id = memory.id AND vector IS NOT NULL)
    FROM memory_inference JOIN memory_message said ON said.id = message_id
        JOIN memory_memory memory ON memory.id = memory_id
    WHERE said.metadata ? 'step'
"""
EMBEDDED_SECTIONS = """
    SELECT document.id::text, count(section.id) FILTER (
        WHERE EXISTS (SELECT FROM memory_passage WHERE memory_id = section.id AND vector IS NOT NULL))
    FROM memory_document document LEFT JOIN memory_memory section ON document_id = document.id GROUP BY 1
"""
SHARED_PASSAGES = (
    "SELECT count(*) FROM memory_passage WHERE subject_id = (SELECT id FROM memory_tenant WHERE name = %s)"
)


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


def read_inferred(admin):
    return Counter(admin.execute(INFERRED).fetchall())


def check_inferred(admin, run):
    """Each message gave the memories that it did in the undisturbed run, once, and they are embedded."""
    inferred, calm = read_inferred(admin), run.calm_inferred
    return [f"{row}: {inferred[row]} times, not {calm[row]}" for row in inferred | calm if inferred[row] != calm[row]]


def check_documents(admin, run):
    """The documents that were stored or replaced are whole and embedded, and those that were deleted are gone."""
    stored, expected = dict(admin.execute(EMBEDDED_SECTIONS).fetchall()), run.library.documents
    return [
        f"document {each}: {stored.get(each)} embedded sections, expected {expected.get(each)}"
        for each in stored | expected
        if stored.get(each) != expected.get(each)
    ]


def check_serving(admin, run):
    """No web server served shared text after it was deleted, replaced or erased, from a small scope or a large one."""
    [(passages,)] = admin.execute(SHARED_PASSAGES, [LARGE])
    return [
        *run.library.leaks,
        *(f"at the end, {leak}" for loan in run.library.ended for leak in run.library.find_leaks(loan)),
        *([] if passages > LARGE_SCOPE_PASSAGES else [f"the large scope has only {passages} passages"]),
    ]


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
    """No table holds a word of deleted text or of an erased subject, even after a late retry of their last write."""
    for script in run.clients.erased:
        run.clients.send(script, len(script.texts) - 1)
    # An edited memory keeps its earlier wording as history.
    removed = [loan for loan in run.library.ended if loan.fate != "edited memory"]
    words = "|".join(each.secret for each in (*run.scripts, *removed) if each.secret)
    problems = [f"{table} holds an erased word" for table, _ in _find_rows(admin, words)]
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


CHECKS = (
    check_writes,
    check_jobs,
    check_graphs,
    check_inferred,
    check_documents,
    check_serving,
    check_tenants,
    check_erasures,
)
