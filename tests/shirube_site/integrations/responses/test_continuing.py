"""Continuing a response by its id or by its items' ids, and the life of what is kept for that."""

import json
from uuid import UUID

import openai
import pytest

from memory.models import Message
from memory.privacy.scrubbing import scrub_text
from memory.providers.named import add_provider, remove_provider
from shirube_site.agents import runs
from shirube_site.agents.records import start_record
from shirube_site.integrations.responses import earlier, keeping
from tests.shirube_site.agents.test_runs import define
from tests.shirube_site.integrations.chat.test_chat import sessions, turns
from tests.shirube_site.integrations.responses.conftest import WEATHER, answer_calls, ask, read_sent
from tests.support.api import do_chores, work
from tests.support.database import as_admin, move_clock_on, tables_holding
from tests.support.dialects import DIALECTS, SIGNATURE, Anthropic, Gemini, OpenRouter
from tests.support.model_server import calling, completion

RUNS = {"shirube_site_run"}


@pytest.fixture(autouse=True)
def counting(api, model_server):
    define(api, sessions=True)
    model_server.default = lambda _: completion(str(len(model_server.requests)))


def use_a_tool(client, model_server, output="Gale", question="Is it windy?", **options):
    model_server.replies.append(calling(("weather", {"town": "Porto"})))
    asked = ask(client, question, tools=[WEATHER], **options)
    return ask(client, answer_calls(asked, output), tools=[WEATHER], **options | {"after": asked})


def refer_to(response):
    return [{"type": "item_reference", "id": item.id} for item in response.output]


def delete_message(api, content):
    with api.scope():
        message = Message.objects.get(content=content)
    api.delete(f"/messages/{message.id}")


@pytest.mark.parametrize("stream", [False, True])
def test_a_chain_is_replayed_scrubbed_and_stored_once(api, client, model_server, stream):
    opening = [{"role": "developer", "content": "Rhyme."}, *turns("Mail ines@example.org")]
    first = ask(client, opening, instructions="Shout.", stream=stream)
    second = use_a_tool(client, model_server, "Ask bo@example.org", after=first, stream=stream)
    last = ask(client, "Thanks", after=second, stream=stream)

    said = ["Mail <EMAIL_ADDRESS>", ">1", "Is it windy?"]
    assert read_sent(model_server) == [*said, ">(weather)", "=Ask <EMAIL_ADDRESS>", ">3", "Thanks"]
    assert model_server.requests[-1]["messages"][0]["content"] == "Be brief.\n\nRhyme."
    assert model_server.requests[2]["messages"][-1]["content"] == "Ask bo@example.org"
    assert sessions(api) == [[*said, ">3", "Thanks", ">4"]]
    assert (last.previous_response_id, last.shirube["warnings"]) == (second.id, [])
    assert tables_holding("example.org") == set()


def test_branches_do_not_see_each_other_and_a_repeat_stores_only_its_answer(api, client, model_server):
    root = ask(client, "a")
    _, again, other = (ask(client, text, after=root) for text in "bbc")
    assert read_sent(model_server) == ["a", ">1", "c"]
    ask(client, "d", after=again)
    assert read_sent(model_server) == ["a", ">1", "b", ">3", "d"]
    ask(client, [{"role": "developer", "content": "Go on."}], after=other)
    assert read_sent(model_server) == ["a", ">1", "c", ">4", "!Go on."]
    assert sessions(api) == [["a", ">1", "b", ">2", ">3", "c", ">4", "d", ">5", ">6"]]


def test_a_history_that_was_sent_is_continued_from_its_messages_and_never_kept(api, client, model_server):
    ask(client, "a")
    known = ask(client, "c", after=ask(client, turns("a", ">1", "b")))
    assert (read_sent(model_server), known.shirube["warnings"]) == (["a", ">1", "b", ">2", "c"], [])

    unknown = ask(client, "y", after=ask(client, turns("I grow quillworts.", ">Oh", "x")))
    assert "quillwort" in json.dumps(model_server.requests[-2])
    assert (read_sent(model_server), unknown.shirube["warnings"]) == (["x", ">4", "y"], ["history_incomplete"])
    assert tables_holding("quillwort") == set()


def test_a_run_whose_id_looks_like_a_card_number_still_finds_its_messages(client, model_server, monkeypatch):
    unlucky = UUID("1cc60398-4699-4648-8cff-c9be1b5869e1")
    assert scrub_text(str(unlucky)).findings

    def start_with_that_id(run, user_id):
        run.id = unlucky
        monkeypatch.setattr(runs, "start_record", start_record)
        start_record(run, user_id)

    monkeypatch.setattr(runs, "start_record", start_with_that_id)
    ask(client, "b", after=ask(client, "a"))
    assert read_sent(model_server) == ["a", ">1", "b"]


