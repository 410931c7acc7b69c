"""How long the console takes to list and find people in a large tenant.

SHIRUBE_DATA_DIR=$(mktemp -d) python -m benchmarks.finding

Every person has a name, and each figure is a median over repeated searches.
"""

import argparse
import os
import random
import statistics
import time
from itertools import product

import django
import psutil

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shirube_site.settings")
django.setup()

# ruff: noqa: E402
from django.contrib.auth.models import User
from django.db import connection, connections
from django.test import Client

from graphapp.extraction.names import fold
from graphapp.models import Node
from memory.accounts.tenants import create_tenant
from memory.models import Subject, Tenant
from memory.privacy.intake import scrub_json_for
from memory.tenancy.datakey import seal
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import hash_user_id, new_audit_secret
from shirube_site.runtime.command import open_database

WORDS = ["".join(parts).title() for parts in product("bdlmnrst", "aéiou", "lnrs", ["a", "o", "es", "ão"])]
HOSTS = ["gmail.com", "gmail.com", "outlook.com", "example.org"]
SEARCHES = {"part of one id": "54321@", "in half of the ids": "gmail", "a name": "bela diro", "one letter": "b"}
OTHER_NODES = 5
RUNS = 9


def fill(tenant: Tenant, people: int) -> None:
    """Everyone has an address for an id, a name, and a few other nodes."""
    choose, properties = random.Random(0).choice, scrub_json_for(tenant, {})
    for start in range(0, people, 1000):
        subjects, nodes = [], []
        for number in range(start, start + 1000):
            name = f"{choose(WORDS)} {choose(WORDS)}"
            user_id = f"{fold(name).replace(' ', '.')}{number}@{choose(HOSTS)}"
            ids = {"id_hash": hash_user_id(tenant.id, user_id), "sealed_id": seal(tenant.id, "user_id", user_id)}
            subjects.append(subject := Subject(sealed_audit_secret=new_audit_secret(tenant.id), **ids))
            for person, label in [(subject, name), *((None, choose(WORDS)) for _ in range(OTHER_NODES))]:
                names = {"name": label, "aliases": [label], "keys": [fold(label)], "embedded_with": "english"}
                nodes.append(Node(subject=subject, person=person, type="Person", properties=properties, **names))
        with tenant_scope(tenant.id):
            Subject.objects.bulk_create(subjects)
            Node.objects.bulk_create(nodes)
    connections["admin"].cursor().execute("VACUUM ANALYZE")


def time_page(client: Client, url: str, typed: str) -> tuple[float, float]:
    """Milliseconds on the clock, and on the processor in this process and in PostgreSQL's."""
    backend = psutil.Process(connection.connection.info.backend_pid)

    def read_clocks() -> tuple[float, float]:
        return time.perf_counter(), time.process_time() + sum(backend.cpu_times()[:2])

    before = read_clocks()
    response = client.post(url, {"q": typed}, follow=True) if typed else client.get(url)
    after = read_clocks()
    assert response.status_code == 200
    return 1000 * (after[0] - before[0]), 1000 * (after[1] - before[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", type=int, default=100_000)
    name = f"finding-{(people := parser.parse_args().people)}"
    with open_database():
        if not (tenant := Tenant.objects.filter(name=name).first()):
            fill(tenant := create_tenant(name=name), people)
        client, url = Client(SERVER_NAME="localhost"), f"/admin/{tenant.id}/subjects/"
        user, _ = User.objects.get_or_create(username=name, is_superuser=True)
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        time_page(client, f"/admin/{tenant.id}/transfer/", "")  # The first page of all loads the console's code.
        print("| Search | First, ms | Median, ms | Median on the processor, ms |\n|---|---|---|---|")
        for label, typed in (SEARCHES | {"none: the list": ""}).items():
            clock, processor = zip(*(time_page(client, url, typed) for _ in range(RUNS)), strict=True)
            print(f"| {label} | {clock[0]:.0f} | {statistics.median(clock):.0f} | {statistics.median(processor):.0f} |")


if __name__ == "__main__":
    main()
