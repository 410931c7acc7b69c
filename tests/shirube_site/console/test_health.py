"""What the dashboard and the Workers page say of background work, and of what an operator does about it."""

import time
from dataclasses import replace
from datetime import timedelta

import psycopg
import pytest
from django.db import OperationalError
from django.utils import timezone

from graphapp.workers.llm_call import TURNS_PER_CALL
from memory.jobs.cluster import worker_names
from memory.jobs.queue import enqueue
from memory.jobs.runner import sweep
from memory.jobs.setbacks import REMEMBERED
from memory.jobs.stages import CHORES, HOUSEKEEPING, STAGES, Chore
from memory.models import Heartbeat, Job, Setback, StageStats, Tenant
from memory.providers.usage import count_call
from memory.tenancy.subjects import find_subject
from tests.graphapp.workers.llm.answers import answer, asked_in
from tests.support.api import work
from tests.support.console import Staff
from tests.support.model_server import Reply, completion
from tests.support.server import free_port

REFUSED = Reply({"error": {"message": "No."}}, 401)


@pytest.fixture
def operator(api):
    """Every worker seems alive."""
    for name in worker_names():
        Heartbeat.objects.update_or_create(worker=name, defaults={"seen_at": timezone.now() + timedelta(hours=1)})
    Setback.objects.all().delete()
    yield Staff(api, "operator")
    Heartbeat.objects.all().delete()
    Setback.objects.all().delete()


@pytest.fixture
def model(api, model_server):
    api.patch("/graph/settings", llm_extraction=True, llm_model="small")
    model_server.default = REFUSED
    return model_server


def read_workers(staff):
    return {worker["name"]: worker for worker in staff.client.get(staff.url("workers")).context["workers"]}


def unhealthy(staff):
    return {name: worker["health"] for name, worker in read_workers(staff).items() if worker["health"] != "Healthy"}


def outcome(staff, action, *args):
    """Whether the action is reported as a success, and in what words."""
    staff.do(action, *args)
    [message] = staff.client.get(staff.url("workers")).context["messages"]
    return message.level_tag, message.message


def kill_jobs(api):
    Job.across_tenants.filter(tenant=api.tenant, stage="extract").update(status="dead", tries=3, error="It broke.")


def test_fallbacks_are_shown_until_exactly_those_messages_have_been_read_again(api, outsider, model, operator):
    model.replies.append(answer())
    sent = api.say(*(f"Read {n}" for n in range(TURNS_PER_CALL)), "Missed", ("assistant", "Yes"), "Gone", "Missed too")
    api.delete(f"/messages/{sent['message_ids'][-2]}")
    work()
    assert (unhealthy(operator), unhealthy(Staff(outsider))) == ({"extract": "2 fell back"}, {})
    for page in ("dashboard", "workers"):
        assert all(text in operator.read(page) for text in ("2 messages.", "refused the key", "Extract again"))
    assert "Extract again" not in Staff(api, "viewer").read("workers")

    assert outcome(operator, "extract_again") == ("success", "Queued 2 messages for the model.")
    assert outcome(operator, "extract_again")[1].startswith("Nothing was queued.")
    assert unhealthy(operator) == {"extract": "Reading again"}
    work()
    assert unhealthy(operator) == {"extract": "2 fell back"}

    model.default, model.requests = answer(), []
    operator.do("extract_again")
    work()
    assert [asked_in(request) for request in model.requests] == [["Missed", "Missed too"]]
    assert unhealthy(operator) == {}


