"""Where mem0's four ids go: `user_id` is the subject, `agent_id` a column, and the other two are kept in metadata."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import Count, F, Max, Min, Q
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce

from memory.content.bulk_deletion import of_user
from memory.content.content_json import iso
from memory.lib.limits import MAX_ID_CHARS
from memory.models import Memory, Tenant, unexpired
from memory.privacy.intake import scrub_for, scrub_json_for
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.subjects import list_people
from shirube_site.context.layout import SAID_BY

ID_FIELDS = ("user_id", "agent_id", "app_id", "run_id")
WILDCARD = "*"
# The metadata key that holds what mem0 has and a memory has no column for.
EXTRAS = "mem0"
EXTRA_IDS = ("app_id", "run_id")
# Keys that the client neither writes nor sees as metadata.
RESERVED = (EXTRAS, SAID_BY)
# Among the extras: the memory was added with no user_id, and its subject stands for a run, an agent or an app.
USERLESS = "userless"
STAND_IN_PREFIX = "mem0:"


def store_id(tenant: Tenant, field: str, given: str) -> str:
    """An agent, app or run id as it is stored. If scrubbing changes it, a tag keeps it apart from others like it."""
    if field == "agent_id":
        scrubbed = str(scrub_for(tenant, given))
    else:
        scrubbed = scrub_json_for(tenant, {EXTRAS: {field: given}})[EXTRAS][field]
    if scrubbed == given:
        return given
    digest = hashlib.sha256(keyed_hash(tenant.id, "mem0_id", given).encode()).digest()
    # Letters only, so that the scrubber does not take the tag itself for a number or a secret.
    return f"{scrubbed} {''.join(chr(ord('a') + byte % 26) for byte in digest[:12])}"


def store_extra_ids(tenant: Tenant, metadata: dict[str, Any]) -> dict[str, Any]:
    """For an import, so that a filter finds a run or an app by the id that it had."""
    if not isinstance(extras := metadata.get(EXTRAS), dict):
        return metadata
    ids = {field: store_id(tenant, field, extras[field]) for field in EXTRA_IDS if isinstance(extras.get(field), str)}
    return metadata | {EXTRAS: extras | ids}


def name_stand_in(stored_ids: Mapping[str, str]) -> str:
    """The user_id for memories that have none. Not the shared scope, which every subject would then read."""
    field = next(field for field in ("run_id", "agent_id", "app_id") if field in stored_ids)
    return f"{STAND_IN_PREFIX}{field}:{stored_ids[field]}"[:MAX_ID_CHARS]


def with_extra(name: str, value: Any) -> Q:
    return Q(metadata__contains={EXTRAS: {name: value}})


def has_id(field: str) -> Q:
    if field == "user_id":
        return ~with_extra(USERLESS, True)
    if field == "agent_id":
        return ~Q(agent_id="")
    # The first test keeps the second from being NULL, which NOT would leave NULL.
    return Q(metadata__has_key=EXTRAS) & Q(**{f"metadata__{EXTRAS}__has_key": field})


def is_id(tenant: Tenant, field: str, given: str) -> Q:
    if field == "user_id":
        return of_user(tenant, given)
    stored = store_id(tenant, field, given)
    return Q(agent_id=stored) if field == "agent_id" else with_extra(field, stored)


def list_entities(tenant: Tenant) -> Iterator[dict[str, Any]]:
    """Call it inside the tenant's scope."""
    memories = Memory.objects.filter(unexpired()).exclude(subject=tenant.id)
    totals = dict(memories.values_list("subject").annotate(Count("id")))
    for subject in list_people().order_by("created_at", "id"):
        name = subject.user_id or ""
        if not name.startswith(STAND_IN_PREFIX):
            yield _describe("user", name, totals.get(subject.id, 0), subject.created_at, subject.last_active_at)
    for kind in ("agent", "app", "run"):
        column = F("agent_id") if kind == "agent" else KT(f"metadata__{EXTRAS}__{kind}_id")
        named = memories.filter(has_id(f"{kind}_id")).annotate(name=column).filter(name__isnull=False)
        groups = named.values_list("name").order_by("name")
        for group in groups.annotate(Count("id"), Min("stored_at"), last=Max(Coalesce("updated_at", "stored_at"))):
            yield _describe(kind, *group)


def _describe(kind: str, name: str, total: int, first: Any, last: Any) -> dict[str, Any]:
    times = {"created_at": iso(first), "updated_at": iso(last)}
    return {"id": f"{kind}:{name}", "type": kind, "name": name, "total_memories": total} | times
