"""One query tells which of many waits are not over."""

from dataclasses import replace
from uuid import UUID

from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.jobs.status import plan_flush, plan_job_wait
from memory.jobs.waits import Wait, find_unfinished
from memory.models import Job
from tests.memory.jobs.test_fairness import LONG_LINE
from tests.support.api import work
from tests.support.database import as_admin


def plan_waits(api, user_id="ada"):
    ticket = UUID(api.send("I use Rust.", user_id=user_id)["job_id"])
    subject_id = Job.across_tenants.filter(ticket=ticket)[0].subject_id
    return {
        "write": plan_job_wait(actor=api.actor, ticket=ticket),
        "flush": plan_flush(actor=api.actor, timeout=30),
        "search": Wait(api.tenant.id, ["embed"], 30, subject_ids=[subject_id]),
    }


def name_unfinished(waits):
    unfinished = find_unfinished(list(waits.values()))
    return {name for name, wait in waits.items() if wait in unfinished}


def test_each_kind_ends_with_its_own_stages(api):
    waits = plan_waits(api)
    assert name_unfinished(waits) == {"write", "flush", "search"}
    work("embed")
    assert name_unfinished(waits) == {"write", "flush"}
    work("embed", "extract", "relate")
    assert name_unfinished(waits) == {"flush"}
    work()
    assert name_unfinished(waits) == set()


def test_nobody_waits_for_later_writes_or_for_another_tenants(api, outsider):
    waits = plan_waits(api)
    work()
    later = plan_waits(api, "bruno")
    assert (name_unfinished(waits), name_unfinished(later)) == (set(), set(later))
    assert not name_unfinished({name: replace(wait, tenant_id=outsider.tenant.id) for name, wait in later.items()})


def test_a_paused_graph_is_not_waited_for_but_its_embedding_is(api):
    api.post("/graph/pause")
    waits = plan_waits(api)
    assert name_unfinished(waits) == set(waits)
    work("embed")
    assert name_unfinished(waits) == set()
    api.post("/graph/resume")
    assert name_unfinished(waits) == {"write", "flush"}


def test_a_look_reads_no_more_of_a_long_queue_than_it_needs(api):
    api.send("Hello", user_id="bruno")
    as_admin(LONG_LINE.replace("'id',", "'ticket', gen_random_uuid(), 'id',"), [api.tenant.id])
    waits = plan_waits(api)
    work("embed")
    as_admin("ANALYZE memory_job")
    with CaptureQueriesContext(connection) as queries:
        assert name_unfinished(waits) == {"write", "flush"}
    [query] = queries
    [([outcome],)] = as_admin("EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) " + query["sql"])
    assert outcome["Plan"]["Shared Hit Blocks"] + outcome["Plan"]["Shared Read Blocks"] < 100
