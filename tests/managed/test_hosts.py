"""Set-up, backup and restore on each host, with the real commands."""

import subprocess
import threading
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache, partial
from types import SimpleNamespace

import psycopg
import pytest

from tests.managed.conftest import Customer, running
from tests.managed.gateway import Gateway
from tests.managed.hosts import HOSTS, TlsPostgres
from tests.shirube_site.ops.released.reading import (
    COPY,
    Backup,
    find_changed_answers,
    find_changed_rows,
    inspect_installation,
)

FIRST = Backup("first.sql.gz")
SEARCH = ("acme", "POST", "/context", {"user_id": "ada", "query": "What do I use?"})
NEIGHBOURS = {"memory_notes", "memory_notes_id_seq", "calm_notes", "count_notes"}
OPEN_TO_API = """
    SELECT relname::text FROM pg_class, aclexplode(relacl) WHERE relnamespace = 'public'::regnamespace
        AND grantee::regrole::text IN ('-', 'anon', 'authenticated', 'service_role')
    UNION SELECT proname FROM pg_proc, pg_roles WHERE pronamespace = 'public'::regnamespace
        AND rolname IN ('anon', 'authenticated', 'service_role')
        AND has_function_privilege(rolname, pg_proc.oid, 'EXECUTE')
"""

on = partial(pytest.mark.parametrize, "story", indirect=True)


@contextmanager
def watching_grants(postgres, database):
    """Gives the names of all that another session ever found open to Supabase's API."""
    names, done = set(), threading.Event()

    def watch():
        with postgres.connect(database) as superuser:
            while not done.wait(0.02):
                names.update(name for (name,) in superuser.execute(OPEN_TO_API))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield names
    finally:
        done.set()
        watcher.join()


@pytest.fixture(scope="module")
def stories(programs, tmp_path_factory):
    with ExitStack() as stack:
        yield cache(lambda name: tell(HOSTS[name], stack, programs, tmp_path_factory.mktemp(name)))


@pytest.fixture
def story(request, stories):
    return stories(request.param)


def tell(host, stack, programs, directory):
    postgres = stack.enter_context(running(TlsPostgres, programs))
    postgres.imitate(host)
    postgres.execute("ALTER SYSTEM SET log_statement = 'all'")
    postgres.execute("SELECT pg_reload_conf()")
    gateway = stack.enter_context(Gateway(postgres, host)) if host.refuses_hashes or host.project else postgres
    app_url, admin_url = (
        postgres.customer_url(f"{role}.{host.project}".rstrip("."), host.database, port=gateway.port)
        for role in ("shirube_app", host.administrator)
    )
    customer = Customer(directory, app_url, admin_url, programs)
    stack.callback(customer.commands.close)
    ask = partial(postgres.execute, database=host.database)
    seen = SimpleNamespace(postgres=postgres, gateway=gateway, customer=customer, ask=ask, app_url=app_url)

    with watching_grants(postgres, host.database) if host.project else nullcontext() as seen.ever_open:
        if host != HOSTS["rds"]:  # That one shows that a restore needs no set-up before it.
            customer.run_command("setup")
        customer.run_command("restore", FIRST.path)
        customer.run_command("backup", "all.dump")
        seen.messages = ask("SELECT tenant_id, id FROM memory_message")
        if host.project:
            ask("INSERT INTO memory_notes (body) VALUES ('Later.'); INSERT INTO auth.users VALUES ('b@example.org')")
        customer.run_command("tenant", "create", "latecomer")
        seen.restore = customer.run_command("restore", "all.dump")
    seen.installation = inspect_installation(customer, [*FIRST.questions, SEARCH], FIRST.read_tables())
    return seen


@on(HOSTS)
def test_a_released_backup_comes_whole_through_migration_backup_and_restore(story):
    *answers, context = story.installation.answers
    assert find_changed_rows(FIRST.read_tables(), story.installation.rows) == {}
    assert find_changed_answers(FIRST, answers) == {}
    assert "I use Kafka." in context["context"]
    assert "before-restore" in story.restore.stdout
    assert {name for (name,) in story.ask("SELECT name FROM memory_tenant")} == {"acme", "lusa"}


