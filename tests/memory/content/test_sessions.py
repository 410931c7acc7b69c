from datetime import timedelta
from urllib.parse import quote

import pytest
from django.db.models import F

from memory.models import Session
from tests.support.database import tables_holding


def messages(api, session_id="s", **query):
    page = api.get(f"/sessions/{quote(session_id, safe='')}/messages", **{"user_id": "ada"} | query)
    return [message["content"] for message in page["results"]]


@pytest.mark.parametrize("session_id", ["s", "chat/2025 #7?", "ação"])
def test_a_session_id_is_the_clients_own_and_unique_per_subject(api, session_id):
    api.send("One", ("assistant", "Two"), session_id=session_id)
    api.send("Three", session_id=session_id)
    api.send("Theirs", session_id=session_id, user_id="bruno")
    api.send("Common", session_id=session_id, scope="shared")
    assert messages(api, session_id) == ["One", "Two", "Three"]
    assert messages(api, session_id, scope="shared") == ["Common"]
    assert [(row["id"], row["active"]) for row in api.get("/sessions", user_id="ada")["results"]] == [
        (session_id, True)
    ]
    assert [len(api.get("/sessions", user_id=who, scope="shared")["results"]) for who in ("ada", "bruno", "x")] == [
        1,
        0,
        0,
    ]


def test_short_term_memory_is_the_last_twenty_messages(api):
    turns = [f"Turn {number}" for number in range(25)]
    api.send(*turns, session_id="s")
    assert messages(api, short_term=True) == turns[5:]
    first = api.get("/sessions/s/messages", user_id="ada", limit=13)
    assert [row["content"] for row in first["results"] + api.get(first["next"])["results"]] == turns


def end(api):
    assert api.post("/sessions/s/end", user_id="ada")["active"] is False


def idle(api):
    with api.scope():
        Session.objects.update(last_active_at=F("last_active_at") - timedelta(hours=24))


@pytest.mark.parametrize("stop", [end, idle])
def test_short_term_memory_ends_with_the_session_but_its_messages_stay(api, stop):
    api.say("Before", session_id="s")
    assert messages(api, short_term=True) == ["Before"]
    stop(api)
    assert messages(api, short_term=True) == []
    api.say("After", session_id="s")
    assert (messages(api, short_term=True), messages(api)) == (["After"], ["Before", "After"])


def test_deleting_a_session_takes_its_messages_and_facts_and_no_others(api):
    api.say("I work at Halvern.", session_id="s")
    api.say("I use Rust.", session_id="t")
    assert "Halvern" in api.context("Halvern")
    api.delete("/sessions/s/", user_id="ada")
    assert tables_holding("Halvern") == set()
    assert (api.facts(), api.search("anything")) == ({"@user USES Rust"}, ["I use Rust."])
    assert api.get("/audit", action="session_deleted")["results"][0]["details"]["messages"] == 1
    assert api.request("DELETE", "/sessions/t", query={"user_id": "bruno"}).status_code == 404
