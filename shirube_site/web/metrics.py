"""GET /metrics, for Prometheus. No label names a tenant or a subject, or takes its value from a request.

Requests are those of this server, with all its processes. All else is read from the database, which servers share.
"""

import hmac
import logging
import math
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any
from uuid import UUID

from django import db
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count, Min, Q, Sum
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from memory.api.errors import error_response
from memory.jobs.agenda import list_resting
from memory.jobs.cluster import worker_names
from memory.jobs.heartbeats import live_workers
from memory.jobs.stages import HOUSEKEEPING, STAGES
from memory.lib.disk import is_database_full, is_ledger_full
from memory.models import PENDING, Job, PrivacyRequest, StageStats, Tenant, TokenUse
from memory.providers.usage import TOTAL
from memory.tenancy.scope import tenant_scope
from shirube_site.web.request_counts import REQUEST_COUNTS

logger = logging.getLogger("shirube.metrics")

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
QUERY_TIMEOUT = "2s"
# Row-level security shows one tenant at a time. Of those that have changed, a scrape reads the stalest for this long.
TENANT_BUDGET_SECONDS = 0.25
TALLIES = {
    "processed": "Jobs that a stage finished.",
    "failed": "Tries that failed.",
    "fallbacks": "Times that a stage made do with a lesser method, such as the local extractor.",
}


def report_metrics(request: HttpRequest) -> HttpResponse:
    if not settings.SHIRUBE_METRICS_TOKEN:
        message = "Metrics are off. Set SHIRUBE_METRICS_TOKEN, and send it as `Authorization: Bearer TOKEN`."
        return error_response(request, 403, "metrics_off", message)
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    expected = settings.SHIRUBE_METRICS_TOKEN.strip().encode()
    if scheme.lower() != "bearer" or not token.strip() or not hmac.compare_digest(token.strip().encode(), expected):
        refusal = error_response(request, 401, "unauthorized", "Send `Authorization: Bearer SHIRUBE_METRICS_TOKEN`.")
        refusal["WWW-Authenticate"] = "Bearer"
        return refusal
    return HttpResponse(generate_latest(REQUEST_COUNTS) + generate_latest(_DatabaseCollector()), CONTENT_TYPE)


class _DatabaseCollector(Collector):
    def collect(self) -> Iterable[Metric]:
        """What cannot be read is left out, not reported as zero."""
        full = {"database": is_database_full(ask=True), "ledger": is_ledger_full()}
        metrics = [_by_label(GaugeMetricFamily, "disk_full", "1 if it is too full to write to.", "disk", full)]
        try:
            with transaction.atomic():
                _limit_query_time()
                metrics += _measure_workers()
                metrics += _measure_jobs()
            metrics += _measure_tenants()
            answered = True
        except (db.DatabaseError, db.InterfaceError) as error:
            logger.warning("Some metrics could not be read from the database (%s).", type(error).__name__)
            answered = False
        return [GaugeMetricFamily("shirube_database_up", "1 if it answered this scrape in time.", answered), *metrics]


def _limit_query_time() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('statement_timeout', %s, true)", [QUERY_TIMEOUT])


def _by_label(family: Any, name: str, text: str, label: str, values: Mapping[str, float]) -> Metric:
    metric = family(f"shirube_{name}", text, labels=[label])
    for key, value in values.items():
        metric.add_metric([key], value)
    return metric


def _by_stage(family: Any, name: str, text: str, values: Iterable[tuple[str, float]]) -> Metric:
    found = dict(values)
    return _by_label(family, name, text, "stage", {stage: found.get(stage, 0) for stage in STAGES})


def _measure_workers() -> Iterator[Metric]:
    live = live_workers()
    up = {name: name in live for name in worker_names()}
    yield _by_label(GaugeMetricFamily, "worker_up", "1 if some process is working as this worker.", "worker", up)


