"""Grows a scratch database by copying embedded rows as the admin role, which takes seconds where writes take minutes.

    python -m benchmarks.speed.copying subjects|history USER_ID COUNT

It runs with the server's settings, since hashed and sealed ids need its data key. Tables and columns come from the
models, so that a new one is copied too. A copy's id is a hash of the original's id and the copy's number: links between
copied rows then follow by the same rule.
"""

import os
import sys
from collections.abc import Collection
from graphlib import TopologicalSorter
from itertools import count
from typing import Any
from uuid import UUID

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "shirube_site.settings"
django.setup()

# ruff: noqa: E402
from django.apps import apps
from django.db import connections, transaction
from django.db.models import Count, Model

from benchmarks.speed.server import TENANT
from graphapp.derive.nodes import recompute
from graphapp.models import Assertion
from memory.jobs.queue import enqueue
from memory.models import Job, Message, Passage, Session, Subject, Tenant
from memory.tenancy.datakey import keyed_hash, seal
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import advance_revision, find_subject, hash_user_id, new_audit_secret
from memory.tenancy.tables import TenantModel

# The transaction's id keeps one run's copies apart from another's.
COPY_ID = "md5({}::text || plan.number || ':' || pg_current_xact_id())::uuid"

# Which session a row belongs to. The graph's nodes and edges belong to none: they are derived afresh.
SESSION_OF: dict[type[Model], str] = {
    Session: "original.id",
    Message: "original.session_id",
    Passage: "original.thread",
    Assertion: "(SELECT session_id FROM memory_message WHERE id = original.message_id)",
    Job: "(SELECT session_id FROM memory_message WHERE id = original.source_ids[1])",
}

# The id of a subject or session, the number of its copy, and the copy's hashed id, sealed id and audit secret.
Plan = list[tuple[UUID, int, str, str, str]]


def run_sql(statement: str, parameters: list[Any] | None = None) -> None:
    with connections["admin"].cursor() as cursor:
        cursor.execute(statement, parameters)


def store_plan(plan: Plan) -> None:
    run_sql(
        "CREATE TEMPORARY TABLE plan (owner, number, id_hash, sealed_id, secret) ON COMMIT DROP AS "
        "SELECT * FROM unnest(%s::uuid[], %s::integer[], %s::text[], %s::text[], %s::text[])",
        [list(column) for column in zip(*plan, strict=True)],
    )


def copy_rows(model: type[Model], *, owner: str, kept: Collection[str], changed: dict[str, str]) -> None:
    """`kept` names the id columns that go on pointing at the original, and `changed` gives SQL for other columns."""
    values = {}
    for field in model._meta.concrete_fields:
        name, kind = str(field.column), field.db_type(connections["admin"])
        value = f'original."{name}"'
        if kind == "uuid" and name not in kept:
            value = COPY_ID.format(value)
        elif kind == "uuid[]":
            value = f"ARRAY(SELECT {COPY_ID.format('id')} FROM unnest({value}) AS id)"
        values[f'"{name}"'] = changed.get(name, value)
    table = model._meta.db_table
    run_sql(
        f"INSERT INTO {table} ({', '.join(values)}) SELECT {', '.join(values.values())} "
        f"FROM {table} AS original JOIN plan ON plan.owner = {owner} ORDER BY plan.number, original.ctid"
    )


def sort_models() -> list[type[Model]]:
    """Each after those that it refers to."""
    targets: dict[type[Model], set[Any]] = {
        model: {field.related_model for field in model._meta.concrete_fields} - {None, model}
        for model in apps.get_models()
    }
    return list(TopologicalSorter(targets).static_order())


def copy_subject(subject: Subject, user_id: str, total: int) -> None:
    """The others are USER_ID-1, USER_ID-2 and so on."""
    tenant_id = subject.tenant_id
    names = {number: f"{user_id}-{number}" for number in range(1, total)}
    store_plan(
        [
            (
                subject.id,
                n,
                hash_user_id(tenant_id, name),
                seal(tenant_id, "user_id", name),
                new_audit_secret(tenant_id),
            )
            for n, name in names.items()
        ]
    )
    identity = {"id_hash": "plan.id_hash", "sealed_id": "plan.sealed_id", "sealed_audit_secret": "plan.secret"}
    copy_rows(Subject, owner="original.id", kept=["tenant_id"], changed=identity)
    for model in sort_models():
        columns = {field.name: field.column for field in model._meta.concrete_fields}
        if issubclass(model, TenantModel) and "subject" in columns:
            copy_rows(model, owner=f"original.{columns['subject']}", kept=["tenant_id"], changed={})


def plan_sessions(subject: Subject, total: int) -> Plan:
    """Whole sessions, round after round, until the subject has `total` messages."""
    by_session = Message.objects.filter(subject=subject).values_list("session").annotate(Count("id"))
    sizes = dict(by_session.order_by("session__created_at"))
    tenant_id, held = subject.tenant_id, sum(sizes.values())
    plan: Plan = []
    for number in count(1):
        for session_id, size in sizes.items():
            if held >= total:
                return plan
            held += size
            name = f"copy-{len(plan)}"
            plan.append(
                (session_id, number, keyed_hash(tenant_id, "session_id", name), seal(tenant_id, "session_id", name), "")
            )
    return plan


def copy_history(subject: Subject, plan: Plan) -> None:
    """As if the same turns had been sent again, as new sessions."""
    store_plan(plan)
    later = {name: f"original.{name} + plan.number * {subject.revision}" for name in ("revision", "sequence")}
    changed = later | {"id_hash": "plan.id_hash", "sealed_id": "plan.sealed_id"}
    for model, owner in SESSION_OF.items():
        copy_rows(model, owner=owner, kept=["tenant_id", "subject_id", "from_node_id", "to_node_id"], changed=changed)


def main() -> None:
    kind, user_id, total = sys.argv[1], sys.argv[2], int(sys.argv[3])
    with tenant_scope(Tenant.objects.get(name=TENANT).id):
        subject = find_subject(user_id, lock=True)
        assert subject is not None, "The subject is loaded before it is copied."
        if kind == "subjects":
            with transaction.atomic("admin"):
                copy_subject(subject, user_id, total)
        elif plan := plan_sessions(subject, total):
            with transaction.atomic("admin"):
                copy_history(subject, plan)
            advance_revision(subject, by=subject.revision * plan[-1][1])
            recompute(subject, list(Assertion.objects.filter(subject=subject)))
            enqueue(subject, [], stages=["maintain"])


if __name__ == "__main__":
    main()
