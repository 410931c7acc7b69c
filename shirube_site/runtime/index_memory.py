"""Memory for building the vector indexes of large shared scopes, as a restore and a compaction do."""

import psycopg

# Enough for a scope of about 700,000 passages. Past its memory, a build goes on several times more slowly.
BUILD_MEMORY = "1GB"


def allow_index_building(admin: psycopg.Connection) -> None:
    """For the rest of the session. A build in one process takes only what it needs.

    A parallel one would reserve all of it at once, as shared memory, of which a container has 64 MB.
    """
    admin.execute(f"SET maintenance_work_mem = '{BUILD_MEMORY}'")
    admin.execute("SET max_parallel_maintenance_workers = 0")
