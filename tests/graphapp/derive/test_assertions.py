from django.utils import timezone

from memory.models import Message
from tests.graphapp.helpers import edge_to, node_named
from tests.support.api import do_chores, work
from tests.support.database import tables_holding


def evidence(api, name, **query):
    return api.get(f"/graph/edges/{edge_to(api, name, **query)['id']}")["evidence"]


def delete(api, sent, index=0):
    api.delete(f"/messages/{sent['message_ids'][index]}")


def test_a_node_and_an_edge_lead_to_their_time_extractor_and_sentence_until_it_expires(api):
    sent = api.say("Hello there. I work at Halvern. Nice day!", created_at="2025-02-03T04:05:06Z")
    [found] = evidence(api, "Halvern")
    expected = {"said_at": "2025-02-03T04:05:06Z", "extractor": "local", "holds": True}
    assert found.items() >= (expected | {"source": {"kind": "message", "id": sent["message_ids"][0]}}).items()
    assert found["quote"].rstrip(".") == "I work at Halvern"
    assert api.get(f"/graph/nodes/{node_named(api, 'Halvern')['id']}")["evidence"] == [found]

    with api.scope():
        Message.objects.update(expires_at=timezone.now())
    for _ in ("before the sweep", "after it"):
        assert evidence(api, "Halvern") == [found | {"quote": None, "source": None}]
        do_chores(api)


def test_an_ended_fact_cites_what_ended_it(api):
    api.say("I live in Porto.", created_at="2020-01-01")
    api.say("I moved to Graz.")
    assert [found["to"] for found in evidence(api, "Porto", history=True)] == ["Graz", "Porto"]


def test_deleting_the_only_source_leaves_no_edge_node_or_context(api):
    sent = api.say("I work at Halvern.")
    assert api.facts() == {"@user WORKS_AT Halvern"}
    assert "Halvern" in api.context("Where do I work?")
    delete(api, sent)
    assert api.graph()["nodes"] == []
    assert api.context("Where do I work? Halvern?") == ""
    assert tables_holding("Halvern") == set()


def test_a_fact_said_twice_survives_one_deletion(api):
    first = api.say("I work at halvern.")
    api.say("I work at Halvern.")
    before = edge_to(api, "Halvern")
    delete(api, first)
    after = edge_to(api, "Halvern")
    assert (after["id"], after["mentions"], len(evidence(api, "Halvern"))) == (before["id"], 1, 1)
    assert after["confidence"] < before["confidence"]
    assert node_named(api, "Halvern")["aliases"] == ["Halvern"]


def test_deleting_a_move_makes_the_old_home_current_again(api):
    api.say("I live in Porto.")
    moved = api.say("I moved to Graz.")
    assert api.facts() == {"@user LIVES_IN Graz"}
    delete(api, moved)
    assert api.facts(history=True) == api.facts() == {"@user LIVES_IN Porto"}


def test_deleting_a_turn_that_a_later_one_leaned_on(api):
    sent = api.say("I spoke with Kwame today.", "He owns Beacon. I use Rust.")
    assert api.facts() == {"Kwame OWNS Beacon", "@user USES Rust"}
    delete(api, sent)
    work()
    assert api.facts() == {"@user USES Rust"}
    assert tables_holding("Kwame") == set()


def test_a_message_that_is_deleted_before_it_is_read_makes_no_fact(api):
    sent = api.send("I work at Halvern.")
    assert tables_holding("Halvern") == {"memory_message"}
    delete(api, sent)
    work()
    assert tables_holding("Halvern") == set()

    api.say("I work at Halvern.")
    assert api.facts() == {"@user WORKS_AT Halvern"}


def test_what_the_system_or_the_assistant_says_is_no_fact(api):
    api.say(
        ("system", "You work at Dunmere."), ("assistant", "You work at Dunmere. I use Java."), "Where are the logs?"
    )
    assert api.graph()["nodes"] == []

    api.say("You work at Dunmere. I use Java.")
    assert api.facts() == {"@user USES Java"}


def test_the_assistant_repeating_a_fact_does_not_strengthen_it(api):
    api.say("I work at Halvern.", session_id="s")
    before = api.graph()
    api.say(*[("assistant", "You work at Halvern."), "ok"] * 10, session_id="s")
    assert api.graph() == before

    api.say("I work at Halvern.", session_id="s")
    assert (before["edges"][0]["mentions"], edge_to(api, "Halvern")["mentions"]) == (1, 2)


def test_a_quoted_fact_is_the_quoted_persons(api):
    api.say('Bruno wrote: "I work at Dunmere"')
    assert api.facts() == {"Bruno WORKS_AT Dunmere"}


def test_each_named_speaker_has_their_own_facts(api):
    said = {"Noor": "I live in Oslo.", "Gus": "I live in Lima.", "ada": "I live in Graz."}
    api.post(
        "/messages",
        user_id="ada",
        messages=[{"role": "user", "name": name, "content": text} for name, text in said.items()],
    )
    work()
    assert api.facts() == {"Noor LIVES_IN Oslo", "Gus LIVES_IN Lima", "@user LIVES_IN Graz"}
