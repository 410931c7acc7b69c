from dataclasses import replace

import pytest

from memory.jobs.attempts import run_claim
from memory.jobs.queue import claim_jobs
from memory.recall import reembedding
from memory.recall.indexing import EMBED_STAGE, prepare_vectors
from tests.memory.recall.embedding_service import DOWN, embeddings
from tests.support.api import do_chores, drain, work
from tests.support.database import as_admin

DOG, BOILER, CAR = "Our puppy chews shoes.", "The boiler is in the attic.", "My car will not start."


@pytest.fixture
def api(api, model_server, monkeypatch):
    """Two subjects and the shared scope, embedded by `english`. Pages are tiny, so that a change takes several."""
    monkeypatch.setattr(reembedding, "PAGE_PASSAGES", 2)
    model_server.default = embeddings
    api.remember(DOG)
    api.say(BOILER)
    api.remember("I grow tulips.", user_id="bob")
    api.remember("The canteen closes at three.", user_id=None, scope="shared")
    return api


def step():
    claim = claim_jobs(EMBED_STAGE)
    if claim:
        run_claim(claim)
    return bool(claim)


def progress(api):
    return api.get("/settings")["reembedding"]


def slots():
    return set(as_admin("SELECT model, vector_dims(vector), next_model, vector_dims(next_vector) FROM memory_passage"))


def best(api, query, **fields):
    found = api.post("/search", **{"user_id": "ada", "query": query} | fields)
    return found["results"][0]["content"], found["warnings"]


def test_writes_and_searches_work_at_every_step_of_a_change_to_a_model_of_another_size(api):
    changed = api.patch("/settings", embedding_model="openai")
    assert changed["embedding_model"] == "openai"
    assert changed["reembedding"] == {"searching_with": "english", "done": 0, "total": 4, "dead_jobs": []}
    seen = []
    while step():
        assert best(api, "young dog") == (DOG, [])
        if state := progress(api):
            seen.append((state["searching_with"], state["done"]))
            api.post("/memories", user_id=f"newcomer{len(seen)}", content=CAR)
            step()
            assert best(api, "vehicle trouble", user_id=f"newcomer{len(seen)}") == (CAR, [])
    assert {model for model, _ in seen} == {"english", "openai"}
    assert [done for _, done in seen] == sorted(done for _, done in seen)
    assert (progress(api), slots()) == (None, {("openai", 1536, "", None)})
    assert api.get("/audit", action="policy_changed")["results"][0]["details"] == {"embedding_model": "openai"}


@pytest.mark.parametrize("steps", [2, 4, 6])
@pytest.mark.parametrize("final", ["english", "multilingual"])
def test_a_change_of_mind_keeps_search_whole(api, steps, final):
    api.patch("/settings", embedding_model="openai")
    for _ in range(steps):
        assert step()
    assert any("openai" in slot for slot in slots())
    api.patch("/settings", embedding_model=final)
    while step():
        assert best(api, "young dog") == (DOG, [])
    assert (progress(api), slots()) == (None, {(final, 384, "", None)})


def test_a_change_touches_one_tenant_and_choosing_the_same_model_does_nothing(api, outsider):
    outsider.remember(CAR)
    assert outsider.patch("/settings", embedding_model="english")["reembedding"] is None
    api.patch("/settings", embedding_model="openai")
    work()
    assert slots() == {("openai", 1536, "", None), ("english", 384, "", None)}
    assert best(outsider, "vehicle trouble") == (CAR, [])


def test_a_change_survives_a_merge_an_erasure_and_workers_that_die_between_pages(api):
    api.remember(CAR, user_id="eve")
    api.patch("/settings", embedding_model="openai")
    step()
    api.post("/users/merge", user_id="ada", into="bob")
    api.post("/users/forget", user_id="eve")
    for _ in range(10):
        drain(replace(EMBED_STAGE, follow_up=None))
        do_chores(api, "embed")
    assert (progress(api), slots()) == (None, {("openai", 1536, "", None)})
    assert best(api, "young dog", user_id="bob") == (DOG, [])


def test_a_write_that_a_slow_worker_embedded_with_the_old_model_gets_the_new_one(api):
    def prepare_slowly(batch):
        commit = prepare_vectors(batch)
        api.patch("/settings", embedding_model="openai")
        work("embed")
        assert progress(api) is None
        return commit

    api.post("/memories", user_id="eve", content=CAR)
    run_claim(claim_jobs(replace(EMBED_STAGE, prepare=prepare_slowly)))
    work()
    assert slots() == {("openai", 1536, "", None)}


def test_a_new_model_that_is_down_shows_in_the_progress_and_harms_nothing(api, model_server):
    model_server.default = DOWN
    api.patch("/settings", embedding_model="openai")
    work()
    api.remember(CAR)
    assert best(api, "vehicle trouble") == (CAR, [])
    state = progress(api)
    assert (state["done"], state["total"]) == (0, 5)
    assert "status 503" in state["dead_jobs"][0]["error"]
    model_server.default = embeddings
    do_chores(api, "embed")
    work()
    assert (progress(api), slots()) == (None, {("openai", 1536, "", None)})


def test_an_old_model_that_is_down_does_not_block_the_new_one(api, model_server):
    api.patch("/settings", embedding_model="openai")
    work()
    model_server.default = DOWN
    api.remember(CAR)
    api.patch("/settings", embedding_model="english")
    api.remember("I play chess.")
    assert (progress(api), slots()) == (None, {("english", 384, "", None)})
    assert best(api, "vehicle trouble") == (CAR, [])


def test_in_an_outage_writes_are_kept_and_found_by_keyword_and_get_their_vectors_afterwards(api, model_server):
    api.patch("/settings", embedding_model="openai")
    work()
    model_server.default = DOWN
    job = f"/jobs/{api.remember(CAR)['job_id']}"
    assert best(api, "car") == (CAR, ["keywords_only"])
    context = api.post("/context", user_id="ada", query="car")
    assert CAR in context["context"]
    assert "keywords_only" in context["warnings"]
    do_chores(api, "embed")
    assert api.get(job)["status"] == "dead"

    model_server.default = embeddings
    do_chores(api, "embed")
    work()
    assert api.get(job)["status"] == "done"
    assert best(api, "vehicle trouble") == (CAR, [])
    model_server.requests.clear()
    do_chores(api, "embed")
    assert model_server.requests == []
