import json

import pytest

from graphapp.workers.llm_call import CHARS_PER_CALL, LONGEST_SOURCE_CHARS, TURNS_PER_CALL
from tests.graphapp.workers.llm.answers import (
    answer,
    asked_in,
    data_of,
    evidence_of,
    fact,
    job_of,
    memories_of,
    memory,
    stats_of,
)
from tests.support.api import work
from tests.support.database import tables_holding


def test_waiting_jobs_share_one_strict_call_on_scrubbed_text(api, model):
    api.send("Mail ada@example.org. Halvern pays my wages.", created_at="2024-03-05")
    api.send("Home is Graz.", created_at="2024-03-06")
    model.default = answer(
        fact("WORKS_AT", "Halvern", quote="halvern pays  my wages"), fact("LIVES_IN", "Graz", turn=2)
    )
    work()

    [request] = model.requests
    assert (request["model"], request["response_format"]["json_schema"]["strict"]) == ("small", True)
    assert asked_in(request) == ["Mail <EMAIL_ADDRESS>. Halvern pays my wages.", "Home is Graz."]
    assert data_of(request)["conversations"][0][0]["date"] == "2024-03-05, Tuesday"
    assert api.facts() == {"@user WORKS_AT Halvern", "@user LIVES_IN Graz"}
    quotes = {(item["extractor"], item["quote"]) for item in evidence_of(api)}
    assert quotes == {("llm", "Halvern pays my wages"), ("llm", "Home is Graz.")}


def test_no_call_is_made_for_a_tenant_that_has_not_asked(api, outsider, model):
    outsider.say("I use Rust.")
    assert (model.requests, outsider.facts()) == ([], {"@user USES Rust"})

    api.say("I use Rust.")
    assert list(map(asked_in, model.requests)) == [["I use Rust."]]


def test_the_model_knows_only_this_subjects_graph_and_can_end_a_fact(api, model):
    api.patch("/settings", skip_categories=[])
    model.replies += [answer(fact("WORKS_AT", "Dunmere")), answer(fact("WORKS_AT", "Halvern"))]
    api.say("I work at Dunmere.", user_id="bruno")
    api.say("I work at Halvern.", session_id="one")
    model.default = answer(fact("WORKS_AT", "Halvern", quote="handed in my badge", holds=False))
    api.say("I handed in my badge for good.", session_id="two")

    assert data_of(model.requests[-1])["current_facts"] == [["@user", "WORKS_AT", "Halvern"]]
    assert data_of(model.requests[-1])["known_entities"] == [["Organization", "Halvern"]]
    assert "Dunmere" not in json.dumps(model.requests[-1])
    assert (api.facts(), api.facts("bruno")) == (set(), {"@user WORKS_AT Dunmere"})


def test_the_tenants_own_types_are_offered_and_kept(api, model):
    api.patch("/graph/settings", node_types=["Pet"], edge_types=[{"name": "KEEPS", "description": "looks after a pet"}])
    model.default = answer(fact("KEEPS", "Biscuit", to_type="Pet"), fact("NAMED", "Ada"))
    api.say("Ada here. Biscuit is my cat.")
    assert "KEEPS: looks after a pet" in model.requests[0]["messages"][0]["content"]
    assert "Pet" in json.dumps(model.requests[0]["response_format"])
    assert api.facts() == {"@user KEEPS Biscuit"}
    assert {node["name"] for node in api.graph()["nodes"]} == {"Ada", "Biscuit"}


UNSOUND = {
    "invented": fact("WORKS_AT", "Initrode", quote="I use Django"),
    "part of a word": fact("USES", "Go", quote="I use Django"),
    "part of a symbol": fact("USES", "C", quote="I use Django"),
    "invented person": fact("USES", "Django", who="Mallory", quote="I use Django"),
    "placeholder": fact("WORKS_AT", "<EMAIL_ADDRESS>", quote="I use Django"),
    "bare placeholder": fact("WORKS_AT", "EMAIL_ADDRESS", quote="I use Django"),
    "identifier": fact("WORKS_AT", "ada@example.org", quote="I use Django"),
    "the assistant's words": fact("WORKS_AT", "Dunmere", quote="You work at Dunmere"),
    "no such turn": fact("USES", "C++", turn=2),
    "no such type": fact("ADORES", "C++", to_type="Technology"),
    "no target": fact("WORKS_AT", None, quote="I use Django"),
    "ends everything": fact("USES", None, quote="I use Django", holds=False),
    "wrong shape": fact("USES", ["C++"]),
    "memory with an invented name": memory("The user uses Django at Initrode."),
    "memory about nothing said": memory("The user collects stamps."),
}