def _measure_jobs() -> Iterator[Metric]:
    paused = Q(
        tenant__in=list(Tenant.objects.filter(graph_paused=True).values_list("id", flat=True)),
        stage__in=[name for name, stage in STAGES.items() if stage.graph],
    )
    pending = Job.across_tenants.filter(status__in=PENDING).values("stage")
    rows = list(pending.annotate(count=Count("*"), age=Now() - Min("created_at", filter=~paused)))
    counts = ((row["stage"], row["count"]) for row in rows)
    yield _by_stage(GaugeMetricFamily, "backlog_jobs", "Jobs that are queued or running.", counts)
    ages = ((row["stage"], max(0, row["age"].total_seconds())) for row in rows if row["age"])
    yield _by_stage(GaugeMetricFamily, "oldest_job_seconds", "Age of the oldest job that is not paused.", ages)
    dead = Job.across_tenants.filter(status=Job.Status.DEAD).values_list("stage").annotate(Count("id"))
    yield _by_stage(GaugeMetricFamily, "dead_jobs", "Jobs that ran out of tries, and wait for a retry.", dead)
    tallies: list[Any] = list(StageStats._base_manager.values("stage").annotate(*(Sum(name) for name in TALLIES)))
    for name, text in TALLIES.items():
        sums = ((row["stage"], row[f"{name}__sum"]) for row in tallies)
        yield _by_stage(CounterMetricFamily, f"stage_{name}", text, sums)


@dataclass(frozen=True)
class _Reading:
    at: float = -math.inf
    overdue: int = 0
    failed: int = 0
    tokens: Counter[str] = field(default_factory=Counter)
    # The day, and the tenant's id in `list_resting`. While both are the same, so is the reading.
    version: tuple[date, UUID] | None = None


_readings: dict[UUID, _Reading] = {}
_reading = threading.Lock()


def _measure_tenants() -> Iterator[Metric]:
    tenant_ids = list(Tenant.objects.values_list("id", flat=True))
    deadline = time.monotonic() + TENANT_BUDGET_SECONDS
    with _reading:
        readings = {tenant_id: _readings.get(tenant_id, _Reading()) for tenant_id in tenant_ids}
    today = timezone.now().date()
    versions = {tenant_id: (today, rest) for tenant_id, rest in list_resting(HOUSEKEEPING).items()}
    changed = [each for each in readings if each not in versions or versions[each] != readings[each].version]
    stalest_first = sorted(changed, key=lambda tenant_id: readings[tenant_id].at)
    while stalest_first:
        tenant_id = stalest_first.pop(0)
        readings[tenant_id] = replace(_read_tenant(tenant_id), version=versions.get(tenant_id))
        if time.monotonic() > deadline:
            break
    with _reading:
        _readings.clear()
        _readings.update(readings)
    tokens = {purpose: sum(each.tokens[purpose] for each in readings.values()) for purpose in TokenUse.Purpose.values}
    yield _by_label(GaugeMetricFamily, "model_tokens_today", "Tokens used since midnight UTC.", "purpose", tokens)
    overdue, failed = sum(each.overdue for each in readings.values()), sum(each.failed for each in readings.values())
    yield GaugeMetricFamily("shirube_privacy_requests_overdue", "Open privacy requests past their due date.", overdue)
    yield GaugeMetricFamily("shirube_privacy_requests_failed", "Privacy requests that must be run again.", failed)
    text = "Tenants whose tokens and privacy requests this scrape had no time to read again."
    yield GaugeMetricFamily("shirube_metrics_stale_tenants", text, len(stalest_first))


def _read_tenant(tenant_id: UUID) -> _Reading:
    today, status = timezone.now().date(), PrivacyRequest.Status
    # By status, so that the index skips the closed ones, which only grow.
    still_open = set(status.values) - {status.COMPLETED, status.DENIED, status.CANCELLED}
    with tenant_scope(tenant_id):
        _limit_query_time()
        requests = PrivacyRequest.objects.filter(status__in=still_open).aggregate(
            overdue=Count("id", filter=PrivacyRequest.overdue()), failed=Count("id", filter=Q(status=status.FAILED))
        )
        used = TokenUse.objects.filter(day=today).values_list("purpose")
        tokens = Counter(dict(used.annotate(total=Sum(TOTAL))))
    return _Reading(time.monotonic(), tokens=tokens, **requests)
