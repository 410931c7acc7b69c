"""Replacing Shirube's tables with those of a backup. Whatever else the database holds is left as it is.

Invariants:
- The file is read through and checked, and what the database holds is saved, before anything changes.
- Dropping the old tables and loading the new ones is one transaction.
- That transaction also marks the data key's fingerprint, so that no process accepts the database. The mark goes only
  when the migrations and the ledger's changes are done. However a restore dies, it cannot leave erased people served.
"""

import fcntl
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg
from django import db
from django.conf import settings
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from memory.compliance.replay import DELETIONS, Replayed, replay_ledger
from memory.jobs.cluster import forget_heartbeats
from memory.ledger.lines import Kind, read_ledger
from memory.lib.errors import ShirubeError
from memory.models import Installation, Member, Subject, Tenant
from memory.privacy.audit import Action
from memory.tenancy.fingerprint import UNFINISHED, compute_fingerprint
from shirube_site.ops import backup
from shirube_site.ops.dumps import Contents, inspect_dump, load_dump
from shirube_site.runtime.access import guard_tables
from shirube_site.runtime.app_role import name_app_role
from shirube_site.runtime.catalogue import list_own
from shirube_site.runtime.database import explaining_failures, prepare_database
from shirube_site.runtime.environment import data_dir, open_data_file, uses_embedded_database
from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.postgres import EmbeddedPostgres, embedded_postgres
from shirube_site.runtime.provisioning import PREPARE_LOCK, connect_as_admin, provision

STOP_FIRST = "Stop every `shirube serve`, `web` and `worker` first. Nothing was changed."


@dataclass(frozen=True)
class Restored:
    tenants: int
    replayed: Replayed
    found_ledger: bool
    safety_copy: Path | None
    # How many subjects were under a legal hold in what was replaced. What they wrote since the backup is in the copy.
    held: int
    ownerless: list[str]
    left_out: list[str]


def restore(path: Path, *, keep_copy: bool, undelete: bool = False) -> Restored:
    """Data under a legal hold is never dropped without a copy, whatever `keep_copy` says."""
    backup.require_admin("A restore")
    contents = inspect_dump(path)
    _check_contents(path, contents)
    found_ledger = settings.SHIRUBE_LEDGER_PATH.exists()
    read_ledger()  # A damaged one must stop the restore now.
    with _open_unused_database():
        with explaining_failures():
            _check_target(contents)
            provision()
            used = _is_used()
        if used:
            backup.complete_ledger()  # The database's entries would be lost with it.
        held = _count_held() if used else 0
        copy = _save_safety_copy(held=held) if held or (used and keep_copy) else None
        try:
            _load(path)
        except StartupError:
            if copy:
                copy.unlink()
            raise
        try:
            replayed = _bring_up_to_date(undelete=undelete)
        except (StartupError, ShirubeError, db.Error, KeyboardInterrupt) as error:
            cause = str(error) if isinstance(error, StartupError | ShirubeError) else f"({type(error).__name__})"
            way_back = f" `shirube restore {shlex.quote(str(copy))}` brings back what was there before." if copy else ""
            raise StartupError(
                f"The backup was loaded, but the restore did not finish. {cause} Shirube will not start until a "
                f"restore does: run it again.{way_back}"
            ) from error
        return Restored(
            Tenant.objects.count(), replayed, found_ledger, copy, held, _list_ownerless(), contents.other_tables
        )


def _check_contents(path: Path, contents: Contents) -> None:
    if contents.data_key_fingerprint != compute_fingerprint():
        raise StartupError(
            f"{path} was made with another data key. Set SHIRUBE_DATA_KEY to the key of the installation that made it "
            "(secrets/SHIRUBE_DATA_KEY in its data directory). Nothing was changed."
        )
    loader = MigrationLoader(None)
    known = {*loader.disk_migrations, *(old for each in loader.disk_migrations.values() for old in each.replaces)}
    if unknown := sorted(contents.migrations - known):
        raise StartupError(
            f"{path} was made by a newer Shirube (it has the migration {'.'.join(unknown[0])}). Upgrade this one first."
        )


@contextmanager
def _open_unused_database() -> Iterator[None]:
    """Neither checked nor migrated: it is about to be replaced, perhaps because something is wrong with it."""
    with ExitStack() as stack:
        lock = stack.enter_context(open_data_file("serve.lock"))
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise StartupError(f"Shirube is running in {data_dir()}. {STOP_FIRST}") from None
        if uses_embedded_database():
            if EmbeddedPostgres().answers():
                raise StartupError(f"Shirube is running in {data_dir()}. {STOP_FIRST}")
            stack.enter_context(embedded_postgres())
        stack.callback(connections.close_all)
        try:
            connect_as_admin().close()
        except psycopg.OperationalError:
            with explaining_failures():
                provision()  # It creates a missing database, or says why the server cannot be reached.
        yield


