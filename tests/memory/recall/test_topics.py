import numpy as np

from memory.recall.embedders import load_embedder
from memory.recall.topics import embed_topic


def test_texts_are_not_alike_for_being_short_and_vague():
    query = "qual é o meu prato"
    plain, vague, on_topic = load_embedder("multilingual").embed([query, "Esse é o meu jeito.", "Adoro lasanha."])
    topic = embed_topic("multilingual", query)
    assert plain @ vague > plain @ on_topic
    assert topic @ on_topic > topic @ vague


def test_a_query_about_nothing_finds_nothing_relevant(make_store):
    store = make_store("pt")
    for note in ("Sou canhoto.", "Já fui lá.", "Moro sozinho.", "Acordo cedo."):
        store.save(note)
    store.embed()
    hits = store.search("é isso mesmo").hits
    assert len(hits) == 4
    assert not any(hit.relevant for hit in hits)
    assert [hit.source.content for hit in store.search("sou canhoto?").hits if hit.relevant] == ["Sou canhoto."]


def test_the_english_model_is_left_as_it_is():
    plain = load_embedder("english").embed(["what is my dish"])[0]
    assert np.array_equal(embed_topic("english", "what is my dish"), plain)
