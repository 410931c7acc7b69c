import random
import uuid
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from django.utils import timezone

from memory.content.deletion import delete_source
from memory.content.editing import edit_memory
from memory.content.expiry import delete_expired
from memory.models import Memory, Message, Removal
from memory.recall import removals
from memory.recall.cache import INDEXES
from memory.recall.index import Entry, Index
from memory.recall.pieces import TERM_TYPE, Trait
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import advance_revision, find_subject

TERMS = list(range(1, 9))


def make_entries(chance, threads):
    """One source's: a piece or two, and perhaps an aside."""
    source, thread, sequence = uuid.uuid4(), chance.choice([None, *threads]), chance.getrandbits(40)
    for start, traits in enumerate(chance.choice([[0], [0, 0], [0, Trait.ASIDE.value]])):
        terms = np.array(chance.choices(TERMS, k=chance.randrange(4)), TERM_TYPE).tobytes()
        vector = None if chance.random() < 0.3 else np.array(chance.choices(range(99), k=3)) / 99
        where = (uuid.uuid4(), source, thread, datetime(2026, 1, 1, tzinfo=UTC), sequence, start, start + 1)
        yield Entry(*where, terms, chance.randrange(30), traits, 0, 0, vector)


def describe(index):
    """All that a match says of each row, in a form that does not depend on the rows' order."""
    matches = index.match(TERMS, np.array([2, 3, 5], np.float32))
    rows = matches.rows
    names = list(zip(rows["source"].tolist(), rows["start"].tolist(), strict=True))
    return index.speakers, {
        name: (
            [names[at + rows[way][at]] for way in ("before", "after")],
            (rows["turn"][at], rows["embedded"][at]),
            (matches.cosines[at], matches.aside_cosines[at]),
            sorted(matches.found["term"][matches.found["row"] == at]),
        )
        for at, name in enumerate(names)
    }


@pytest.mark.parametrize("seed", range(5))
def test_an_index_that_lost_sources_matches_as_one_that_never_had_them(seed):
    chance, threads = random.Random(seed), [uuid.uuid4() for _ in range(3)]
    index, sources = Index(), []
    for _ in range(40):
        for _ in range(chance.randrange(4)):
            sources.append(list(make_entries(chance, threads)))
            index.add(sources[-1])
        chance.shuffle(sources)
        going = [sources.pop() for _ in range(min(len(sources), chance.choice([0, 1, 1, 3])))]
        index.remove([uuid.uuid4(), *(entry.id for entries in going for entry in entries)])
        fresh = Index()
        fresh.add([entry for entries in sources for entry in entries])
        assert describe(index) == describe(fresh)


def find_index(store):
    with tenant_scope(store.tenant.id):
        return INDEXES.get_current(find_subject("ada"), "english").index


def test_an_edit_a_deletion_and_an_expiry_change_the_cached_index_in_place(store):
    tea, van, key = map(store.save, ["I drink tea.", "The van needs oil.", "The key is under the pot."])
    (parcel,) = store.say("A parcel came.")
    index = find_index(store)
    assert len(index) == 4

    edit_memory(actor=store.actor, memory_id=tea.id, changes={"content": "I drink cocoa."})
    delete_source(actor=store.actor, model=Memory, source_id=van.id)
    with tenant_scope(store.tenant.id):
        Message.objects.filter(id=parcel.id).update(expires_at=timezone.now())
    delete_expired(store.tenant)

    assert find_index(store) is index
    assert len(index) == 2
    assert {hit.source: hit.relevant for hit in store.search("tea van parcel").hits} == {tea: False, key: False}
    assert store.find("cocoa")[0] == tea


@pytest.mark.parametrize("gap", ["an unrecorded purge", "a forgotten removal"])
def test_an_index_that_missed_a_purge_is_loaded_again(store, gap):
    tea, van, _ = map(store.save, ["I drink tea.", "The van needs oil.", "The key is under the pot."])
    index = find_index(store)
    if gap == "an unrecorded purge":
        with tenant_scope(store.tenant.id):
            Memory.objects.filter(id=tea.id).delete()
            advance_revision(find_subject("ada", lock=True), purge=True)
    else:
        delete_source(actor=store.actor, model=Memory, source_id=tea.id)
        with tenant_scope(store.tenant.id):
            Removal.objects.update(created_at=timezone.now() - removals.KEEP - timedelta(seconds=1))
    delete_source(actor=store.actor, model=Memory, source_id=van.id)

    assert find_index(store) is not index
    assert len(find_index(store)) == 1
    with tenant_scope(store.tenant.id):
        assert Removal.objects.count() == 1