def test_each_cause_of_a_fallback_is_told_in_words(api, model, operator, settings):
    causes = {
        "does not serve the model": Reply({"error": {"code": "model_not_found"}}, 403),
        "out of quota or credit": Reply({"error": {"code": "insufficient_quota"}}, 429),
        "failing or overloaded": Reply({}, 500),
        "rejected the request": Reply({}, 400),
        "answer could not be used": completion("Sorry."),
        "protocol gives": Reply(b"<html>"),
    }
    for model.default in causes.values():
        api.say("Hello")
    settings.OPENAI_BASE_URL = f"http://127.0.0.1:{free_port()}/v1"
    api.say("Hello")
    settings.OPENAI_BASE_URL = ""
    api.say("Hello")
    assert "Nothing was queued. No model provider" in operator.attempt("extract_again").json()["error"]
    settings.OPENAI_BASE_URL, settings.SHIRUBE_MAX_DAILY_TOKENS = model.url, 1
    count_call(api.tenant.id, "runs", "small", {"prompt_tokens": 1})
    api.say("Hello")
    assert "Nothing was queued. This tenant has used up" in operator.attempt("extract_again").json()["error"]
    settings.SHIRUBE_MAX_DAILY_TOKENS, settings.SHIRUBE_MODEL_TIMEOUT_SECONDS = 0, 0.05
    model.default = Reply(hang=True)
    api.say("Hello")

    page = operator.read("dashboard")
    others = ["could not be reached", "No model provider", "daily quota", "did not answer in time"]
    assert {cause: page.count(cause) for cause in [*causes, *others]} == dict.fromkeys([*causes, *others], 1)
    api.patch("/graph/settings", llm_extraction=False)
    assert (unhealthy(operator), operator.attempt("extract_again").status_code) == ({}, 409)


def test_a_summary_that_failed_is_shown_and_written_later(api, model, operator):
    model.default = answer()
    api.say("I am planning a trip.", session_id="s")
    api.post("/sessions/s/end", user_id="ada")
    later = api.send("Hello", session_id="t")
    model.replies += [REFUSED] * 3
    work()
    assert "<strong>1 session summary.</strong>" in operator.read("workers")
    assert not api.get(f"/jobs/{later['job_id']}")["fallback"]
    assert outcome(operator, "extract_again") == ("success", "Queued 1 session summary for the model.")
    model.requests.clear()
    work()
    assert (len(model.requests), "planning a trip" in str(model.requests), unhealthy(operator)) == (1, True, {})


def test_a_text_too_long_for_the_model_is_noted_but_is_no_fault(api, model, operator, monkeypatch):
    monkeypatch.setattr("graphapp.workers.llm_call.LONGEST_SOURCE_CHARS", 5)
    model.default = answer()
    api.say("Hello", "Hello there")
    assert "1 text was too long" in operator.read("workers")
    assert (unhealthy(operator), api.post("/graph/reextract", fallbacks_only=True)["sources"]) == ({}, 0)


def test_a_hosted_embedder_that_is_down_shows_in_waiting_jobs_and_in_searches(api, outsider, model_server, operator):
    Tenant.objects.filter(id=api.tenant.id).update(embedding_model="openai")
    model_server.default = REFUSED
    api.search("tea")
    assert (unhealthy(operator), unhealthy(Staff(outsider))) == ({"embed": "Failing"}, {})
    assert "only keywords in the last few minutes.</strong> The provider refused the key" in operator.read("dashboard")
    Setback.objects.update(seen_at=timezone.now() - REMEMBERED)
    assert unhealthy(operator) == {}

    model_server.default = Reply({}, 429, {"Retry-After": "600"})
    api.say("I use Rust.")
    assert unhealthy(operator) == {"embed": "Failing", "maintain": "Failing"}
    assert "out of quota" in operator.read("dashboard")


def test_housekeeping_that_fails_or_is_not_running_is_shown(api, outsider, operator, monkeypatch):
    def delete_expired(tenant):
        if tenant.id == api.tenant.id:
            raise PermissionError("Halvern")

    monkeypatch.setitem(CHORES, HOUSEKEEPING, [Chore(delete_expired, lambda tenant: [])])
    sweep(HOUSEKEEPING)
    page = operator.read("dashboard")
    assert (unhealthy(operator), unhealthy(Staff(outsider))) == ({HOUSEKEEPING: "Failing"}, {})
    assert ("“delete expired” failed" in page, "could not be read or written" in page) == (True, True)
    assert "Halvern" not in Setback.objects.get().error
    Heartbeat.objects.filter(worker=HOUSEKEEPING).delete()
    assert unhealthy(operator) == {HOUSEKEEPING: "Not running"}
    assert "No process is running housekeeping" in operator.read("dashboard")


