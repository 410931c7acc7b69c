import io

import pytest
from django.core.management import call_command
from django.utils import timezone

from memory.jobs.cluster import worker_names
from memory.models import Heartbeat, Provider
from memory.providers.named import add_provider
from shirube_site.ops.doctor.examination import examine
from shirube_site.runtime.environment import data_dir
from shirube_site.runtime.errors import StartupError
from tests.support.database import as_admin, snapshot
from tests.support.model_server import ModelServer, Reply, completion, listing
from tests.support.server import free_port


def lines(level):
    found = {}
    for finding in examine():
        if finding.level == level:
            found[finding.topic] = f"{found.get(finding.topic, '')}{finding.text}\n"
    return found


def test_a_sound_installation_passes_and_is_not_changed(api):
    api.say("I use Rust.")
    # A connection that an earlier test's thread holds looks like a running Shirube, whose workers must then be alive.
    for name in worker_names():
        Heartbeat.objects.update_or_create(worker=name, defaults={"seen_at": timezone.now()})
    before, output = snapshot(api), io.StringIO()
    assert before["memory_message"] and before["graphapp_edge"]
    call_command("doctor", stdout=output)
    passed = {line[6:20].strip() for line in output.getvalue().splitlines() if line.startswith("ok")}
    assert passed >= {"database", "pgvector", "app role", "migrations", "row security", "data key", "models", "ledger"}
    assert "triggers" in passed
    assert snapshot(api) == before


def test_many_mistakes_are_all_found_in_one_run_each_with_its_remedy(api, settings, tmp_path):
    settings.SHIRUBE_DATA_KEY = "another"
    settings.SHIRUBE_LEDGER_PATH = tmp_path / "unmounted" / "erasures.jsonl"
    settings.REDIS_URL = f"redis://:hunter2@127.0.0.1:{free_port()}/0"
    settings.OPENAI_BASE_URL = f"http://127.0.0.1:{free_port()}/v1"
    secret = data_dir() / "secrets" / "SHIRUBE_SECRET_KEY"
    secret.chmod(0o644)
    as_admin("ALTER TABLE memory_message NO FORCE ROW LEVEL SECURITY; ALTER ROLE shirube_app BYPASSRLS")
    try:
        failed = lines("FAIL")
    finally:
        as_admin("ALTER TABLE memory_message FORCE ROW LEVEL SECURITY; ALTER ROLE shirube_app NOBYPASSRLS")
        secret.chmod(0o600)
    remedies = {
        "app role": "shirube setup",
        "row security": "memory_message",
        "data key": "SHIRUBE_DATA_KEY",
        "providers": "OPENAI_BASE_URL",
        "redis": "REDIS_URL",
        "ledger": "SHIRUBE_LEDGER_PATH",
        "file modes": "chmod 600",
    }
    for topic, remedy in remedies.items():
        assert remedy in failed[topic]
    assert "hunter2" not in str(failed)


def test_without_a_database_it_checks_the_rest_and_fails(lose_database, monkeypatch):
    monkeypatch.setenv("SHIRUBE_METRIC_TOKEN", "x")
    lose_database()
    output = io.StringIO()
    with pytest.raises(StartupError, match="1 check"):
        call_command("doctor", stdout=output)
    for text in ("Cannot connect", "english embeds text", "Did you mean SHIRUBE_METRICS_TOKEN?"):
        assert text in output.getvalue()
    assert "Named providers cannot be read" in output.getvalue()


def test_each_named_provider_is_asked_whether_it_serves_its_model(api):
    with ModelServer() as server, ModelServer() as locked:
        server.models, locked.models = listing("small", old="2031-01-14"), Reply({}, 401)
        server.default = lambda request: completion("OK") if request["model"] == "unlisted" else Reply({}, 404)
        for model in ("small", "smal", "old", "unlisted"):
            add_provider(by="test", name=model, base_url=server.url, chat_model=model)
        add_provider(by="test", name="stale", base_url=locked.url, api_key="revoked")
        try:
            found = {finding.text.split()[0]: finding for finding in examine() if finding.topic == "providers"}
        finally:
            Provider.objects.all().delete()
    levels = {name.rstrip(":"): finding.level for name, finding in found.items()}
    assert levels == {"small": "ok", "smal": "warn", "old": "warn", "unlisted": "ok", "stale": "FAIL"}
    assert "does not serve the model" in found["smal:"].text and "2031-01-14" in found["old:"].text
    assert [request["model"] for request in server.requests] == ["smal", "unlisted"]
    assert "revoked" not in str(found)
