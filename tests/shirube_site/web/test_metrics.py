import secrets
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from memory.jobs.cluster import forget_heartbeats, worker_names
from memory.jobs.heartbeats import SILENT_SECONDS
from memory.lib import disk
from memory.models import Heartbeat, Job, StageStats
from memory.providers.usage import count_call
from shirube_site.web import metrics
from tests.memory.jobs.test_agenda import come_to_rest
from tests.support.api import CLIENT, work

TOKEN = secrets.token_hex(16)


@pytest.fixture(autouse=True)
def token(settings, api):
    settings.SHIRUBE_METRICS_TOKEN = TOKEN
    yield
    forget_heartbeats()


def scrape():
    """Samples by (name without its prefix, *label values)."""
    response = CLIENT.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    assert response.status_code == 200
    families = text_string_to_metric_families(response.text)
    samples = (sample for family in families for sample in family.samples)
    return {(sample.name.removeprefix("shirube_"), *sample.labels.values()): sample.value for sample in samples}


def test_only_the_token_opens_it(api, settings):
    for header in ("", "Bearer", "Bearer é", f"Bearer {api.key}", f"Basic {TOKEN}"):
        assert CLIENT.get("/metrics", headers={"Authorization": header}).status_code == 401
    settings.SHIRUBE_METRICS_TOKEN = ""
    refusal = CLIENT.get("/metrics", headers={"Authorization": "Bearer "})
    assert refusal.status_code == 403 and "SHIRUBE_METRICS_TOKEN" in refusal.json()["error"]["message"]


def test_requests_are_counted_by_pattern_and_no_client_can_add_a_label(api):
    before = scrape()
    for name in ("zander1", "zander2"):
        api.request("GET", f"/sessions/{name}/messages", query={"user_id": name})
        api.request(name.upper(), f"/{name}")
    after = scrape()
    route = "/api/v1/sessions/<path:session_id>/messages"
    for key in (("request_duration_seconds_count", "GET", route), ("requests_total", "OTHER", "-", "404")):
        assert after[key] - before.get(key, 0) == 2
    assert "zander" not in str(after).lower()


def test_the_queue_is_measured_across_tenants(api, outsider):
    outsider.patch("/settings", infer_memories=False)
    api.send("I use Rust.")
    outsider.send("I use Go.")
    Job.across_tenants.filter(tenant=api.tenant).update(created_at=timezone.now() - timedelta(hours=1))
    found = scrape()
    assert (found["backlog_jobs", "extract"], found["backlog_jobs", "relate"]) == (2, 0)
    assert found["oldest_job_seconds", "extract"] >= 3600

    api.post("/graph/pause")
    found = scrape()
    assert found["oldest_job_seconds", "extract"] < 3600 <= found["oldest_job_seconds", "embed"]

    Job.across_tenants.filter(tenant=api.tenant, stage="extract").update(status="dead")
    work()
    StageStats._base_manager.filter(stage="extract").update(fallbacks=3)
    found = scrape()
    assert (found["backlog_jobs", "extract"], found["dead_jobs", "extract"]) == (0, 1)
    assert (found["stage_processed_total", "embed"], found["stage_fallbacks_total", "extract"]) == (2, 3)


def test_tokens_and_overdue_requests_add_up_even_when_a_scrape_reads_one_tenant(api, outsider, monkeypatch):
    monkeypatch.setattr(metrics, "TENANT_BUDGET_SECONDS", 0)
    for each in (api, outsider):
        count_call(each.tenant.id, "runs", "any", {"prompt_tokens": 10, "completion_tokens": 1})
        each.post("/privacy-requests", kind="erasure", user_id="ada", received_on="2020-01-01")
    api.post("/privacy-requests", kind="erasure", user_id="bob")
    first, second = scrape(), scrape()
    assert (first["model_tokens_today", "runs"], first["metrics_stale_tenants",]) == (11, 1)
    assert (second["model_tokens_today", "runs"], second["privacy_requests_overdue",]) == (22, 2)


def test_tenants_at_rest_cost_no_query_until_they_change(api, make_tenant, monkeypatch):
    monkeypatch.setattr(metrics, "TENANT_BUDGET_SECONDS", 3600)
    monkeypatch.setattr(disk, "TRIAL_SECONDS", 0)

    def count_queries():
        come_to_rest()
        scrape()
        with CaptureQueriesContext(connection) as queries:
            scrape()
            CLIENT.get("/readyz")
            return len(queries)

    alone = count_queries()
    make_tenant()
    assert count_queries() == alone > 0
    api.post("/privacy-requests", kind="erasure", user_id="ada", received_on="2020-01-01")
    come_to_rest()
    assert scrape()["privacy_requests_overdue",] == 1


def test_without_the_database_it_says_so_and_still_counts_requests(lose_database):
    assert scrape()["database_up",] == 1
    lose_database()
    found = scrape()
    assert found["database_up",] == 0
    assert found["requests_total", "GET", "/metrics", "200"] >= 1
    assert ("backlog_jobs", "extract") not in found
    assert CLIENT.get("/readyz").json()["checks"]["database"] is False


@pytest.mark.parametrize("dead", worker_names())
def test_one_silent_worker_fails_readiness(dead):
    forget_heartbeats()
    Heartbeat.objects.bulk_create(Heartbeat(worker=name, seen_at=timezone.now()) for name in worker_names())
    assert CLIENT.get("/readyz").status_code == 200
    Heartbeat.objects.filter(worker=dead).update(seen_at=timezone.now() - timedelta(seconds=SILENT_SECONDS + 1))
    answer = CLIENT.get("/readyz")
    assert (answer.status_code, answer.json()["silent_workers"]) == (503, [dead])
    found = scrape()
    assert [name for name in worker_names() if not found["worker_up", name]] == [dead]