@pytest.mark.parametrize("item", UNSOUND.values(), ids=list(UNSOUND))
def test_what_the_text_does_not_bear_out_is_dropped_and_counted(api, model, item):
    model.default = answer(item, fact("USES", "Django"))
    api.say(("assistant", "You work at Dunmere."), "I use Django and C++. Mail ada@example.org")
    assert api.facts() == {"@user USES Django"}
    assert (len(api.graph()["nodes"]), memories_of(api), stats_of(api)["dropped"]) == (2, [], 1)


def test_a_name_may_come_from_an_earlier_turn_or_be_spelled_properly(api, model):
    model.default = answer(
        fact("LIVES_IN", "Porto", quote="yes"), fact("USES", "PostgreSQL"), fact("LIVES_IN", "北京", who="李明")
    )
    api.say(("assistant", "Do you live in Porto?"), "Yes, and I'm on postgres. 李明住在北京")
    assert api.facts() == {"@user LIVES_IN Porto", "@user USES PostgreSQL", "李明 LIVES_IN 北京"}


def test_a_known_name_needs_a_pronoun_to_be_stated_again(api, model):
    model.default = answer(fact("USES", "Rust", quote="every day"))
    api.say("I use Rust every day.", session_id="one")
    api.say("I run every day.", session_id="two")
    assert len(evidence_of(api)) == 1
    api.say("I still write it every day.", session_id="three")
    assert len(evidence_of(api)) == 2


def test_only_a_persons_turns_are_read(api, model):
    api.say(("system", "You work at Dunmere."), ("assistant", "You live in Graz."))
    assert model.requests == []

    api.say("You live in Graz.")
    assert list(map(asked_in, model.requests)) == [["You live in Graz."]]


def test_broken_characters_and_identifiers_in_the_answer_are_cleaned(api, model):
    model.default = answer(fact("USES", "Ru\0st", quote="\ud83d"), memory("Uses Rust\0 \ud83d, says bo@example.org"))
    sent = api.say("I use Rust.")
    assert (job_of(api, sent)["status"], api.facts()) == ("done", {"@user USES Rust"})
    assert [saved["content"] for saved in memories_of(api)] == ["Uses Rust \ufffd, says <EMAIL_ADDRESS>"]
    assert not tables_holding("bo@example.org")


def test_a_large_job_is_read_in_bounded_calls_between_other_tenants(api, outsider, model):
    outsider.patch("/graph/settings", llm_extraction=True)
    texts = [f"Note {number}. " + "Some words. " * (number % 7 * 30) for number in range(60)]
    sent = api.send(*texts)
    outsider.send("Hello")
    work()

    calls = list(map(asked_in, model.requests))
    assert ["Hello"] in calls[:2]
    calls.remove(["Hello"])
    assert [text for call in calls for text in call] == texts
    assert all(len(call) <= TURNS_PER_CALL and len("".join(call)) <= CHARS_PER_CALL for call in calls)
    assert (job_of(api, sent)["status"], stats_of(api)["processed"], stats_of(api)["retried"]) == ("done", 1, 0)


def test_a_text_that_is_too_long_is_read_locally_and_the_job_says_so(api, model):
    sent = api.say("Some words. " * (LONGEST_SOURCE_CHARS // 10) + "I use Rust.", "Hello")
    assert list(map(asked_in, model.requests)) == [["Hello"]]
    assert len(json.dumps(data_of(model.requests[0]))) < 1000
    assert api.facts() == {"@user USES Rust"}
    assert "characters" in job_of(api, sent)["fallback_cause"]


def test_a_short_text_limits_how_much_of_the_answer_is_read(api, model):
    model.default = answer(*[fact("USES", "Go", quote="I use Go")] * 8, fact("USES", "Lua", quote="and Lua"))
    api.say("I use Go and Lua.")
    api.say("I use Go and Lua. " + "Some words. " * 5, user_id="bruno")
    assert (api.facts(), api.facts("bruno")) == ({"@user USES Go"}, {"@user USES Go", "@user USES Lua"})


@pytest.mark.parametrize(
    ("changes", "offered", "kept"),
    [({}, True, True), ({"skip_categories": ["health"]}, True, False), ({"infer_memories": False}, False, False)],
)
def test_the_tenants_settings_decide_whether_a_life_fact_is_asked_for_and_kept(api, model, changes, offered, kept):
    api.patch("/settings", **changes)
    allergy = fact("ALLERGIC_TO", "peanuts", to_type="Thing", quote="Peanuts make me ill.")
    model.default = answer(allergy, fact("LIVES_IN", "Graz", quote="I live in Graz."))
    api.say("I live in Graz. Peanuts make me ill.")
    [request] = model.requests
    for part in (request["messages"][0], request["response_format"]):
        assert ("ALLERGIC_TO" in json.dumps(part), "Animal" in json.dumps(part)) == (offered, offered)
    assert api.facts() == {"@user LIVES_IN Graz", *["@user ALLERGIC_TO peanuts"] * kept}
