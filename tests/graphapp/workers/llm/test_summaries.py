import json
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from graphapp.extraction.llm.summary import CHARS_PER_SUMMARY_CALL
from graphapp.workers.summaries import END_TURNS
from memory.models import Message, Session, Tenant
from tests.graphapp.workers.llm.answers import answer, asked_in, fact, memories_of, memory, stats_of
from tests.support.api import do_chores, work
from tests.support.database import tables_holding
from tests.support.model_server import Reply, completion

CHAT = ("Help me plan a trip to Porto.", ("assistant", "Take the night train."))
SUMMARY = "The user planned an outing to Porto."


def is_for_summary(request):
    return "facts" not in request["response_format"]["json_schema"]["schema"]["properties"]


def calls(model):
    return list(filter(is_for_summary, model.requests))


def summary(*sentences):
    items = [{"text": each, "category": "plan"} if isinstance(each, str) else each for each in sentences]
    return completion(json.dumps({"memories": items}))


@pytest.fixture(autouse=True)
def summarise(model):
    model.default = lambda request: summary(SUMMARY) if is_for_summary(request) else answer()


def end(api, **fields):
    api.post("/sessions/trip/end", user_id="ada", **fields)


def chat_and_end(api, *turns, **fields):
    sent = api.send(*turns or CHAT, session_id="trip", **fields)
    end(api, **fields)
    work()
    return sent["message_ids"]


def let_idle(api):
    with api.scope():
        Session.objects.update(last_active_at=timezone.now() - timedelta(hours=25))
    do_chores(api)
    work()


def test_ending_a_session_queues_one_searchable_summary_that_flush_waits_for(api, model):
    sent = api.say(*CHAT, session_id="trip", created_at="2024-03-05")
    end(api)
    for stage in ("extract", "embed"):
        assert api.request("POST", "/graph/flush", {"timeout": 0}).json()["remaining"][stage] == 1
        work(stage)
    [saved] = memories_of(api)
    assert (saved["content"], saved["sources"], saved["metadata"]) == (SUMMARY, sent["message_ids"], {"summary": True})
    assert (saved["type"], saved["category"], saved["event_date"]) == ("episodic", "event", "2024-03-05")
    assert api.search("holiday", kinds=["memory"]) == [SUMMARY]
    assert api.get("/usage")["totals"]["calls"] == 2


def test_asking_about_last_time_gives_the_summary_of_that_session_and_of_no_older_one(api, model):
    api.say(*CHAT, session_id="trip", created_at="2024-03-05")
    end(api)
    work()
    assert api.context("what did we talk about last time?", profile=False).endswith(f":\n- [2024-03-05] {SUMMARY}")
    api.say("The boiler is leaking.", created_at="2024-03-06")
    context = api.context("what did we talk about last time?")
    assert ("boiler" in context, SUMMARY in context) == (True, False)


def test_a_summary_is_never_doubled_or_brought_back(api, model):
    api.send(*CHAT, session_id="trip")
    end(api)
    end(api)
    work()
    [saved] = memories_of(api)
    api.delete(f"/memories/{saved['id']}")
    end(api)
    api.post("/graph/reextract", scope="all")
    let_idle(api)
    assert (len(calls(model)), memories_of(api)) == (1, [])


def test_a_session_is_summarised_when_it_idles_and_then_only_its_new_part(api, model):
    api.say(*CHAT, session_id="trip")
    do_chores(api)
    work()
    assert calls(model) == []
    let_idle(api)
    api.say("Make the trip to Porto longer.", session_id="trip")
    let_idle(api)
    assert list(map(asked_in, calls(model))) == [[CHAT[0], CHAT[1][1]], ["Make the trip to Porto longer."]]


def test_turning_the_llm_on_does_not_summarise_old_sessions(api, model):
    api.patch("/graph/settings", llm_extraction=False)
    api.say(*CHAT, session_id="trip")
    api.patch("/graph/settings", llm_extraction=True)
    api.post("/graph/reextract", scope="all")
    work()
    let_idle(api)
    assert calls(model) == []
    end(api)
    work()
    assert len(calls(model)) == 1


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        ("/graph/settings", {"llm_extraction": False}),
        ("/settings", {"infer_memories": False}),
        ("/settings", {"skip_categories": ["event"]}),
    ],
)
def test_a_tenant_that_does_not_want_summaries_gets_none_and_no_error(api, model, path, changes):
    api.say(*CHAT, session_id="trip")
    end(api)
    api.patch(path, **changes)
    let_idle(api)
    assert (calls(model), memories_of(api)) == ([], [])
    assert [stats_of(api)[name] for name in ("queued", "failed", "fallbacks")] == [0, 0, 0]