def test_the_last_hour_is_a_part_of_the_total(api, operator):
    def count_done():
        return [
            (read_workers(operator)[name]["last_hour"], api.get("/graph/stats")[name]["processed"]) for name in pair
        ]

    pair = ("extract", "relate")
    api.send("I use Rust.")
    with api.scope():
        Job.objects.update(created_at=timezone.now() - timedelta(hours=2))
        enqueue(find_subject("ada", lock=True), [], stages=["relate"])
    work()
    assert count_done() == [(1, 1), (2, 2)]
    with api.scope():
        StageStats.objects.filter(stage="extract").update(by_minute={int(time.time() // 60) - 60: 1})
    assert count_done() == [(0, 1), (2, 2)]
    api.post("/graph/reset", confirm=api.tenant.name)
    assert count_done() == [(0, 0), (0, 0)]


@pytest.mark.parametrize(
    ("error", "origin", "words"),
    [
        (OperationalError("Halvern"), psycopg.errors.OutOfMemory("Halvern"), "ran out of memory. Give it more"),
        (OperationalError("Halvern"), None, "database was unavailable"),
        (KeyError("Halvern"), None, "an error that it did not expect. If it comes back"),
    ],
)
def test_a_dead_job_says_what_failed_and_what_to_do(api, operator, monkeypatch, error, origin, words):
    def fail(batch):
        raise error from origin

    monkeypatch.setitem(STAGES, "extract", replace(STAGES["extract"], prepare=fail))
    api.send("I work at Halvern.")
    work("extract")
    page = operator.read("workers")
    assert (words in page, f"{type(error).__name__} in fail" in page, "Halvern" in page) == (True, True, False)


def test_a_retry_says_what_was_queued_and_what_holds_it_up(api, operator):
    kept, deleted, _ = (api.send(text) for text in ("I use Rust.", "I use Go.", "I use Zig."))
    api.delete(f"/messages/{deleted['message_ids'][0]}")
    kill_jobs(api)
    assert outcome(operator, "retry", kept["job_id"]) == ("success", "Queued 1 job for three more attempts.")
    assert outcome(operator, "retry", kept["job_id"]) == ("warning", "Nothing was queued. The job is no longer dead.")
    level, message = outcome(operator, "retry", deleted["job_id"])
    assert (level, message.startswith("Cleared 1 job whose text")) == ("success", True)

    operator.do("pause")
    operator.read("workers")
    Heartbeat.objects.filter(worker="extract").delete()
    level, message = outcome(operator, "retry_all")
    assert level == "warning"
    assert all(text in message for text in ("Queued 1 job", "graph is paused", "No process is running extract"))
    assert outcome(operator, "retry_all") == ("warning", "Nothing was queued. There are no dead jobs any more.")
    events = api.get("/audit", action="jobs_retried")["results"]
    assert [(event["actor"], event["details"]["jobs"]) for event in events] == [(f"user:{operator.user.pk}", 1)] * 3


def test_pausing_and_resuming_say_what_changed(api, operator):
    assert outcome(operator, "resume")[1] == "The graph was not paused."
    assert outcome(operator, "pause")[0] == "success"
    assert outcome(operator, "pause") == ("warning", "The graph was already paused.")
    Heartbeat.objects.filter(worker="relate").delete()
    level, message = outcome(operator, "resume")
    assert (level, message.startswith("You resumed the graph. No process is running relate")) == ("warning", True)
    assert len(api.get("/audit", action="graph_paused")["results"]) == 1