def test_items_can_be_referred_to_or_sent_again(api, client, model_server):
    model_server.replies.append(calling(("weather", {}), content="Wait."))
    first = ask(client, "a", tools=[WEATHER])
    outputs = answer_calls(first, "Gale")
    for given, after in [
        ([*turns("a"), *refer_to(first), *outputs], None),
        ([*refer_to(first), *outputs], first),
        ([*first.output, *outputs], first),
    ]:
        ask(client, given, after=after, tools=[WEATHER])
        assert read_sent(model_server) == ["a", ">Wait.(weather)", "=Gale"]
    ask(client, "Never mind", after=first)
    assert read_sent(model_server) == ["a", ">Wait.", "Never mind"]
    assert sessions(api) == [["a", ">Wait.", ">2", ">3", ">4", "Never mind", ">5"]]


def test_only_the_persons_own_stored_responses_are_found(api, client, model_server, make_tenant):
    own, unstored = ask(client, "a"), ask(client, "b", store=False)
    unseen = ask(client, "c", after=own, extra_headers={"Shirube-Store": "false"})
    ask(client, "Hello", user="bo")
    assert (own.store, unstored.store, unseen.store) == (True, False, False)
    assert sessions(api) == [["a", ">1"], ["b", ">2"]]

    for response, user in [(own, "bo"), (own, "stranger"), (unstored, "ada"), (unseen, "ada")]:
        with pytest.raises(openai.NotFoundError) as raised:
            ask(client, "d", after=response, user=user)
        assert (raised.value.code, raised.value.param) == ("previous_response_not_found", "previous_response_id")
        with pytest.raises(openai.NotFoundError, match="no such item"):
            ask(client, [*refer_to(response), *turns("d")], user=user)
    define(outsider := make_tenant())
    for named in (own.id, "resp_1", own.output[0].id):
        request = {"model": "helper", "user": "ada", "input": "d", "previous_response_id": named}
        assert outsider.request("POST", "/responses", request).status_code == 404
    assert len(model_server.requests) == 4


def test_deleting_a_question_takes_its_tools_outputs_and_the_conversation_goes_on(api, client, model_server):
    last = ask(client, "Thanks", after=use_a_tool(client, model_server, after=ask(client, "a")))
    assert tables_holding("Gale") == RUNS

    delete_message(api, "Is it windy?")
    delete_message(api, "4")

    assert tables_holding("Gale") == tables_holding("windy") == set()
    assert ask(client, "b", after=last).shirube["warnings"] == ["history_incomplete"]
    assert read_sent(model_server) == ["a", ">1", ">3", "Thanks", "b"]
    assert sessions(api) == [["a", ">1", ">3", "Thanks", "b", ">5"]]


def test_a_call_can_be_answered_after_its_tool_deleted_what_was_recalled(api, client, model_server):
    api.patch("/agents/helper", memory=True)
    memory = api.remember("Ada sails to Zanzibar.")
    model_server.replies.append(calling(("weather", {"town": "Zanzibar"})))
    first = ask(client, "Forget that Ada sails.", tools=[WEATHER])
    assert tables_holding("Zanzibar") >= RUNS
    api.delete(f"/memories/{memory['id']}")
    assert tables_holding("Zanzibar") == set()
    ask(client, answer_calls(first, "Done"), after=first, tools=[WEATHER])
    assert read_sent(model_server) == ["Forget that Ada sails.", ">(weather)", "=Done"]


def test_a_round_that_stored_no_message_goes_with_its_question(api, client, model_server):
    model_server.default = calling(("weather", {}))
    question = turns("Ask ines@example.org")
    first = ask(client, question, tools=[WEATHER])
    ask(client, [*question, *first.output, *answer_calls(first, "Gale")], tools=[WEATHER])
    assert tables_holding("Gale") == RUNS
    delete_message(api, "Ask <EMAIL_ADDRESS>")
    assert tables_holding("Gale") == set()


@pytest.mark.parametrize("way", ["session", "erasure", "expiry"])
def test_it_ends_with_its_session_its_subject_or_its_time(api, client, model_server, way):
    api.patch("/settings", episodic_days=1)
    last = use_a_tool(client, model_server)
    work()
    assert tables_holding("Gale") == RUNS
    if way == "session":
        api.delete(f"/sessions/{last.shirube['session_id']}", user_id="ada")
    elif way == "erasure":
        api.post("/users/forget", user_id="ada")
    else:
        move_clock_on(days=2)
        as_admin("UPDATE shirube_site_run SET expires_at = expires_at - interval '2 days'")
        do_chores(api)
    assert tables_holding("Gale") == set()
    with pytest.raises(openai.NotFoundError):
        ask(client, "And now?", after=last)


