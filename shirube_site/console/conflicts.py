"""Keeps a form from undoing a change that was made after its page was opened.

The form holds `{% seen state %}`, a digest of the values that it overwrites, and its action saves inside `unchanged`.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection

from memory.tenancy.datakey import keyed_hash
from memory.tenancy.scope import current_tenant_id, tenant_scope
from shirube_site.console.refusals import ChangedMeanwhile
from shirube_site.console.routing import ConsoleRequest


def digest(state: Any) -> str:
    return keyed_hash(current_tenant_id(), "form", json.dumps(state, sort_keys=True, default=str))


@contextmanager
def unchanged(request: ConsoleRequest, read_state: Callable[[], Any]) -> Iterator[None]:
    """One transaction for the check and the save. Two saves of the same form take turns."""
    with tenant_scope(request.actor.tenant.id):
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [request.path])
        now = digest(read_state())
        if request.POST.get("seen", now) != now:
            raise ChangedMeanwhile(now)
        yield
