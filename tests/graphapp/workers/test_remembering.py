"""What people say, through the real extractor with no LLM, to facts, memories and the context."""

import pytest

from memory.models import Message
from tests.graphapp.drafting import detailed
from tests.graphapp.helpers import edge_to
from tests.support.api import do_chores, work
from tests.support.database import move_clock_on, tables_holding

ALLERGY, DOG = "I'm allergic to peanuts.", "My dog is called Biscuit."


def memories(api, user_id="ada", **query):
    return api.get("/memories", user_id=user_id, **query)["results"]


def contents(api, user_id="ada"):
    return {memory["content"] for memory in memories(api, user_id)}


# What is said, in order; the facts that then hold; and those that have ended.
LIVES = [
    (["My daughter Maya is allergic to peanuts"], ["me RELATED_TO Maya (daughter)", "Maya ALLERGIC_TO peanuts"], []),
    (
        ["meu marido Caio e eu temos um cachorro, o Tobias"],
        ["me RELATED_TO Caio (marido)", "me HAS_PET Tobias (cachorro)"],
        [],
    ),
    (["I just got a new pair of hiking boots, any trail tips?"], ["me HAS hiking boots"], []),
    (["I drive a Skoda Fabia", "Sold the Skoda, I've got a Kia Niro now"], ["me HAS Kia Niro"], ["me HAS Skoda Fabia"]),
    (["I work at Halvern", "I joined Tesco in 2004"], ["me WORKS_AT Halvern"], ["me WORKS_AT Tesco"]),
    (
        ["I live in Leeds", "We moved to Cork in 2019 and came back a year later"],
        ["me LIVES_IN Leeds"],
        ["me LIVES_IN Cork"],
    ),
    (["I live in Leeds", "finished class and now I'm at Walmart buying snacks"], ["me LIVES_IN Leeds"], []),
    (
        ["The auth-gateway is owned by the Identity team. It depends on Redis"],
        ["Identity OWNS auth-gateway", "auth-gateway DEPENDS_ON Redis"],
        [],
    ),
    (
        ["Priya owns billing-api", "Tomas is taking over billing-api from Priya"],
        ["Tomas OWNS billing-api"],
        ["Priya OWNS billing-api"],
    ),
    (
        ["My favourite band is Blur", "My favourite band now is Pulp"],
        ["me PREFERS Pulp (band)"],
        ["me PREFERS Blur (band)"],
    ),
    (["I love horses", "I've gone off horses"], [], ["me PREFERS horses"]),
    (["I have a cat.", "She's called Mochi."], ["me HAS_PET Mochi (cat)"], []),
]


@pytest.mark.parametrize(("said", "current", "ended"), LIVES, ids=[said[-1] for said, *_ in LIVES])
def test_what_is_said_gives_these_facts(api, said, current, ended):
    for turn in said:
        api.say(turn, session_id="chat")
    assert detailed(api.graph()) == set(current)
    assert detailed(api.graph(history=True)) == {*current, *ended}


def test_a_job_from_long_ago_starts_when_it_did(api):
    api.say("I work at Halvern", "I joined Tesco in 2004")
    assert edge_to(api, "Tesco", history=True)["valid_from"].startswith("2004")


def test_only_the_persons_lasting_sentences_become_memories(api):
    sent = api.say(
        f"Good morning! {ALLERGY} What should I cook tonight?",
        ("assistant", "I love cooking, and I have two cats."),
        "Translate this into French: I am a doctor and I have two sons.",
        "Thanks, that helps.",
    )
    [memory] = memories(api)
    assert (memory["content"], memory["category"], memory["type"]) == (ALLERGY, "health", "long_term")
    assert (memory["inferred"], memory["sources"]) == (True, sent["message_ids"][:1])
    again = api.say("im allergic to peanuts")
    assert [each["sources"] for each in memories(api)] == [sent["message_ids"][:1] + again["message_ids"]]


def test_a_turn_is_not_read_as_a_reply_to_the_speakers_own_last_one(api):
    api.say(ALLERGY, "Please always keep your answers short.")
    assert sorted(memory["category"] for memory in memories(api)) == ["health", "instruction"]


def test_an_event_is_episodic_and_dated(api):
    api.say("I ran my first marathon last Saturday!", created_at="2025-03-12T10:00:00Z")
    [memory] = memories(api)
    assert (memory["type"], memory["category"], memory["event_date"]) == ("episodic", "event", "2025-03-08")