@on(HOSTS)
def test_the_doctor_finds_nothing_wrong_with_the_database(story):
    verdicts = story.customer.ask_doctor()
    topics = ["database", "pgvector", "app role", "admin role", "backups", "row security", "triggers"]
    assert {topic: verdicts[topic] for topic in topics if verdicts[topic][0] != "ok"} == {}


@on(HOSTS)
def test_the_app_role_sees_one_tenant_and_cannot_get_past_that(story):
    (tenant, _), *_ = story.messages
    own = {message for owner, message in story.messages if owner == tenant}
    assert len(own) < len(story.messages)
    with psycopg.connect(story.app_url, autocommit=True) as app:
        with pytest.raises(psycopg.errors.UndefinedObject):
            app.execute("SELECT FROM memory_message")
        app.execute("SELECT set_config('shirube.tenant', %s, false)", [str(tenant)])
        assert {message for (message,) in app.execute("SELECT id FROM memory_message")} == own
        [(owner,)] = app.execute("SELECT tableowner FROM pg_tables WHERE tablename = 'memory_message'")
        for statement in (
            f"SET ROLE {owner}",
            "TRUNCATE memory_passage",
            "SET row_security = off; TABLE memory_message",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                app.execute(statement)


@on(["neon"])
def test_a_refused_hash_is_followed_by_a_plain_password_that_stays_out_of_the_log(story):
    assert story.gateway.refusals == 1
    assert "CREATE ROLE" in story.postgres.output
    assert story.postgres.password[:16] not in story.postgres.output


@on(["neon"])
@pytest.mark.parametrize(
    ("options", "risk"),
    [
        ({"sslmode": "disable"}, "has no TLS"),
        ({"sslmode": "require", "options": "--pg_stat_statements.track=all"}, "would record it"),
    ],
)
def test_no_plain_password_is_sent_where_others_could_read_it(story, customer, options, risk):
    url = partial(story.postgres.customer_url, database="neondb", port=story.gateway.port, **options)
    assert risk in customer(url("second_app"), url("neondb_owner")).refusal("setup")
    assert story.ask("SELECT FROM pg_roles WHERE rolname = 'second_app'") == []


@on(["supabase"])
def test_nothing_of_shirube_is_ever_open_to_the_api_and_the_neighbour_stays_open(story):
    assert story.ever_open == NEIGHBOURS
    assert {name for (name,) in story.ask(OPEN_TO_API)} == NEIGHBOURS


@on(["supabase"])
def test_the_neighbours_are_not_dumped_restored_compacted_or_granted(story):
    story.customer.run_command("backup", "all.sql", "--plain")
    dump = (story.customer.directory / "all.sql").read_text()
    assert "memory_message" in {table for table, *_ in COPY.findall(dump)}
    for trace in ("The neighbour wrote", "neighbour@", "CREATE SCHEMA auth", "storage.objects", "public.memory_notes"):
        assert trace not in dump
    assert story.ask("SELECT count_notes(), (SELECT count(*) FROM auth.users) FROM calm_notes LIMIT 1") == [(2, 2)]
    assert story.ask("SELECT has_table_privilege('shirube_app', 'memory_notes', 'SELECT')") == [(False,)]
    files = "SELECT pg_relation_filenode('memory_notes'), pg_relation_filenode('memory_message')"
    [before] = story.ask(files)
    story.customer.run_command("compact")
    assert [old == new for old, new in zip(before, *story.ask(files), strict=True)] == [True, False]


@on(["supabase"])
def test_the_doctor_finds_what_was_changed_by_hand_and_setup_fixes_it(story):
    story.ask(
        """
        GRANT SELECT (password) ON auth_user TO anon;
        GRANT USAGE ON auth_user_id_seq TO authenticated;
        GRANT EXECUTE ON FUNCTION shirube_is_held TO PUBLIC;
        ALTER TABLE memory_job ENABLE ROW LEVEL SECURITY;
        ALTER ROLE shirube_app IN DATABASE postgres RESET search_path;
        """
    )
    before = story.customer.ask_doctor()
    story.customer.run_command("setup")
    after = story.customer.ask_doctor()
    named = {
        "public API": "anon, authenticated, service_role may use auth_user, auth_user_id_seq, shirube_is_held(uuid)",
        "row security": "memory_job",
        "pgvector": '"extensions"',
    }
    for topic, text in named.items():
        assert (before[topic][0], after[topic][0]) == ("FAIL", "ok")
        assert text in before[topic][1]


@on(["supabase"])
def test_a_restore_drops_nothing_that_depends_on_the_tables(story):
    story.ask("CREATE VIEW auth.customers AS SELECT name FROM memory_tenant")
    assert "view auth.customers depends" in story.customer.refusal("restore", "all.dump", "--no-safety-copy")
    story.ask("DROP VIEW auth.customers")


@on(["supabase"])
def test_of_a_dump_of_the_whole_database_only_shirubes_part_is_loaded(story, programs):
    whole = story.customer.directory / "whole.sql"
    superuser = story.postgres.url("admin").replace("/shirube", "/postgres")
    subprocess.run([programs / "pg_dump", f"--file={whole}", superuser], check=True)
    story.ask("UPDATE auth.users SET email = 'moved'")
    restore = story.customer.run_command("restore", whole, "--no-safety-copy")
    assert "not loaded: auth.users, public.memory_notes, storage.objects." in restore.stderr
    assert story.ask("SELECT DISTINCT email, count_notes() FROM auth.users") == [("moved", 2)]
    assert sorted(story.ask("SELECT tenant_id, id FROM memory_message")) == sorted(story.messages)


@on(["rds"])
def test_a_backup_that_would_miss_rows_is_refused_until_setup_has_run(story):
    story.ask("ALTER TABLE memory_message FORCE ROW LEVEL SECURITY")
    assert "cannot read every row of memory_message" in story.customer.refusal("backup", "partial.sql", "--plain")
    assert story.customer.ask_doctor()["admin role"][0] == "FAIL"
    assert not (story.customer.directory / "partial.sql").exists()
    story.customer.run_command("setup")
    story.customer.run_command("backup", "whole.sql", "--plain")
    dumped = {table: rows for table, _, rows in COPY.findall((story.customer.directory / "whole.sql").read_text())}
    assert dumped["memory_message"].count("\n") == len(story.messages)


@on(["rds"])
def test_without_a_pg_dump_that_has_tls_backup_and_doctor_say_what_to_install(story, programs):
    def look_in(*folders):
        script = f"from shirube_site.ops import client_programs as c; c.PACKAGE_FOLDERS = {folders}"
        story.customer.run_command("shell", "-c", f"{script}; c.os.environ['PATH'] = ''")

    [(version,)] = story.ask("SELECT current_setting('server_version_num')::int / 10000")
    look_in()
    refusal, verdict = story.customer.refusal("backup", "none.dump"), story.customer.ask_doctor()["backups"]
    look_in(str(programs.relative_to("/")))
    assert f"pg_dump {version} or later, with TLS. Install postgresql-client-{version}" in refusal
    assert verdict == ("FAIL", refusal.removeprefix("shirube: "))
    assert story.customer.ask_doctor()["backups"] == ("ok", f"{programs}/pg_dump can reach the server.")


@on(["azure"])
def test_without_bypassrls_a_restore_keeps_holds_and_repeats_a_deletion(story):
    story.customer.run_command("tenant", "delete", "lusa", "--confirm", "lusa")
    restore = story.customer.run_command("restore", "all.dump", "--no-safety-copy")
    assert "1 tenant(s)." in restore.stdout and "keep it while the 1 legal hold(s)" in restore.stdout
    assert story.ask("SELECT name FROM memory_tenant") == [("acme",)]
    assert 0 < len(story.ask("SELECT FROM memory_message")) < len(story.messages)
    assert "Rewrote" in story.customer.run_command("compact").stdout


@on(["rds"])
def test_backups_move_between_hosts_that_differ_in_pgvectors_schema_and_in_bypassrls(story, stories):
    supabase = stories("supabase")
    for source, target, forced in ((supabase, story, False), (story, supabase, True)):
        target.customer.run_command("restore", source.customer.directory / "all.dump", "--no-safety-copy")
        assert sorted(target.ask("SELECT tenant_id, id FROM memory_message")) == sorted(source.messages)
        assert target.ask("SELECT relforcerowsecurity FROM pg_class WHERE relname = 'memory_message'") == [(forced,)]
