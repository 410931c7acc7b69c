"""Imitations of managed databases: a PostgreSQL that takes only TLS, with the roles that each host gives its customers.

The superuser stands for the host. It makes those roles and the extension, and Shirube never gets its password.
"""

import secrets
from dataclasses import dataclass
from urllib.parse import quote, urlencode

import psycopg
from psycopg import sql

from tests.faults.programs import Postgres


@dataclass(frozen=True)
class Host:
    administrator: str
    database: str
    roles: str
    contents: str = "CREATE EXTENSION vector"
    owner: str | None = None
    # These two are the work of a `Gateway`.
    refuses_hashes: bool = False
    project: str = ""


API = "anon, authenticated, service_role"
SUPABASE = f"""
    CREATE SCHEMA extensions AUTHORIZATION postgres;
    CREATE EXTENSION vector SCHEMA extensions;
    CREATE EXTENSION pgcrypto SCHEMA extensions;
    GRANT USAGE ON SCHEMA public, extensions TO {API};
    ALTER DEFAULT PRIVILEGES FOR ROLE postgres IN SCHEMA public GRANT ALL ON TABLES TO {API};
    ALTER DEFAULT PRIVILEGES FOR ROLE postgres IN SCHEMA public GRANT ALL ON SEQUENCES TO {API};
    ALTER DEFAULT PRIVILEGES FOR ROLE postgres IN SCHEMA public GRANT ALL ON FUNCTIONS TO {API};
    CREATE PUBLICATION supabase_realtime;
    CREATE SCHEMA auth;
    CREATE TABLE auth.users (email text);
    INSERT INTO auth.users VALUES ('neighbour@example.org');
    GRANT ALL ON SCHEMA auth TO postgres;
    GRANT ALL ON auth.users TO postgres;
    CREATE SCHEMA storage;
    CREATE TABLE storage.objects (name text);

    -- What the option to turn on row-level security for every new table does.
    CREATE FUNCTION extensions.secure() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
        EXECUTE coalesce((
            SELECT string_agg(format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', object_identity), ';')
            FROM pg_event_trigger_ddl_commands() WHERE command_tag = 'CREATE TABLE' AND schema_name = 'public'
        ), '');
    END $$;
    CREATE EVENT TRIGGER secure ON ddl_command_end WHEN TAG IN ('CREATE TABLE') EXECUTE FUNCTION extensions.secure();

    -- The customer's other application, with names like Shirube's.
    SET ROLE postgres;
    CREATE TYPE mood AS ENUM ('calm');
    CREATE TABLE memory_notes (id serial PRIMARY KEY, mood mood, body text);
    CREATE VIEW calm_notes AS SELECT * FROM memory_notes;
    CREATE FUNCTION count_notes() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM memory_notes';
    INSERT INTO memory_notes (body) VALUES ('The neighbour wrote this.');
"""

HOSTS = {
    "neon": Host(
        "neondb_owner",
        "neondb",
        """
        CREATE ROLE neon_superuser CREATEDB CREATEROLE BYPASSRLS IN ROLE pg_read_all_data, pg_write_all_data;
        CREATE ROLE neondb_owner LOGIN CREATEDB CREATEROLE BYPASSRLS REPLICATION IN ROLE neon_superuser;
        """,
        refuses_hashes=True,
    ),
    "supabase": Host(
        "postgres",
        "postgres",
        f"""
        CREATE ROLE anon NOINHERIT; CREATE ROLE authenticated NOINHERIT; CREATE ROLE service_role NOINHERIT BYPASSRLS;
        CREATE ROLE postgres LOGIN CREATEDB CREATEROLE REPLICATION BYPASSRLS IN ROLE {API};
        ALTER ROLE postgres SET search_path = "$user", public, extensions;
        """,
        SUPABASE,
        project="abcdefghijklmnopqrst",
    ),
    "rds": Host(
        "postgres",
        "shirube",
        "CREATE ROLE rds_superuser; CREATE ROLE postgres LOGIN CREATEDB CREATEROLE IN ROLE rds_superuser",
    ),
    # Cloud SQL is like this one: a group owns the database, and the administrator is a member of it.
    "azure": Host(
        "steward",
        "shirube",
        "CREATE ROLE azure_pg_admin; CREATE ROLE steward LOGIN CREATEDB CREATEROLE IN ROLE azure_pg_admin",
        "ALTER SCHEMA public OWNER TO azure_pg_admin; CREATE EXTENSION vector",
        owner="azure_pg_admin",
    ),
}


class TlsPostgres(Postgres):
    def __init__(self, directory, programs):
        super().__init__(directory, programs)
        self.certificate, self.key = self.make_certificate()
        rules = self.write("rules", "hostssl all all 127.0.0.1/32 scram-sha-256\n")
        settings = {"ssl": "on", "ssl_cert_file": self.certificate, "ssl_key_file": self.key, "hba_file": rules}
        self.command += [f"--{name}={value}" for name, value in (settings | {"fsync": "off"}).items()]
        # With characters that need quoting in a URL, in SQL and in COPY.
        self.password = f"{secrets.token_hex(8)}'\\%@ é"

    def execute(self, statements, *, database="postgres"):
        """As the superuser."""
        with self.connect(database) as superuser:
            cursor = superuser.execute(statements)
            return cursor.fetchall() if cursor.description is not None else None

    def connect(self, database):
        return psycopg.connect(self.url("admin"), dbname=database, autocommit=True)

    def imitate(self, host):
        self.execute(f"{host.roles}; ALTER ROLE {host.administrator} PASSWORD {sql.quote(self.password)}")
        verb = "ALTER DATABASE {} OWNER TO {}" if host.database == "postgres" else "CREATE DATABASE {} OWNER {}"
        self.execute(verb.format(host.database, host.owner or host.administrator))
        self.execute(host.contents, database=host.database)

    def customer_url(self, user, database, *, port=None, **options):
        strict = {"sslmode": "verify-full", "sslrootcert": self.certificate, "channel_binding": "require"}
        address = f"127.0.0.1:{port or self.port}/{database}"
        return f"postgresql://{user}:{quote(self.password, safe='')}@{address}?{urlencode(options or strict)}"
