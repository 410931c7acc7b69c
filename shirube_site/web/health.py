from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse

from memory.jobs.cluster import worker_names
from memory.jobs.heartbeats import live_workers
from memory.jobs.stages import STAGES
from memory.lib.disk import list_full_disks
from memory.recall.embedders import EmbedderError, get_embedder


def report_alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "alive"})


def report_ready(request: HttpRequest) -> JsonResponse:
    try:
        workers, database = live_workers(), True
    except (DatabaseError, InterfaceError):
        workers, database = set(), False
    checks = {"database": database, "model": _model_loads()} | {stage: stage in workers for stage in STAGES}
    if full_disks := list_full_disks():
        checks["disk"] = False
    # Housekeeping is no stage, but erasures and expiry wait for it.
    silent = [name for name in worker_names() if name not in workers]
    ready = all(checks.values()) and not silent
    body = {"status": "ready" if ready else "not_ready", "checks": checks, "silent_workers": silent}
    return JsonResponse(body | {"full_disks": full_disks}, status=200 if ready else 503)


def _model_loads() -> bool:
    try:
        get_embedder("english")
    except EmbedderError:
        return False
    return True
