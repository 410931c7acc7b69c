"""Explaining a provider's refusal, and running out of credit or tokens."""

import json
import uuid

from django.utils import timezone

from memory.models import Refusal, Tenant
from memory.providers.failures import ProviderRefused
from memory.providers.refusals import KEPT, delete_old_refusals, tell_reason
from memory.providers.services import Service, find_service
from shirube_site.ops.doctor.services import check_provider
from tests.graphapp.workers.llm.answers import job_of
from tests.memory.providers.test_dialects import chat
from tests.shirube_site.agents.test_runs import define, run
from tests.support import dialects
from tests.support.console import Staff
from tests.support.database import tables_holding
from tests.support.model_server import Reply, listing

NO_CREDIT = Reply({"error": {"type": "insufficient_quota", "code": "insufficient_quota"}}, 429, {"Retry-After": "1"})


def test_only_the_administrator_reads_why_a_run_was_refused(api, model_server):
    model_server.dialect, administrator = dialects.OpenAi(), Staff(api, "administrator")
    define(api, tools=True, model="gpt-5.6")
    replies = run(api, "Hello").content + chat(api, "Hello").content
    record = api.get("/runs")["results"][0]
    said = "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function"
    assert said in administrator.read("run", record["id"])
    assert "Function" not in f"{replies} {api.get('/runs/' + record['id'])} {Staff(api).read('run', record['id'])}"
    administrator.do("test_environment")
    assert "or set reasoning_effort to" in administrator.read("providers")


def test_doctor_tries_the_options_and_gives_the_reason(api, model_server, settings):
    model_server.dialect, model_server.models = dialects.Mistral(), listing(settings.SHIRUBE_CHAT_MODEL)
    settings.SHIRUBE_CHAT_OPTIONS = {"verbosity": "low"}
    [(_, text)] = check_provider(find_service())
    assert "“body.verbosity: Extra inputs are not permitted.”" in text and "SHIRUBE_CHAT_OPTIONS" in text


def test_a_reason_that_quotes_the_prompt_leaves_nothing_to_erase(api, model_server, settings):
    settings.OPENAI_API_KEY = key = uuid.uuid4().hex
    api.patch("/graph/settings", llm_extraction=True)
    model_server.default = lambda request: Reply(
        [{"error": {"message": f"Too odd for {key}: {request['messages'][-1]['content']}"}}], 400
    )
    job = job_of(api, api.say("Halvern pays me."))
    administrator = Staff(api, "administrator")
    assert all("Too odd for" in administrator.read(page) for page in ("dashboard", "workers"))
    assert "Too odd" not in f"{job} {Staff(api).read('workers')}"
    assert tables_holding("Halvern")
    api.post("/users/forget", user_id="ada")
    assert tables_holding("Halvern") == tables_holding(key) == set()

    delete_old_refusals(api.tenant)
    with api.scope():
        assert Refusal.objects.update(seen_at=timezone.now() - KEPT) == 1
    delete_old_refusals(api.tenant)
    assert not tables_holding("Too odd")


def test_a_quote_is_taken_out_however_it_is_cut_or_escaped():
    key, text = f"sk-{uuid.uuid4().hex}", "José\nHalvern 糖尿病"
    service, request = Service("local", "http://127.0.0.1/v1", key, "tiny"), {"model": "tiny", "messages": [text]}
    for quote in (text, text.upper(), text[:9], json.dumps(text), repr(text), f"{key[:8]}***{key[-4:]}"):
        error = ProviderRefused("", 400, said=f"Invalid value {quote} for tiny, ask bo@example.org")
        reason = tell_reason(error, service, request).replace("'", "").replace('"', "")
        assert reason == "Invalid value … for tiny, ask <EMAIL_ADDRESS>"
    assert len(tell_reason(ProviderRefused("", 400, said="Wrong. " * 200), service, request)) == 401


def test_an_account_without_credit_is_asked_once(api, model_server):
    model_server.default = NO_CREDIT
    define(api)
    reply = chat(api, "Hello")
    assert (reply.status_code, reply.json()["error"]["code"]) == (429, "insufficient_quota")
    assert (reply["X-Should-Retry"], reply.get("Retry-After")) == ("false", None)
    api.patch("/graph/settings", llm_extraction=True)
    assert "out of credit" in job_of(api, api.say("I use Rust."))["fallback_cause"]
    assert len(model_server.requests) == 2

    api.patch("/graph/settings", llm_extraction=False)
    Tenant.objects.filter(id=api.tenant.id).update(embedding_model="openai")
    assert job_of(api, api.say("Hello"))["status"] == "dead"
    assert sum(request.get("input") == ["Hello"] for request in model_server.requests) == 1


def test_the_quota_counts_tokens_that_are_only_in_the_total(api, model_server, settings):
    model_server.dialect, settings.SHIRUBE_MAX_DAILY_TOKENS = dialects.Gemini(), 100
    define(api)
    usage = {"prompt_tokens": 11, "completion_tokens": 3, "total_tokens": 114}
    result = run(api, "Hello").json()
    assert result["usage"] == api.get(f"/runs/{result['id']}")["usage"] == usage
    assert api.get("/usage")["totals"] == usage | {"calls": 1}
    assert run(api, "Hello").json()["error"]["code"] == "token_quota_exceeded"