def test_it_is_merged_and_exported_with_its_subject(api, client, model_server):
    last = use_a_tool(client, model_server, user="visitor")
    api.send("Hello")
    api.post("/users/merge", user_id="visitor", into="ada")
    ask(client, "Thanks", after=last)
    assert read_sent(model_server) == ["Is it windy?", ">(weather)", "=Gale", ">2", "Thanks"]
    assert "Gale" in json.dumps(api.post("/users/export", user_id="ada"))
    assert b"Gale" in api.request("POST", "/users/export", {"user_id": "ada", "format": "html"}).content


def test_past_its_limits_a_chain_goes_on_with_a_warning(api, client, model_server, monkeypatch):
    monkeypatch.setattr(keeping, "MAX_KEPT_CHARS", 500)
    monkeypatch.setattr(earlier, "MAX_CHAIN", 3)
    last = ask(client, "a", after=use_a_tool(client, model_server, "Gale " * 200))
    assert read_sent(model_server) == ["Is it windy?", ">(weather)", "=This was not kept.", ">2", "a"]
    assert last.shirube["warnings"] == ["history_incomplete"]
    ask(client, "c", after=ask(client, "b", after=last))
    assert read_sent(model_server) == [">2", "a", ">3", "b", ">4", "c"]


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: type(dialect).__name__)
def test_a_strict_provider_gets_its_reasoning_back_however_the_caller_continues(
    api, client, model_server, settings, dialect
):
    model_server.dialect, settings.SHIRUBE_CHAT_OPTIONS = dialect, dialect.options
    root, question = ask(client, "a"), turns("b")
    model_server.replies.append(calling(("weather", {})))
    first = ask(client, question, after=root, tools=[WEATHER], stream=True)
    outputs, call = answer_calls(first, "Gale"), first.output[-1]

    sent = []
    for given, after in [
        (outputs, first),
        ([*question, *first.output, *outputs], None),
        ([*question, *refer_to(first), *outputs], None),
        ([*question, call, *outputs], root),
    ]:
        last = ask(client, given, after=after, tools=[WEATHER])
        sent.append(model_server.requests[-1]["messages"][-2])
    ask(client, "c", after=last, tools=[WEATHER])

    assert sent == [model_server.requests[-1]["messages"][4]] * 4
    signed = dialect.reasoning | {"tool_calls": sent[0]["tool_calls"]}
    assert sent[0] == {"role": "assistant", "content": None} | signed
    assert (SIGNATURE in json.dumps(sent[0])) == isinstance(dialect, Anthropic | OpenRouter | Gemini)
    assert tables_holding(SIGNATURE[:40]) == set()


@pytest.fixture
def other_provider(model_server):
    add_provider(by="test", name="other", base_url=model_server.url)
    yield "other"
    remove_provider(by="test", name="other")


def test_reasoning_is_kept_scrubbed_and_for_its_own_provider(api, client, model_server, other_provider):
    reply = calling(("weather", {}))
    message = reply.body["choices"][0]["message"]
    message["reasoning_content"], message["tool_calls"][0]["id"] = "Ask ines@example.org", "+1 202 555 0100"
    model_server.replies.append(reply)
    first = ask(client, "a", tools=[WEATHER])
    assert first.output[0].summary[0].text == "Ask ines@example.org"

    def read_reasoning():
        outputs = answer_calls(first, "Gale")
        for given, after in [([*turns("a"), *first.output, *outputs], None), (outputs, first)]:
            ask(client, given, after=after, tools=[WEATHER])
            yield model_server.requests[-1]["messages"][2].get("reasoning_content")

    assert list(read_reasoning()) == ["Ask ines@example.org", "Ask <EMAIL_ADDRESS>"]
    assert tables_holding("ines@") == tables_holding("555 0100") == set()
    api.patch("/agents/helper", provider=other_provider)
    assert list(read_reasoning()) == [None, None]


def test_an_export_hides_what_reasoning_took_from_the_shared_scope(api, client, model_server):
    api.patch("/agents/helper", memory=True)
    api.remember("Marguerite keeps the harbour keys.", user_id="bo", scope="shared")
    for thought in ("Marguerite has them.", "It is all a bit odd."):
        model_server.replies.append(reply := completion("No idea."))
        reply.body["choices"][0]["message"]["reasoning_content"] = thought
        ask(client, f"Who keeps the harbour keys? {len(thought)}")
    assert "Marguerite" in model_server.requests[0]["messages"][0]["content"]
    exported = json.dumps(api.post("/users/export", user_id="ada"))
    assert ("a bit odd" in exported, "Marguerite" in exported) == (True, False)
