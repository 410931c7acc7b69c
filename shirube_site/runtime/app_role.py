"""The role that serves requests: its name, making it, and whether row-level security binds it.

It may read and write rows and nothing more. It owns no table and cannot truncate one, because either would take it past
row-level security.
"""

import re

import psycopg
from django.conf import settings
from psycopg import sql

from shirube_site.runtime.catalogue import with_own_objects
from shirube_site.runtime.errors import StartupError

SUPABASE_POOLERS = ".pooler.supabase.com"

# On the role, because a pooler neither passes on nor keeps a session's own settings.
ROLE_SETTINGS = {
    "timezone": "UTC",
    "jit": "off",
    # A machine that vanishes in mid-transaction would otherwise keep its locks for two hours.
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}

# The handler keeps the statement, and so the password, out of an error's context.
CREATE_FROM_TABLE = """
    DO $$ BEGIN
        EXECUTE (SELECT format('CREATE ROLE %I LOGIN PASSWORD %L', name, password) FROM pg_temp.new_role);
    EXCEPTION WHEN OTHERS THEN
        RAISE EXCEPTION USING ERRCODE = SQLSTATE, MESSAGE = SQLERRM;
    END $$
"""

# Membership counts: a member of a role can become it. Before PostgreSQL 16, CREATEROLE can join any but a superuser.
WAYS_PAST = """
    , reached AS (SELECT * FROM pg_roles WHERE pg_has_role(%(role)s, oid, 'MEMBER'))
    , owners AS (SELECT * FROM pg_roles WHERE oid IN (SELECT relowner FROM own_tables) OR rolname = %(owner)s)
    SELECT EXISTS (SELECT FROM reached WHERE rolsuper OR rolbypassrls),
        EXISTS (SELECT FROM reached JOIN owners USING (oid)),
        EXISTS (SELECT FROM reached, owners WHERE reached.rolcreaterole AND NOT owners.rolsuper)
"""


def role_exists(connection: psycopg.Connection, role: str) -> bool:
    return bool(connection.execute("SELECT FROM pg_roles WHERE rolname = %s", [role]).rowcount)


def name_app_role(admin: psycopg.Connection) -> str:
    """The user in DATABASE_URL, less the project that a shared pooler wants after it, as in `shirube_app.abcd`."""
    app, other = settings.DATABASES["default"], settings.DATABASES["admin"]
    role, _, project = app["USER"].rpartition(".")
    if not role or role_exists(admin, app["USER"]):
        return app["USER"]
    [(administrator,)] = admin.execute("SELECT session_user")
    is_pooled = (
        other["USER"] == f"{administrator}.{project}"
        or app["HOST"].endswith(SUPABASE_POOLERS)
        or ((app["HOST"], app["PORT"]) != (other["HOST"], other["PORT"]) and role_exists(admin, role))
    )
    return role if is_pooled else app["USER"]


def find_way_past_row_security(connection: psycopg.Connection, role: str, *, owner: str | None = None) -> str | None:
    """`owner` is a role that is about to own tables."""
    [(bypasses, owns, creates_roles)] = connection.execute(
        with_own_objects() + WAYS_PAST, {"role": role, "owner": owner}
    )
    if bypasses:
        return "bypasses row-level security"
    if owns:
        return "owns tables, or is a member of their owner, so it can turn off row-level security"
    if creates_roles and connection.info.server_version < 160000:
        return "has CREATEROLE, so it can join the tables' owner and turn off row-level security"
    return None


def create_app_role(admin: psycopg.Connection, role: str, *, hashed: bool) -> None:
    password, name = settings.DATABASES["default"]["PASSWORD"] or None, sql.Identifier(role)
    if password and not hashed:
        _create_with_plain_password(admin, role, password)
    else:
        # Hashed here, so that the password cannot reach the server's log.
        secret = password and admin.pgconn.encrypt_password(password.encode(), role.encode()).decode()
        admin.execute(sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(name, secret))
    for setting, value in ROLE_SETTINGS.items():
        admin.execute(sql.SQL("ALTER ROLE {} SET {} = {}").format(name, sql.Identifier(setting), value))


def wants_plain_password(error: psycopg.Error) -> bool:
    """Neon says so when the transaction commits, with no error code of its own."""
    message = (error.diag.message_primary or "").lower()
    return "password" in message and bool(re.search("plain.?text", message))


def _create_with_plain_password(admin: psycopg.Connection, role: str, password: str) -> None:
    """It travels as the row of a COPY, which the server does not log, as it may a statement or a parameter."""
    [(is_recorded,)] = admin.execute("SELECT current_setting('pg_stat_statements.track', true) = 'all'")
    is_private = admin.pgconn.ssl_in_use or admin.info.host.startswith("/")
    if is_recorded or not is_private:
        risk = "pg_stat_statements would record it" if is_private else "this connection has no TLS"
        mend = "Set pg_stat_statements.track to top" if is_private else "Add sslmode=require to both URLs"
        raise StartupError(
            f'The server wants the password of "{role}" unhashed, and {risk}. {mend}, or create the role yourself. '
            "Nothing was changed."
        )
    admin.execute("CREATE TEMPORARY TABLE new_role (name text, password text) ON COMMIT DROP")
    with admin.cursor().copy("COPY pg_temp.new_role FROM STDIN") as copy:
        copy.write_row((role, password))
    admin.execute(CREATE_FROM_TABLE)


def set_search_path(connection: psycopg.Connection, role: str, schemas: list[str]) -> None:
    """A role may do this for itself. From PostgreSQL 16, an administrator may only for roles that it has created."""
    [(database,)] = connection.execute("SELECT current_database()")
    connection.execute(
        sql.SQL("ALTER ROLE {} IN DATABASE {} SET search_path = {}").format(
            sql.Identifier(role), sql.Identifier(database), sql.SQL(", ").join(map(sql.Identifier, schemas))
        )
    )
