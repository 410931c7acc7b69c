"""A shared scope that is searched through its index in the database. Sizes are tiny, and so are the candidates."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.accounts.tenants import delete_tenant
from memory.content.memories import save_memories
from memory.content.new_sources import NewMemory
from memory.jobs.attempts import run_claim
from memory.jobs.queue import claim_jobs
from memory.models import IndexedVector, LargeScope, Passage, Posting
from memory.recall import reembedding
from memory.recall.cache import INDEXES
from memory.recall.indexing import EMBED_STAGE
from memory.recall.large import building, candidates
from memory.recall.pieces import TERM_TYPE, Trait
from memory.tenancy.subjects import shared_scope
from tests.memory.recall.embedding_service import DOWN, embeddings
from tests.support.api import do_chores, work
from tests.support.database import as_admin, tables_holding

SIZE = 20
PLACES = ("Lisbon", "Oslo", "Graz", "Porto", "Leeds", "Turin")
RULES = (
    "The canteen in {} serves soup at noon.",
    "Visitors to the {} office must wear a badge.",
    "Bicycles are kept in the {} basement.",
    "The {} printer needs a card to scan.",
    "Fire drills in {} are held every spring.",
    "Parcels for {} go to the back door.",
    "The {} roof garden closes when it rains.",
    "Meeting rooms in {} are booked a week ahead.",
)
HANDBOOK = [rule.format(place) for rule in RULES for place in PLACES]
DOG = "Our puppy chews shoes."
FIRST_DAY = datetime(2024, 1, 1, 12, tzinfo=UTC)
CHAT = [
    *(("Ines", "Good morning, is anyone there?"), ("Tom", "Yes, I just came in."), ("Ines", "The coffee is ready.")),
    *(
        ("Tom", "Lovely. My train was late again."),
        ("Ines", "Where did you go on holiday?"),
        ("Tom", "Madeira, twice."),
    ),
    *(("Ines", "That sounds sunny."), ("Tom", "It was. I bought a violin there."), ("Ines", "Will you take lessons?")),
    *(("Tom", "Perhaps in winter."), ("Ines", "I went to Norway on holiday."), ("Tom", "See you at the meeting.")),
]


@pytest.fixture(autouse=True)
def _small(settings, monkeypatch):
    settings.SHIRUBE_LARGE_SCOPE_PASSAGES = SIZE
    for name, count in {"NEAREST": 4, "BY_CLUES": 4, "SPARE": 2, "WIDER": 2}.items():
        monkeypatch.setattr(candidates, name, count)


def share(api, texts, *, user_id=None, **fields):
    """One a week, and not yet embedded."""
    memories = [
        NewMemory(
            content=text, category="other", feeds_graph=False, created_at=FIRST_DAY + timedelta(weeks=n), **fields
        )
        for n, text in enumerate(texts)
    ]
    return [each.memory.id for each in save_memories(actor=api.actor, user_id=user_id, memories=memories, shared=True)]


@pytest.fixture
def api(api):
    api.ids = dict(zip(HANDBOOK, share(api, HANDBOOK), strict=True))
    work("embed")
    assert is_large(api)
    return api


def is_large(api):
    with api.scope():
        return shared_scope().is_large


def search(api, query, **fields):
    return api.post("/search", **{"query": query, "limit": 3, "user_id": "nobody"} | fields)


def find(api, query, **fields):
    return [hit["content"] for hit in search(api, query, **fields)["results"]]


def assert_ranked_as_a_whole(api, settings, query, *, within=0.002, **fields):
    cached = len(INDEXES)
    found = search(api, query, **fields)["results"]
    assert len(INDEXES) <= cached + ("user_id" in fields)
    settings.SHIRUBE_LARGE_SCOPE_PASSAGES = 10_000
    exact = search(api, query, **fields)["results"]
    assert INDEXES._entries[api.tenant.id, None].index
    settings.SHIRUBE_LARGE_SCOPE_PASSAGES = SIZE
    assert exact
    assert [hit["content"] for hit in found] == [hit["content"] for hit in exact], query
    assert [hit["score"] for hit in found] == pytest.approx([hit["score"] for hit in exact], abs=within), query


def assert_index_is_exact(api):
    """It has all that the passages say, and nothing else."""
    with api.scope():
        scope, rows = LargeScope.objects.get(), list(Passage.objects.filter(subject=api.tenant.id))
        postings = list(Posting.objects.values_list("key", "numbers"))
        vectors = set(IndexedVector.objects.values_list("number", "model"))
    expected = Counter()
    for row in rows:
        others = (row.speaker, row.said_at.toordinal(), row.first_day)
        keys = {*np.frombuffer(row.terms, TERM_TYPE).tolist(), *(n * 2**32 + x for n, x in enumerate(others, 1) if x)}
        expected.update((key, row.number) for key in keys)
    assert Counter((key, number) for key, numbers in postings for number in numbers) == expected
    assert all(numbers for _, numbers in postings)
    assert vectors == {(row.number, model) for row in rows for model in (row.model, row.next_model) if model}
    assert (scope.passages, scope.message_passages, scope.asides, scope.keywords) == (
        len(rows),
        sum(row.message_id is not None for row in rows),
        sum(bool(row.traits & Trait.ASIDE) for row in rows),
        sum(len(row.terms) // 4 for row in rows),
    )


def step():
    claim = claim_jobs(EMBED_STAGE)
    if claim:
        run_claim(claim)
    return bool(claim)


def test_its_best_results_and_their_scores_are_those_of_scoring_it_whole(api, settings):
    share(api, ["The audit took place on 3 March 2021."])
    api.remember("I take my bicycle to work in Oslo.")
    for query in ("Where can I eat lunch in Oslo?", "parcel delivery", "Which rule came in on 12 February 2024?"):
        assert_ranked_as_a_whole(api, settings, query)
    assert_ranked_as_a_whole(api, settings, "Where do I keep my bicycle?", user_id="ada")
    assert_ranked_as_a_whole(api, settings, "What was there on 5 August?", limit=1, now="2025-01-01T00:00:00Z")
    assert_ranked_as_a_whole(api, settings, "Which rooms were needed in March 2021?", limit=1)
    assert_index_is_exact(api)


def test_a_turn_is_ranked_with_its_neighbours_and_its_speaker(api, settings):
    turns = [{"role": "user", "name": name, "content": text} for name, text in CHAT]
    api.post("/messages", user_id="ada", scope="shared", messages=turns)
    work("embed")
    for query in ("Where did Tom go on holiday?", "Which instrument did Tom buy?", "Where has Ines travelled?"):
        assert_ranked_as_a_whole(api, settings, query, limit=2, kinds=["message"], within=0.02)
    assert "Madeira" in api.context("Where did Tom go on holiday?", user_id="bob")
    assert_index_is_exact(api)


def test_a_write_is_found_by_keyword_at_once_and_by_meaning_once_embedded(api):
    share(api, [DOG])
    assert (find(api, "puppy")[0], search(api, "puppy")["warnings"]) == (DOG, ["embedding_pending"])
    work("embed")
    assert (find(api, "young dog")[0], search(api, "young dog")["warnings"]) == (DOG, [])


def test_a_read_says_when_the_worker_is_too_far_behind(api, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_UNINDEXED", 2)
    monkeypatch.setattr("memory.recall.indexing.keep_index", lambda *_: None)
    share(api, [DOG, "Tea is free.", "Lifts are slow."])
    work("embed")
    assert search(api, "puppy")["warnings"] == ["embedding_pending"]


def test_keywords_alone_find_a_passage_without_a_vector_and_serve_without_the_model(api, settings):
    [dog] = share(api, [DOG])
    work("embed")
    as_admin("UPDATE memory_passage SET vector = NULL, model = '' WHERE memory_id = %s", [dog])
    as_admin("DELETE FROM memory_indexedvector WHERE number = %s", [len(HANDBOOK) + 1])
    assert find(api, "puppy")[0] == DOG
    as_admin("UPDATE memory_tenant SET embedding_model = 'absent'")
    assert search(api, "Oslo printer")["warnings"] == ["keywords_only"]
    assert_ranked_as_a_whole(api, settings, "Oslo printer", limit=1)
    assert find(api, "zeppelin") == []


def test_what_is_edited_deleted_expired_or_erased_is_never_served_and_leaves_the_index(api):
    texts = [f"The wombat {verb} at night." for verb in ("digs", "sings", "eats", "swims")]
    edited, deleted, expired = share(api, texts[:3])
    share(api, texts[3:], user_id="eve")
    turn = "A wombat bit me. It was on 2 May 2020."
    api.post("/messages", user_id="eve", scope="shared", messages=[{"role": "user", "name": "Eve", "content": turn}])
    work("embed")

    def wombats():
        return {text for text in find(api, "wombat", limit=6) if "wombat" in text}

    assert wombats() == {*texts, turn}
    api.patch(f"/memories/{edited}", content="The badger digs at night.")
    api.delete(f"/memories/{deleted}")
    as_admin("UPDATE memory_memory SET expires_at = now() WHERE id = %s", [expired])
    assert wombats() == {texts[3], turn}
    api.post("/users/forget", user_id="eve")
    assert (wombats(), find(api, "badger")[0]) == (set(), "The badger digs at night.")
    do_chores(api)
    work("embed")
    assert_index_is_exact(api)


def test_when_most_has_expired_the_rest_is_still_found(api):
    kept = HANDBOOK[-3:]
    as_admin("UPDATE memory_memory SET expires_at = now() WHERE content <> ALL(%s)", [kept])
    assert set(find(api, "soup in the canteen")) == set(kept)


@pytest.mark.parametrize(
    ("fields", "filters"),
    [
        ({"agent_id": "vet"}, {"agent_id": "vet"}),
        ({"metadata": {"team": "pets"}}, {"metadata": {"team": "pets"}}),
        ({"type": "semantic"}, {"types": ["semantic"]}),
        ({}, {"until": FIRST_DAY.isoformat()}),
    ],
)
def test_a_filter_that_few_pass_finds_them_however_far_they_are_from_the_query(api, fields, filters):
    share(api, [DOG], **fields)
    api.remember("I like soup.")
    assert DOG not in find(api, "Where do parcels go?")
    assert set(find(api, "Where do parcels go?", user_id="ada", **filters)) - {HANDBOOK[0]} == {DOG}


def test_the_standing_profile_has_its_pinned_memories(api):
    share(api, [DOG], pinned=True, agent_id="vet")
    share(api, ["I am allergic to nuts."], agent_id="vet")
    work("embed")
    for filters in ({}, {"agent_id": "vet"}):
        context = api.context("Hello!", **filters)
        assert (DOG in context, "nuts" in context) == (True, False)


def test_a_read_runs_as_many_queries_and_reads_as_few_rows_when_the_scope_has_doubled(api):
    def count(**filters):
        rows = []

        def note(execute, *arguments):
            execute(*arguments)
            rows.append(arguments[-1]["cursor"].rowcount)

        with CaptureQueriesContext(connection), connection.execute_wrapper(note):
            assert find(api, "parcel delivery", kinds=["memory"], **filters)
        return len(rows), max(rows)

    count()
    before = count(), count(types=["long_term"])
    share(api, [text.replace(".", ", as a rule.") for text in HANDBOOK])
    work("embed")
    after = count(), count(types=["long_term"])
    assert [queries for queries, _ in after] == [queries for queries, _ in before]
    assert max(rows for _, rows in after) < SIZE


def test_tenants_get_a_shard_each_and_see_only_their_own_when_they_must_share_one(api, make_tenant, monkeypatch):
    [(shard,)] = as_admin("SELECT shard FROM memory_largescope")
    assert {building.choose_shard() for _ in range(30)}.isdisjoint([shard])
    monkeypatch.setattr(building, "choose_shard", lambda: shard)
    other, theirs = make_tenant(), [DOG, *(f"Invoice {n} was paid." for n in range(SIZE - 2)), "Lunch is broth."]
    share(other, theirs)
    work("embed")
    assert is_large(other)
    assert find(other, "The canteen serves soup at noon.", limit=1) == ["Lunch is broth."]
    assert set(find(api, DOG)) < set(HANDBOOK)

    assert tables_holding(str(other.tenant.id)) >= {"memory_posting", "memory_indexedvector", "memory_largescope"}
    delete_tenant(tenant=other.tenant, confirm=other.tenant.name)
    assert tables_holding(str(other.tenant.id)) == set()
    assert_index_is_exact(api)


def test_a_persons_passages_and_a_small_shared_scope_are_not_indexed(outsider):
    memories = [NewMemory(content=text, category="other", feeds_graph=False) for text in HANDBOOK[:SIZE]]
    save_memories(actor=outsider.actor, user_id="ada", memories=memories)
    share(outsider, HANDBOOK[: SIZE - 1])
    work("embed")
    assert as_admin("SELECT id FROM memory_posting UNION ALL SELECT id FROM memory_indexedvector") == []
    share(outsider, [DOG])
    work("embed")
    assert as_admin("SELECT count(*) FROM memory_indexedvector") == [(SIZE,)]


def test_a_scope_that_was_large_already_is_indexed_in_pages_once_it_is_read(outsider, settings, monkeypatch):
    settings.SHIRUBE_LARGE_SCOPE_PASSAGES = 10_000
    for start in range(0, 30, 5):
        share(outsider, HANDBOOK[start : start + 5])
        work("embed")
    settings.SHIRUBE_LARGE_SCOPE_PASSAGES = SIZE
    monkeypatch.setattr(building, "PAGE_VECTORS", 4)
    states = []
    while find(outsider, "lunch in Oslo")[0] == HANDBOOK[1] and step():
        states.append(is_large(outsider))
    assert (states, find(outsider, "lunch in Oslo")[0]) == ([False, False, True], HANDBOOK[1])
    assert_index_is_exact(outsider)


def test_a_scope_that_shrinks_loses_its_index_and_can_get_one_again(api):
    as_admin("UPDATE memory_memory SET expires_at = now() WHERE content <> ALL(%s)", [HANDBOOK[:3]])
    do_chores(api)
    assert find(api, "lunch in Oslo")[0] == HANDBOOK[1]
    share(api, [DOG])
    work("embed")
    assert (is_large(api), find(api, "young dog")[0]) == (False, DOG)
    assert as_admin("SELECT id FROM memory_posting UNION ALL SELECT id FROM memory_indexedvector") == []
    share(api, HANDBOOK[3:SIZE])
    work("embed")
    assert is_large(api)
    assert_index_is_exact(api)


def test_it_is_searched_by_meaning_at_every_step_of_a_change_to_a_wider_model(api, model_server, monkeypatch):
    monkeypatch.setattr(reembedding, "PAGE_PASSAGES", 20)
    model_server.default = embeddings
    api.patch("/settings", embedding_model="openai")
    while step():
        found = search(api, "bike parking")
        assert (found["results"][0]["content"].split()[0], found["warnings"]) == ("Bicycles", [])
    assert as_admin("SELECT DISTINCT model LIKE 'openai%%' FROM memory_indexedvector", []) == [(True,)]
    assert_index_is_exact(api)
    model_server.default = DOWN
    assert find(api, "Oslo canteen")[0] == HANDBOOK[1]


def test_a_shared_fact_is_found_by_meaning_through_the_source_that_states_it(api):
    api.post("/memories", scope="shared", user_id="bo", content="I have a motorcycle.")
    work()
    assert is_large(api)
    facts = api.post("/context", user_id="ada", query="motorbike")["facts"]
    assert [fact["to"]["name"] for fact in facts] == ["motorcycle"]