def _check_target(contents: Contents) -> None:
    with connect_as_admin() as admin:
        _refuse_if_serving(admin)
        [(schema,)] = admin.execute("SELECT current_schema()")
        if schema != contents.schema:
            raise StartupError(
                f'The backup has its tables in the schema "{contents.schema}". Put that first in both roles\' '
                "search_path. Nothing was changed."
            )
        own = list_own(admin, "TABLE")
        if not own and admin.execute("SELECT FROM pg_tables WHERE schemaname = %s", [schema]).rowcount:
            raise StartupError(
                f'The database "{admin.info.dbname}" has tables that are not Shirube\'s. Name an empty database in '
                "DATABASE_URL and SHIRUBE_ADMIN_DATABASE_URL or, to share this one, run `shirube setup` first. "
                "Nothing was changed."
            )


def _is_used() -> bool:
    """Whether the database holds anything that somebody could miss."""
    with connect_as_admin() as admin:
        if "memory_installation" not in list_own(admin, "TABLE"):
            return False
        [(used, unfinished)] = admin.execute(
            "SELECT EXISTS (SELECT FROM memory_tenant) OR EXISTS (SELECT FROM auth_user), "
            "EXISTS (SELECT FROM memory_installation WHERE data_key_fingerprint = %s)",
            [UNFINISHED],
        )
    return used and not unfinished


def _refuse_if_serving(admin: psycopg.Connection) -> None:
    role = name_app_role(admin)
    query = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = %s AND usename <> user"
    if count := admin.execute(query, [role]).rowcount:
        raise StartupError(
            f'Shirube is running: the role "{role}" has {count} open connection(s), itself or through a pooler. '
            f"{STOP_FIRST}"
        )


def _count_held() -> int:
    held = Subject._base_manager.using("admin").exclude(held_since=None).count()
    connections.close_all()
    return held


def _list_ownerless() -> list[str]:
    """The ledger removes an owner, but does not add the one who joined after the backup."""
    owned = Member.across_tenants.filter(role=Member.Role.OWNER).values("tenant")
    changed = {entry.tenant for entry in read_ledger() if entry.kind == Kind.MEMBER}
    return list(Tenant.objects.filter(id__in=changed).exclude(id__in=owned).values_list("name", flat=True))


def _save_safety_copy(*, held: int) -> Path:
    copy = backup.safety_copy_dir() / f"{timezone.now():%Y-%m-%dT%H%M%S.%f}.dump"
    try:
        copy.parent.mkdir(mode=0o700, exist_ok=True)
        backup.write_dump(copy, plain=False)
    except (StartupError, OSError) as error:
        way_out = "It has legal holds, so restore into a new database." if held else "To go on, add --no-safety-copy."
        raise StartupError(
            f"Nothing was changed, because the present data could not be saved first: {first_line(error)}. {way_out}"
        ) from error
    return copy


def _load(path: Path) -> None:
    try:
        with connect_as_admin() as admin, admin.transaction():
            admin.execute("SET LOCAL lock_timeout = '30s'")
            admin.execute("SELECT pg_advisory_xact_lock(%s)", [PREPARE_LOCK])
            _refuse_if_serving(admin)  # Again: the safety copy took a while.
            # Without CASCADE, which would take another application's views and foreign keys along.
            for kind in ("TABLE", "FUNCTION"):
                if names := list_own(admin, kind):
                    admin.execute(f"DROP {kind} {', '.join(names)}")
            load_dump(path, admin)
            guard_tables(admin)
            admin.execute("UPDATE memory_installation SET data_key_fingerprint = %s", [UNFINISHED])
    except psycopg.errors.DependentObjectsStillExist as error:
        raise StartupError(
            f"Shirube's tables cannot be replaced ({first_line(error.diag.message_detail)}). Drop what depends on "
            "them, and make it again after the restore. Nothing was changed."
        ) from error
    except psycopg.Error as error:
        raise StartupError(f"Cannot load {path} ({first_line(error)}). Nothing was changed.") from error


def _bring_up_to_date(*, undelete: bool) -> Replayed:
    prepare_database()
    with connect_as_admin() as admin:
        # A dump has no planner statistics, and without them each erasure would read whole tables.
        admin.execute(f"ANALYZE {', '.join(list_own(admin, 'TABLE'))}")
    replayed = replay_ledger(read_ledger(), but=DELETIONS if undelete else ())
    forget_heartbeats()
    backup.record_for_all_tenants(Action.BACKUP_RESTORED)
    Installation.objects.update(data_key_fingerprint=compute_fingerprint())
    return replayed
