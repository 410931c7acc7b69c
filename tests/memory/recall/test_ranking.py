import math
from datetime import UTC, datetime

import pytest

NOTES = [
    "My car is a blue hatchback.",
    "Peanuts give me a rash.",
    "The spare key is under the flowerpot.",
    "Ticket ZX-4471 is about the lift.",
    "Ticket ZX-4417 is about the heating.",
    "I play the cello in a quartet.",
]


def day(year, month, number):
    return datetime(year, month, number, 12, tzinfo=UTC)


@pytest.mark.parametrize("kind", ["memory", "message"])
def test_meaning_alone_or_a_keyword_alone_can_win(store, kind):
    notes = store.say(*NOTES) if kind == "message" else [store.save(note) for note in NOTES]
    store.embed()
    assert store.find("food allergies")[0] == notes[1]
    assert store.find("which musical instrument?")[0] == notes[5]
    assert store.find("4417")[0] == notes[4]


def test_a_portuguese_tenant_finds_paraphrases(make_store):
    store = make_store("pt")
    notes = [store.save(text) for text in ("Meu carro é azul.", "Toco violoncelo.", "Tenho medo de avião.")]
    store.embed()
    assert store.find("receio de voar")[0] == notes[2]
    assert store.find("what colour is the vehicle?")[0] == notes[0]


def test_only_what_matches_is_relevant(store):
    notes = [store.save(note) for note in NOTES]
    store.embed()
    assert [hit.source for hit in store.search("peanut allergy").hits if hit.relevant] == [notes[1]]
    unrelated = store.search("Who won the election?").hits
    assert len(unrelated) == len(NOTES)
    assert not any(hit.relevant for hit in unrelated)


def test_scores_are_explained_and_can_be_cut_off(store):
    notes = [store.save(note) for note in NOTES]
    store.embed()
    (hit,) = store.search("where is the spare key?", min_score=0.5).hits
    assert hit.source == notes[2]
    assert sum(hit.parts.values()) == pytest.approx(math.log(hit.score / (1 - hit.score)), abs=0.01)
    assert store.find("Who won the election?", min_score=0.5) == []


def test_an_answer_is_found_by_the_question_before_it(store):
    store.say("Pickle.", session_id="other")
    store.say("What is your parrot called?", role="assistant", session_id="pets")
    store.find("parrot")
    (answer,) = store.say("Biscotti.", session_id="pets")
    store.say(*NOTES)
    store.embed()
    assert answer in store.find("the name of my parrot", limit=2)


def test_an_aside_is_found_in_a_turn_about_something_else(store):
    errand = "I need a formula that sums a spreadsheet column by month. It should skip the empty cells and the totals."
    (aside,) = store.say(f"{errand} By the way, my beagle turned three.", session_id="a")
    store.say("The cat next door is quite old.", session_id="b")
    store.embed()
    assert store.find("How old is my dog?")[0] == aside


@pytest.mark.parametrize(
    ("query", "role"),
    [
        ("Which wine goes with the fish?", "user"),
        ("Which wine did you suggest for the fish?", "assistant"),
        ("Que wine você sugeriu para o fish?", "assistant"),
    ],
)
def test_the_persons_own_turn_comes_first_unless_they_ask_what_the_assistant_said(store, query, role):
    for speaker in ("user", "assistant"):
        store.say("A dry white wine goes with the fish.", role=speaker, session_id=speaker)
    store.embed()
    assert store.find(query)[0].role == role


def test_the_named_speaker_comes_first_even_in_a_process_that_has_not_seen_them(store):
    turns = {name: store.say("I took up fencing.", name=name)[0] for name in ("Inês", "Ravi")}
    store.embed()
    assert store.find("Which sport does Ines do?")[0] == turns["Inês"]
    assert store.find("What is Ravi's sport?")[0] == turns["Ravi"]


@pytest.mark.parametrize("query", ["What did I do in May 2023?", "dentista em maio de 2023", "on 17 May"])
def test_a_turn_is_found_by_its_date(store, query):
    turns = [
        store.say("I saw the dentist last week", created_at=when)[0]
        for when in (day(2023, 1, 9), day(2023, 5, 24), day(2023, 10, 2))
    ]
    store.embed()
    assert store.find(query)[0] == turns[1]


def test_asking_about_today_does_not_bury_an_old_match(store):
    (old,) = store.say("I only eat vegetarian food.", created_at=day(2022, 3, 1))
    store.say(*NOTES[2:])
    store.embed()
    assert store.find("Which food should I cook today?")[0] == old


def test_a_query_is_plain_words(store):
    go, django = store.save("We write services in Go"), store.save("The site runs on Django")
    store.embed()
    assert {hit.source: "keywords" in hit.parts for hit in store.search("go").hits} == {go: True, django: False}
    for query in ("%", "a & !b:*", "", "word " * 12_000):
        assert set(store.find(query)) == {go, django}


def test_the_end_of_a_long_text_is_found_once(store):
    long = store.save("The committee discussed the budget again. " * 300 + "Finally, the lighthouse will be repainted.")
    short = store.save(NOTES[0])
    store.embed()
    best, other = store.search("painting the lighthouse").hits
    assert (best.source, other.source) == (long, short)
    assert "lighthouse" in long.content[best.start : best.end]
    assert best.start > 10_000


def test_a_history_longer_than_the_shortlist_is_searched_whole(store):
    (needle,) = store.say("The lighthouse will be repainted.")
    store.say(*(f"Invoice {number} was paid." for number in range(400)))
    assert store.find("lighthouse")[0] == needle
    assert len(store.find("invoice", limit=500)) == 401
