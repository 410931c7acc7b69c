import time
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from graphapp.workers.outages import REST_SECONDS, get_outage
from memory.models import Job
from memory.providers import chat
from tests.graphapp.workers.llm.answers import answer, as_json, asked_in, evidence_of, fact, job_of, memory, stats_of
from tests.support.api import work
from tests.support.database import tables_holding
from tests.support.model_server import Reply, completion

SAID = "I work at Halvern."
FOUND = fact("WORKS_AT", "Halvern", quote=SAID)
GOOD = as_json(FOUND)

WRAPPED = {
    "fence": f"```json\n{GOOD}\n```",
    "prose": f"Sure {{thing}}! Here it is: {GOOD} Anything else?",
    "after a draft": f"<think>The shape is {as_json()}</think>{GOOD}",
}
UNUSABLE = {
    "refusal": (completion(None, refusal="I cannot help with Halvern."), "refused"),
    "filtered": (completion(as_json(), finish_reason="content_filter"), "refused"),
    "refusal in prose": (completion("Sorry, I cannot."), "no complete JSON"),
    "cut at the limit": (completion(GOOD[:-20], finish_reason="length"), "cut short"),
    "cut silently": (completion(GOOD[:-8]), "no complete JSON"),
    "cut after a draft": (completion(as_json() + GOOD[:-8]), "no complete JSON"),
    "empty": (completion(""), "no complete JSON"),
    "another shape": (completion("{}"), "schema"),
    "other items": (completion('{"facts": ["works at Halvern"], "memories": []}'), "schema"),
    "other turns": (answer(FOUND | {"turn": 900}), "none of the turns"),
    "another protocol": (Reply(b"<html>"), "protocol"),
    "server error": (Reply({"error": {"message": SAID}}, 500), "status 500"),
}


def extractors(api):
    return {item["extractor"] for item in evidence_of(api)}


@pytest.mark.parametrize("text", WRAPPED.values(), ids=list(WRAPPED))
def test_wrapped_json_is_recovered(api, model, text):
    model.default = completion(text)
    api.say(SAID)
    assert (len(model.requests), extractors(api)) == (1, {"llm"})


@pytest.mark.parametrize(("reply", "cause"), UNUSABLE.values(), ids=list(UNUSABLE))
def test_an_unusable_answer_is_retried_and_then_the_local_extractor_takes_over(api, model, reply, cause):
    model.default = reply
    job = job_of(api, api.say(SAID))
    assert (len(model.requests), job["status"], job["fallback"]) == (3, "done", True)
    assert cause in job["fallback_cause"]
    assert "Halvern" not in job["fallback_cause"]
    assert (api.facts(), extractors(api)) == ({"@user WORKS_AT Halvern"}, {"local"})
    assert [stats_of(api)[name] for name in ("fallbacks", "failed", "retried", "dead")] == [1, 3, 2, 0]


def test_a_cut_answer_is_retried_with_less_text_and_its_tokens_count(api, outsider, model):
    model.replies += [UNUSABLE["cut at the limit"][0], answer(FOUND)]
    sent = api.say(SAID, *["Hello"] * 11)
    assert [len(asked_in(request)) for request in model.requests] == [12, 8, 4]
    assert (job_of(api, sent)["fallback"], extractors(api)) == (False, {"llm"})

    api.post("/agents", name="helper", instructions="", model="large")
    api.post("/agents/helper/runs", user_id="ada", prompt="Hello")
    usage = api.get("/usage")
    rows = [(row["purpose"], row["model"], row["calls"], row["total_tokens"]) for row in usage["results"]]
    assert rows == [("extraction", "small", 3, 42), ("runs", "large", 1, 14)]
    assert usage["totals"]["prompt_tokens"] == 44
    assert outsider.get("/usage")["results"] == api.get("/usage", until="2020-01-01")["results"] == []


@pytest.mark.parametrize(("header", "seconds"), [("120", 120), ("86400", REST_SECONDS)])
def test_retry_after_holds_back_all_of_the_tenants_jobs(api, model, header, seconds):
    model.replies.append(Reply({}, 429, {"Retry-After": header}))
    model.default = answer(FOUND)
    first, second = api.say(SAID), api.say(SAID, user_id="bruno")

    assert len(model.requests) == 1
    assert [(job_of(api, sent)["status"], job_of(api, sent)["tries"]) for sent in (first, second)] == [
        ("queued", 1),
        ("queued", 0),
    ]
    with api.scope():
        waiting = Job.objects.filter(stage="extract")
        assert all(
            abs(job.available_at - timezone.now() - timedelta(seconds=seconds)).total_seconds() < 30 for job in waiting
        )
        waiting.update(available_at=timezone.now())
    get_outage(api.tenant.id, "small").until = time.monotonic()
    work()
    assert (extractors(api), stats_of(api)["fallbacks"]) == ({"llm"}, 0)


