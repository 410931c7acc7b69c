import numpy as np
import pytest

from memory.models import Passage
from memory.recall.embedders import load_embedder
from memory.recall.encoder import Embedder
from memory.tenancy.scope import tenant_scope

STEPS = " ".join(f"In week {week}, water the seedlings early and keep the soil loose." for week in range(30))
LONG = f"Here is how to grow tomatoes on a balcony. {STEPS} Finally, dust the leaves with kaolin."


@pytest.fixture
def encoded(monkeypatch):
    texts, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, given: texts.extend(given) or embed(self, given))
    return texts


def read_vectors(store):
    with tenant_scope(store.tenant.id):
        return list(Passage.objects.values_list("vector", flat=True))


def test_a_long_answer_is_encoded_once_and_is_found_by_its_topic_and_by_a_word_at_its_end(store, encoded):
    (answer,) = store.say(LONG, role="assistant", session_id="a")
    store.embed()
    assert len(encoded) == 1 < len(read_vectors(store))
    store.say("Check the tyre pressure before a long drive.", role="assistant", session_id="b")
    store.embed()

    by_meaning, by_word = store.search("vegetable gardening"), store.search("kaolin")

    assert by_meaning.hits[0].source == by_word.hits[0].source == answer
    assert "kaolin" in by_word.hits[0].text
    assert by_meaning.warnings == []


@pytest.mark.parametrize("role", ["user", "tool", None])
def test_any_other_long_text_is_encoded_to_its_end(store, encoded, role):
    store.say(LONG, role=role) if role else store.save(LONG)
    store.embed()
    assert any("kaolin" in text for text in encoded)


def test_a_sentence_that_is_most_of_its_turn_is_not_encoded_again(store, encoded):
    turn = "The hall at the end of our street was flooded twice last winter. I keep bees."
    store.say(turn)
    store.embed()
    assert sorted(encoded) == ["I keep bees.", turn]


def test_a_vector_is_stored_as_its_nearest_half_floats(store):
    store.say("I keep bees.")
    store.embed()
    (stored,) = read_vectors(store)
    assert np.array_equal(np.float16(stored), np.float16(load_embedder("english").embed(["I keep bees."])[0]))