def test_a_short_answer_is_kept_with_its_question_and_goes_with_it(api):
    sent = api.say(("assistant", "Happy to help. Do you have any allergies?"), "Just shellfish.")
    assert contents(api) == {"“Do you have any allergies?” Just shellfish."}
    assert api.facts() == {"@user ALLERGIC_TO shellfish"}
    api.delete(f"/messages/{sent['message_ids'][0]}")
    assert contents(api) == set()


def test_what_was_said_outlives_its_messages(api):
    api.say(ALLERGY, DOG)
    move_clock_on(days=91)
    do_chores(api)
    do_chores(api, "maintain")
    with api.scope():
        assert not Message.objects.exists()
    assert "peanuts" in api.context("What am I allergic to?")
    assert "Biscuit" in api.context("What's my dog called?")
    assert api.facts() == {"@user ALLERGIC_TO peanuts", "@user HAS_PET Biscuit"}


def test_deleting_a_message_removes_its_memories_and_facts(api):
    [message_id] = api.say(DOG)["message_ids"]
    assert tables_holding("Biscuit") >= {"memory_memory", "graphapp_node", "graphapp_assertion"}
    api.delete(f"/messages/{message_id}")
    work()
    assert tables_holding("Biscuit") == set()


@pytest.mark.parametrize(
    ("category", "said"),
    [
        ("sensitive", ["I'm a practising Catholic.", "I'm gay and I live in Leeds.", "Sou evangélica."]),
        ("health", [ALLERGY, "I take metformin for my diabetes.", "Tenho asma."]),
    ],
)
def test_a_skipped_category_leaves_neither_a_memory_nor_a_fact(api, category, said):
    for user_id, skipped in (("kept", []), ("skipped", [category])):
        api.patch("/settings", skip_categories=skipped)
        api.say(*said, DOG, user_id=user_id)
    assert contents(api, "kept") == {*said, DOG}
    assert len(api.facts("kept")) > len(said)
    assert (contents(api, "skipped"), api.facts("skipped")) == ({DOG}, {"@user HAS_PET Biscuit"})


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("I'm Mohammed.", {"Mohammed"}),
        ("Hi, I'm Fatima and I live in Leeds.", {"Fatima", "Leeds"}),
        ("I'm Gurpreet.", {"Gurpreet"}),
        ("hey im Shlomo", {"Shlomo"}),
        ("I'm Mormon.", set()),
        ("I'm Christian.", set()),
        ("My name is Christian.", {"Christian"}),
    ],
)
def test_a_faith_is_skipped_and_a_name_is_not(api, said, names):
    api.say(said)
    assert {node["name"] for node in api.graph()["nodes"]} == names


def test_with_inference_off_nothing_new_is_kept_until_it_is_turned_on_and_asked_for(api):
    api.patch("/settings", infer_memories=False)
    api.say(ALLERGY, "My sister lives in Porto.", "I live in Leeds.")
    assert (contents(api), api.facts()) == (set(), {"@user LIVES_IN Leeds"})
    api.patch("/settings", infer_memories=True)
    for _ in range(2):
        api.post("/graph/reextract", scope="all")
        work()
        assert len(memories(api)) == 3
    assert api.facts() >= {"@user ALLERGIC_TO peanuts", "unnamed sister LIVES_IN Porto"}


@pytest.mark.parametrize(
    ("store", "older", "newer"),
    [("remember", "is vegetarian", "is pescatarian"), ("say", "I'm vegetarian.", "I'm pescatarian now.")],
)
def test_a_new_diet_replaces_the_old_one(api, store, older, newer):
    for text in (older, newer):
        getattr(api, store)(text)
    by_content = {memory["content"]: memory for memory in memories(api)}
    assert by_content[older]["replaced_by"] == by_content[newer]["id"]
    assert by_content[newer]["replaces"] == by_content[older]["id"]
    context = api.context("What is my diet?")
    assert "pescatarian" in context
    assert "vegetarian" not in context


def test_what_can_both_be_true_replaces_nothing(api):
    for text in (ALLERGY, "I'm allergic to shellfish.", DOG, "My cat is called Mochi.", "I have a dog called Rex."):
        api.say(text)
    assert [memory["replaced_by"] for memory in memories(api)] == [None] * 5
    assert len(api.facts()) == 5


def test_nobodys_words_in_the_shared_scope_make_no_memory(api):
    api.say(ALLERGY, user_id=None, scope="shared")
    api.say(DOG, scope="shared")
    assert [memory["content"] for memory in api.get("/memories", scope="shared")["results"]] == [DOG]
