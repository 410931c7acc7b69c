"""Rate limits across processes. A `Purse` is all that a process knows, so several stand for several processes."""

import sys
import threading
import uuid

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from memory.accounts import rates
from memory.accounts.rates import Purse, count_request, delete_idle_buckets
from memory.jobs.redis_link import RedisLink
from memory.lib.errors import TooMany
from memory.lib.limits import Rate
from memory.models import RateBucket
from memory.tenancy.actors import Actor
from tests.support.database import as_admin, at_once

# So long that no token comes back during a test.
YEARS = 10**8


def count_admitted(take, tries):
    return sum(not take() for _ in range(tries))


def let_time_pass(caller, seconds):
    RateBucket.objects.filter(caller=caller).update(counted_at=F("counted_at") - seconds)


@pytest.mark.parametrize("limit", [1, 7, 650])
def test_processes_together_admit_exactly_the_limit(api, settings, monkeypatch, either_way, limit):
    settings.SHIRUBE_RATE_LIMIT = Rate(limit, YEARS)
    actor, process = Actor(api.tenant, f"key:{uuid.uuid4()}", frozenset()), threading.local()
    monkeypatch.setattr(rates, "_find_purse", lambda *key: vars(process).setdefault("purse", Purse(*key)))

    def take():
        try:
            return count_request(actor)
        except TooMany as refusal:
            return refusal.retry_after

    admitted = sum(at_once(*[lambda: count_admitted(take, limit)] * 4))
    # A process's last draw counts as unspent until its next, which can hold a few tokens back.
    assert limit - 4 * (limit // rates.DRAWS_PER_LIMIT) <= admitted <= limit
    assert RateBucket.objects.filter(caller__startswith=actor.label).exists() == (either_way is None)


def test_few_requests_reach_the_database_whether_admitted_or_refused(database):
    purse = Purse(uuid.uuid4().hex, Rate(6000, YEARS))
    with CaptureQueriesContext(connection) as queries:
        assert count_admitted(purse.take, 9000) == 6000
    assert len(queries) == 101
    assert as_admin("SELECT relpersistence FROM pg_class WHERE relname = 'memory_ratebucket'") == [("u",)]


def test_tokens_that_a_process_holds_are_not_added_to_a_bucket_that_has_refilled(database):
    caller, rate = uuid.uuid4().hex, Rate(1000, YEARS)
    idle, busy = Purse(caller, rate), Purse(caller, rate)
    assert idle.take() == 0
    let_time_pass(caller, YEARS / 2)
    assert 980 <= count_admitted(busy.take, 2000) + count_admitted(idle.take, 2000) <= 1000


def test_tokens_come_back_with_time_and_an_idle_bucket_is_deleted(database):
    caller, rate = uuid.uuid4().hex, Rate(10, YEARS)
    assert count_admitted(Purse(caller, rate).take, 20) == 10
    let_time_pass(caller, 0.35 * YEARS)
    assert count_admitted(Purse(caller, rate).take, 20) == 3
    delete_idle_buckets()
    assert RateBucket.objects.filter(caller=caller).exists()
    let_time_pass(caller, YEARS)
    delete_idle_buckets()
    assert not RateBucket.objects.filter(caller=caller).exists()


def test_while_redis_hangs_the_database_keeps_the_limit(api, settings, redis_server):
    settings.SHIRUBE_RATE_LIMIT = Rate(2, YEARS)
    with redis_server.frozen():
        assert [api.request("GET", "/agents").status_code for _ in range(3)] == [200, 200, 429]


def test_a_malformed_url_is_named_without_its_password():
    with pytest.raises(ImproperlyConfigured, match="REDIS_URL must look like") as refusal:
        RedisLink("redis://:marmalade@127.0.0.1:port")
    assert "marmalade" not in str(refusal.value)


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(ImproperlyConfigured, match=r"shirube\[redis\]"):
        RedisLink("redis://127.0.0.1:1")