def test_a_long_session_is_read_from_both_ends_and_other_roles_are_left_out(api, model):
    turns = [("assistant", f"Stop {number}. " + "Some words. " * 40) for number in range(2 * END_TURNS)]
    chat_and_end(api, ("system", "Be secretive."), CHAT[0], *turns, ("tool", "Secretive result."))
    [asked] = map(asked_in, calls(model))
    assert (len(asked), asked[0], asked[-1][:8]) == (2 * END_TURNS, CHAT[0], f"Stop {2 * END_TURNS - 1}.")
    assert len("".join(asked)) < CHARS_PER_SUMMARY_CALL * 1.01
    end(api)
    work()
    assert len(calls(model)) == 1


def test_a_sentence_that_is_invented_or_in_a_skipped_category_is_left_out(api, model):
    api.patch("/graph/settings", llm_instructions="Mention trains.")
    api.say(*CHAT, "I go as a pilgrim.", session_id="trip")
    pilgrim = {"text": "The user is a pilgrim.", "category": "plan", "sensitive": True}
    model.replies.append(summary(SUMMARY, pilgrim, "The trip ends in Lisbon.", "The train was advised."))
    end(api)
    work()
    assert [saved["content"] for saved in memories_of(api)] == [f"{SUMMARY} The train was advised."]
    assert "Mention trains." in calls(model)[0]["messages"][0]["content"]


@pytest.mark.parametrize("scope", ["user", "shared"])
@pytest.mark.parametrize("removal", ["message", "session", "person"])
def test_a_summary_outlives_expiry_but_not_deletion(api, scope, removal):
    asked, replied = chat_and_end(api, scope=scope)
    with api.scope():
        Message.objects.filter(id=asked).update(expires_at=timezone.now())
    do_chores(api)
    assert (tables_holding(CHAT[0]), tables_holding("outing")) == (set(), {"memory_memory"})
    if removal == "person":
        api.post("/users/forget", user_id="ada")
    elif removal == "session":
        api.delete("/sessions/trip", user_id="ada", scope=scope)
    else:
        api.delete(f"/messages/{replied}")
    assert not tables_holding("outing")


def test_a_summary_is_written_again_without_a_message_that_went_during_the_call(api, model):
    sent = api.say(*CHAT, session_id="trip")

    def delete_then_quote(request):
        api.delete(f"/messages/{sent['message_ids'][1]}")
        connection.close()
        return summary("The night train was advised.")

    model.replies.append(delete_then_quote)
    end(api)
    work()
    assert ([saved["content"] for saved in memories_of(api)], tables_holding("night train")) == ([SUMMARY], set())


def test_a_summary_is_retried_waits_for_no_quota_and_can_be_asked_for_again(api, model):
    api.say(*CHAT, session_id="trip")
    Tenant.objects.filter(id=api.tenant.id).update(max_daily_tokens=1)
    end(api)
    work()
    assert (calls(model), stats_of(api)["fallbacks"], stats_of(api)["queued"]) == ([], 1, 0)

    Tenant.objects.filter(id=api.tenant.id).update(max_daily_tokens=None)
    model.replies += [Reply({}, 500), completion("Sorry.")]
    end(api)
    work()
    assert (len(calls(model)), [saved["content"] for saved in memories_of(api)]) == (3, [SUMMARY])


def test_a_summary_stays_true_when_a_fact_in_it_ends(api, model):
    home = "The user lives in Porto."
    model.replies.append(answer(fact("LIVES_IN", "Porto"), memory(home)))
    chat_and_end(api, "I live in Porto.")
    model.replies.append(answer(fact("LIVES_IN", "Graz"), memory("The user moved to Graz.")))
    api.say("I moved to Graz.")
    replaced = {saved["content"]: bool(saved["replaced_by"]) for saved in memories_of(api)}
    assert (replaced[home], replaced[SUMMARY]) == (True, False)
