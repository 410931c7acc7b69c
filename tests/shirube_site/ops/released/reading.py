"""Reading a released backup, and what an installation holds and answers once that backup is restored."""

import gzip
import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

from memory.recall.pieces import Trait
from shirube_site.runtime.postgres import postgres_binary
from tests.shirube_site.ops.released.make_fixture import MEM0, derive_api_key

# These follow the clock.
CHANGING = {"confidence", "overdue", "active", "read_at", "oldest_queued_seconds"}
# These describe the version that answers, and not the data. They may gain items, but not lose any.
GROWING = {"built_in_node_types", "built_in_edge_types"}

# The old rows of these tables stay, but a restore may add others.
MAY_GAIN_ROWS = {
    "memory_auditevent",  # The restore is recorded for each tenant.
    "django_migrations",  # This and the next two list the migrations and models, of which later versions have more.
    "django_content_type",
    "auth_permission",
    "django_q_schedule",  # One row for each worker.
}
# A restore empties it, or the workers of the installation that made the backup would seem to be alive.
EMPTIED = "memory_heartbeat"

COPY = re.compile(r"^COPY public\.(\w+) \((.+)\) FROM stdin;\n((?:.*\n)*?)\\\.$", re.MULTILINE)

# Runs in a command's own process, with no worker, so that nothing changes meanwhile. The rows are read first, because
# even a GET writes to its key's rate bucket.
INSPECT = """
import json
from django.db import connections
from django.test import Client
from memory.models import Member
wanted, seen = json.load(open("wanted.json")), {"rows": {}}
for table, columns in wanted["columns"].items():
    with connections["admin"].cursor() as cursor, cursor.copy(f"COPY {table} ({columns}) TO STDOUT") as copy:
        seen["rows"][table] = b"".join(copy).decode().split("\\n")[:-1]
seen["members"] = sorted(Member.across_tenants.values_list("tenant__name", "user__username", "role"))
client = Client(SERVER_NAME="localhost")
seen["answers"] = [
    client.generic(method, path, json.dumps(body) if body else "", "application/json", headers=headers).json()
    for method, path, body, headers in wanted["requests"]
]
"""


class Backup:
    def __init__(self, name):
        self.path = Path(__file__).with_name(name)
        recorded = json.loads(gzip.decompress(self.path.with_name(f"{name.split('.')[0]}.json.gz").read_bytes()))
        self.questions = [(tenant, *entry[:3]) for tenant, entries in recorded.items() for entry in entries]
        self.answers = [entry[3] for entries in recorded.values() for entry in entries]

    def read_tables(self):
        """Each table's columns and rows, as COPY writes them. The product's reader is under test, so it is not used."""
        if self.path.suffix == ".gz":
            sql = gzip.decompress(self.path.read_bytes()).decode()
        else:
            sql = subprocess.check_output([postgres_binary("pg_restore"), "--file=-", self.path]).decode()
        tables = {
            name: SimpleNamespace(columns=columns, rows=rows.split("\n")[:-1])
            for name, columns, rows in COPY.findall(sql)
        }
        assert set(tables) == set(re.findall(r"^CREATE (?:UNLOGGED )?TABLE public\.(\w+)", sql, re.MULTILINE))
        return tables


def build_request(tenant, method, path, body):
    scheme, prefix = ("Token", "") if path.startswith(MEM0) else ("Bearer", "/api/v1")
    return method, prefix + path, body, {"Authorization": f"{scheme} {derive_api_key(tenant)}"}


def inspect_installation(server, questions, tables=None, script=""):
    """The `answers` to the questions, each (tenant, method, path, body), the `members`, and the `rows` of the tables.

    Only the columns that `tables` names are read, so a migration may add others. `script` may add entries to `seen`.
    """
    columns = {name: table.columns for name, table in (tables or {}).items()}
    wanted = {"columns": columns, "requests": [build_request(*question) for question in questions]}
    (server.directory / "wanted.json").write_text(json.dumps(wanted))
    server.run_command("shell", "-c", f"{INSPECT}\n{script}\njson.dump(seen, open('seen.json', 'w'))")
    return SimpleNamespace(**json.loads((server.directory / "seen.json").read_text()))


def cut_to(answer, old):
    """The part of an answer that the released version also gave. Fields may be added, but not list items."""
    if isinstance(answer, dict) and isinstance(old, dict):
        if isinstance(old.get("evidence"), list):  # What was said at the same instant comes in any order.
            order = {item["id"]: place for place, item in enumerate(old["evidence"])}
            answer["evidence"].sort(key=lambda item: order.get(item["id"], -1))
        for key in GROWING & old.keys() & answer.keys():
            answer[key] = [item for item in old[key] if any(cut_to(new, item) == item for new in answer[key])]
        return {key: old[key] if key in CHANGING else cut_to(answer.get(key, "missing"), old[key]) for key in old}
    if isinstance(answer, list) and isinstance(old, list) and len(answer) == len(old):
        return [cut_to(*pair) for pair in zip(answer, old, strict=True)]
    return answer


def find_changed_answers(backup, answers):
    """By path: what is answered now, and what was recorded."""
    compared = zip(backup.questions, answers, backup.answers, strict=True)
    return {path: (cut, old) for (_, _, path, _), new, old in compared if (cut := cut_to(new, old)) != old}


def _mark_assistant(tables):
    """The passages as a migration leaves them, with a trait on those of the assistant's turns."""
    messages, passages = (
        [dict(zip(table.columns.split(", "), row.split("\t"), strict=True)) for row in table.rows]
        for table in (tables["memory_message"], tables["memory_passage"])
    )
    replies = {row["id"] for row in messages if row["role"] == "assistant"}
    assert replies
    for row in passages:
        row["traits"] = str(int(row["traits"]) | Trait.BY_ASSISTANT.value * (row["message_id"] in replies))
    return SimpleNamespace(rows=["\t".join(row.values()) for row in passages])


def find_changed_rows(tables, rows):
    """By table: the rows that were lost or gained, other than those that a restore changes on purpose."""
    changes = {}
    for name, table in (tables | {"memory_passage": _mark_assistant(tables)}).items():
        old, new = set() if name == EMPTIED else set(table.rows), set(rows[name])
        lost, gained = old - new, set() if name in MAY_GAIN_ROWS else new - old
        if lost or gained:
            changes[name] = {"lost": lost, "gained": gained}
    return changes
