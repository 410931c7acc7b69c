from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.utils import timezone

from memory.jobs.stages import Batch, JobError
from memory.lib.errors import Forbidden
from memory.models import Memory, Passage
from memory.privacy.intake import scrub_for
from memory.recall.cache import IndexCache
from memory.recall.indexing import index_sources, prepare_vectors
from memory.recall.removals import remove_passages
from memory.recall.search import Filters
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject


def test_a_write_is_found_by_keyword_at_once_and_by_meaning_once_embedded(store):
    store.save("The boiler is in the attic.")
    store.embed()
    assert store.search("boiler").warnings == []
    dog = store.save("Our puppy chews shoes.")
    recall = store.search("puppy")
    assert (recall.hits[0].source, recall.warnings) == (dog, ["embedding_pending"])
    store.embed()
    recall = store.search("young dog")
    assert (recall.hits[0].source, recall.hits[0].relevant, recall.warnings) == (dog, True, [])
    with tenant_scope(store.tenant.id):
        assert list(Passage.objects.values_list("model", flat=True)) == ["english", "english"]


def test_without_its_model_a_search_uses_keywords_and_says_so(store):
    store.tenant.embedding_model = "absent"
    dog, _ = store.save("Our puppy chews shoes."), store.save("The boiler is in the attic.")
    recall = store.search("puppy")
    assert recall.warnings == ["keywords_only"]
    assert [hit.source for hit in recall.hits if hit.relevant] == [dog]
    with pytest.raises(JobError, match="absent"):
        prepare_vectors(Batch(store.tenant, dog.subject_id, [dog.id]))


def test_vectors_of_another_model_are_not_compared(store):
    dog = store.save("Our puppy chews shoes.")
    store.embed()
    assert "meaning" in store.search("young dog").hits[0].parts
    store.tenant.embedding_model = "multilingual"
    store.tenant.save()
    store.save("The boiler is in the attic.")
    store.embed()
    assert {hit.source: "meaning" in hit.parts for hit in store.search("young dog").hits}[dog] is False


def test_a_read_covers_the_subject_and_the_shared_scope_only(store, make_store):
    own, shared = store.save("I drink tea."), store.save("Tea is free.", user_id=None, shared=True)
    store.save("I drink green tea.", user_id="bob")
    outsider = make_store()
    theirs = outsider.save("I drink black tea.")
    store.embed()
    assert set(store.find("tea")) == {own, shared}
    assert store.find("tea", user_id="stranger") == store.find("tea", user_id=None) == [shared]
    assert outsider.find("tea") == [theirs]


def test_searching_needs_the_read_scope(store):
    store.actor = replace(store.actor, scopes=frozenset({"write"}))
    with pytest.raises(Forbidden):
        store.find("tea")


def test_filters_choose_among_everything_not_among_the_best(store):
    then = datetime(2020, 1, 1, tzinfo=UTC)
    store.save("Tea, tea and more tea.")
    rare = store.save("The van needs oil.", type="semantic", agent_id="mech", metadata={"a": [1, 2]}, created_at=then)
    (message,) = store.say("The gate sticks.")
    store.embed()

    def best(**filters):
        return store.find("tea", limit=1, filters=Filters(**filters))

    assert best(types=["semantic"]) == best(agent_id="mech") == best(metadata={"a": [2]}) == best(until=then) == [rare]
    assert best(kinds=["message"]) == best(types=["episodic"]) == best(since=message.created_at) == [message]
    assert best(kinds=[]) == best(types=[]) == best(metadata={"a": [3]}) == []


@pytest.mark.parametrize("fate", ["expired", "deleted"])
def test_what_is_gone_is_not_served_even_by_a_stale_index(store, fate):
    tea, van = store.save("I drink tea."), store.save("The van needs oil.")
    assert store.find("tea", limit=1) == [tea]
    with tenant_scope(store.tenant.id):
        row = Memory.objects.filter(id=tea.id)
        row.delete() if fate == "deleted" else row.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert store.find("tea", limit=1) == [van]


def test_a_subject_made_again_after_erasure_starts_afresh(store):
    for number in range(3):
        store.save(f"I drink tea at {number}.")
    assert len(store.find("tea")) == 3
    with tenant_scope(store.tenant.id):
        find_subject("ada").delete()
    assert store.find("tea") == []
    van = store.save("The van needs oil.")
    assert store.find("tea") == [van]


def test_an_edit_replaces_the_old_words_and_a_vector_of_them_is_not_stored(store):
    memory = store.save("I drink tea.")
    assert store.search("tea").hits[0].relevant
    commit_old_vector = prepare_vectors(Batch(store.tenant, memory.subject_id, [memory.id]))
    memory.content = scrub_for(store.tenant, "The van needs oil.")
    with tenant_scope(store.tenant.id):
        subject = find_subject("ada", lock=True)
        memory.save(update_fields=["content"])
        remove_passages(subject, [memory.id])
        index_sources(subject, [memory])
        commit_old_vector(subject)
    assert not store.search("tea").hits[0].relevant
    assert store.search("van").hits[0].relevant


def test_threads_that_write_and_search_each_see_their_own_write(store):
    def write_then_find(number):
        try:
            (message,) = store.say(f"Parcel k{number}x arrived.")
            return store.find(f"k{number}x", limit=1) == [message]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write_then_find, range(24)))
    assert len(store.find("parcel", limit=100)) == 24


def test_a_warm_search_reads_only_the_subjects_and_the_results(store, django_assert_num_queries):
    store.say("I drink tea.", "The van needs oil.")
    store.find("tea")
    # BEGIN, the tenant, the subjects, the messages with their sessions, COMMIT.
    with django_assert_num_queries(5):
        assert len({message.session.client_id for message in store.find("oil")}) == 1


def test_the_cache_drops_the_least_recently_used_and_the_idle(store):
    for user_id in "abc":
        store.save("I drink tea.", user_id=user_id)
    with tenant_scope(store.tenant.id):
        a, b, c = map(find_subject, "abc")
        cache = IndexCache()
        first, second = cache.get_current(a, "english"), cache.get_current(b, "english")
        cache.max_bytes = first.counted_bytes + second.counted_bytes
        cache.get_current(a, "english")
        cache.get_current(c, "english")
        assert cache.get_current(a, "english") is first
        assert cache.get_current(b, "english") is not second
    cache.drop_idle()
    assert len(cache) == 2
    cache.idle_seconds = 0
    cache.drop_idle()
    assert len(cache) == 0