def test_with_a_model_that_always_times_out_later_jobs_proceed_without_waiting(api, model, settings):
    settings.SHIRUBE_MODEL_TIMEOUT_SECONDS = 0.2
    model.default = Reply(hang=True)
    jobs = [job_of(api, api.say(text)) for text in (SAID, "I use Rust.", "I live in Graz.")]

    assert all(job["status"] == "done" and "did not answer" in job["fallback_cause"] for job in jobs)
    assert api.facts() == {"@user WORKS_AT Halvern", "@user USES Rust", "@user LIVES_IN Graz"}
    assert (api.get("/usage")["totals"]["calls"], stats_of(api)["fallbacks"]) == (3, 3)

    settings.SHIRUBE_MODEL_TIMEOUT_SECONDS = 60
    model.default = answer()
    get_outage(api.tenant.id, "small").until = time.monotonic()
    assert not job_of(api, api.say("Hello"))["fallback"]


def test_the_local_extractor_takes_over_when_the_provider_has_been_removed(api, model, settings):
    settings.OPENAI_BASE_URL = settings.OPENAI_API_KEY = ""
    assert "No model provider" in job_of(api, api.say(SAID))["fallback_cause"]
    assert extractors(api) == {"local"}


@pytest.mark.parametrize("scope", ["user", "shared"])
@pytest.mark.parametrize("removal", ["erasure", "deletion"])
def test_what_is_removed_during_the_call_does_not_come_back(api, model, monkeypatch, scope, removal):
    sent = api.send(SAID, scope=scope)
    assert tables_holding("Halvern")
    in_transaction, send_chat = [], chat.send_chat

    def send_from_the_worker(*arguments):
        in_transaction.append(connection.in_atomic_block)
        return send_chat(*arguments)

    def remove_then_answer(request):
        if removal == "erasure":
            api.post("/users/forget", user_id="ada")
        else:
            api.delete(f"/messages/{sent['message_ids'][0]}")
        connection.close()
        return answer(FOUND, memory("Works at Halvern."))

    monkeypatch.setattr(chat, "send_chat", send_from_the_worker)
    model.default = remove_then_answer
    work()
    assert in_transaction == [False]
    assert not tables_holding("Halvern")
    assert stats_of(api)["failed"] == 0


def test_fallbacks_can_be_extracted_again_once(api, model):
    api.say("Hello", user_id="bruno")
    model.default = UNUSABLE["refusal"][0]
    api.say(SAID)
    model.default = answer(FOUND)

    again = api.post("/graph/reextract", fallbacks_only=True)
    work()

    assert (again["sources"], job_of(api, again)["status"], extractors(api)) == (1, "done", {"llm"})
    assert api.post("/graph/reextract", fallbacks_only=True) == {"job_id": None, "sources": 0}
    assert len(api.get("/audit", action="graph_reextracted")["results"]) == 2


def test_a_failed_reextraction_keeps_what_the_model_found(api, model):
    model.default = answer(FOUND)
    sent = api.say("Halvern pays my wages.")
    model.default = UNUSABLE["refusal"][0]
    again = api.post("/graph/reextract", job_id=sent["job_id"])
    work()
    assert (job_of(api, again)["fallback"], extractors(api)) == (True, {"llm"})


def test_reextraction_keeps_a_deleted_fact_deleted(api, model):
    model.default = answer(FOUND)
    api.say(SAID)
    api.delete(f"/graph/edges/{api.graph()['edges'][0]['id']}")
    api.post("/graph/reextract", user_id="ada")
    work()
    assert (len(model.requests), api.facts()) == (2, set())


def test_reextraction_rebuilds_graphs_after_a_reset(api):
    api.say(SAID)
    api.remember("I use Rust.", user_id="bruno")
    api.say("Bruno owns checkout.", scope="shared")
    before = api.facts(), api.facts("bruno"), api.facts(scope="shared")
    api.post("/graph/reset", confirm=api.tenant.name)
    assert api.post("/graph/reextract", scope="shared")["sources"] == 1
    assert api.post("/graph/reextract", scope="all")["sources"] == 3
    work()
    assert all(before)
    assert (api.facts(), api.facts("bruno"), api.facts(scope="shared")) == before


def test_reextraction_needs_to_be_told_what_to_read(api):
    bodies = [{}, {"scope": "all", "user_id": "ada"}, {"user_id": "nobody"}, {"job_id": str(api.tenant.id)}]
    assert [api.request("POST", "/graph/reextract", body).status_code for body in bodies] == [400, 400, 404, 404]
