import time
from datetime import timedelta
from functools import partial

import numpy as np
import pytest
from django.utils import timezone
from django.utils.http import http_date

from memory.lib.errors import ProviderFailed
from memory.models import Job
from memory.providers.embeddings import embed_texts
from memory.recall import hosted_embedder
from memory.recall.embedders import baseline_of, get_embedder
from tests.memory.recall.embedding_service import embeddings
from tests.support.api import work
from tests.support.model_server import Reply


@pytest.fixture
def service(database, model_server):
    model_server.default = embeddings
    return model_server


@pytest.fixture
def api(api, service):
    api.patch("/settings", embedding_model="openai")
    work()
    return api


def test_requests_keep_to_the_limits_and_vectors_to_their_texts(service):
    texts = ["", "tea", *["a van"] * 2100, *["猫 " * 9000] * 40, "rain"]
    vectors = embed_texts(texts, timeout=60)
    assert np.allclose(vectors[[1, 2, -1], -384:], get_embedder("english").embed(["tea", "a van", "rain"]), atol=1e-5)
    sizes = [[len(text.encode()) for text in request["input"]] for request in service.requests]
    assert len(sizes) == 3
    assert all(len(each) <= 2048 and sum(each) <= 300_000 and 0 < min(each) <= max(each) <= 8192 for each in sizes)
    assert {request["model"] for request in service.requests} == {"text-embedding-3-small"}


@pytest.mark.parametrize(
    "body",
    [
        b"<html>",
        {},
        {"data": [{"index": 0, "embedding": [1.0] * 3}]},
        {"data": [{"index": 1, "embedding": [1.0] * 1536}]},
        {"data": [{"index": 0, "embedding": [0.0] * 1536}]},
    ],
)
def test_a_malformed_reply_is_a_failure(service, body):
    service.default = Reply(body)
    with pytest.raises(ProviderFailed):
        embed_texts(["tea"], timeout=60)


@pytest.mark.parametrize("as_date", [False, True])
def test_a_job_waits_as_long_as_the_service_asks(api, service, as_date):
    pause = http_date(time.time() + 900) if as_date else "900"
    service.default = Reply({}, status=429, headers={"Retry-After": pause})
    job = Job.across_tenants.get(ticket=api.remember("I drink tea.")["job_id"], stage="embed")
    assert (job.status, job.tries, len(service.requests)) == ("queued", 1, 1)
    assert job.available_at > timezone.now() + timedelta(seconds=600)


def test_a_service_that_hangs_holds_up_one_search_only(api, service, monkeypatch):
    api.remember("I drink tea.")
    monkeypatch.setattr(hosted_embedder, "QUERY_TIMEOUT_SECONDS", 0.5)
    service.default = Reply(hang=True)
    for _ in range(3):
        assert api.post("/search", user_id="ada", query="tea")["warnings"] == ["keywords_only"]
    assert len(service.requests) == 2


def test_a_model_that_finds_everything_alike_is_calibrated(api, service):
    service.default = partial(embeddings, likeness=0.7)
    api.remember("Our puppy chews shoes.")
    api.remember("The boiler is in the attic.")
    context = api.context("young dog")
    assert ("puppy" in context, "boiler" in context) == (True, False)
    assert baseline_of("openai") == pytest.approx(0.7, abs=0.01)


def test_without_a_provider_the_choice_is_refused(outsider, settings):
    settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = ""
    response = outsider.request("PATCH", "/settings", {"embedding_model": "openai"})
    assert (response.status_code, b"none is the default" in response.content) == (400, True)
    assert b"needs a provider" in response.content
    assert outsider.get("/settings")["embedding_model"] == "english"
