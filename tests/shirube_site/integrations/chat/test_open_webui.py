"""Requests of the shapes that Open WebUI sends, under the recipes of docs/openai.md."""

import json
import re

import pytest

from tests.live.examples import DOCS
from tests.shirube_site.agents.test_runs import define
from tests.shirube_site.integrations.chat.test_chat import sessions, turns
from tests.support.api import work
from tests.support.database import tables_holding

RECIPE = (DOCS / "openai.md").read_text().partition("## Open WebUI")[2]
ONE_CONNECTION, FOR_TASKS = map(json.loads, re.findall(r'\{"Shirube-\w+": ".*?"\}', RECIPE))
PERSON = "7c1f0e52-3b1d-4c55-9a40-2f6f3f0d8a11"
OWN = ["I live in Porto. I am vegetarian.", "What does this letter say?"]
LETTER = "My name is Quentin. I work at Globex. I am allergic to peanuts."
TASKS = ["title_generation", "tags_generation", "follow_up_generation", "query_generation", "autocomplete_generation"]


def hold_a_chat(api, choose_headers, *, system_context=True):
    def send(*messages, task=""):
        headers = {"X-OpenWebUI-User-Id": PERSON, "X-OpenWebUI-User-Name": "Ada", "X-OpenWebUI-Chat-Id": "c1"}
        headers |= {name: value.replace("{{TASK}}", task) for name, value in choose_headers(task).items()}
        body = {"model": "helper", "messages": turns(*messages), "stream": not task}
        assert api.request("POST", "/chat/completions", body, headers=headers).status_code == 200

    def do_tasks():
        for task in TASKS:
            send(f"### Task:\nI need JSON for {task}. I use Markdown.\n<chat_history>\nUSER: {OWN[0]}", task=task)

    send(OWN[0])
    do_tasks()
    sources = f'Answer from these.\n<context>\n<source id="1" name="letter.pdf">\n{LETTER}\n</source>\n</context>'
    if system_context:
        send({"role": "system", "content": sources}, OWN[0], ">Noted.", OWN[1])
    else:
        send(OWN[0], ">Noted.", f"{sources}\n{OWN[1]}")
    do_tasks()
    work()


@pytest.mark.parametrize(
    "choose_headers", [lambda task: ONE_CONNECTION, lambda task: FOR_TASKS if task else {}], ids=["one", "two"]
)
def test_only_the_persons_own_words_are_stored(api, model_server, choose_headers):
    define(api, graph=True, memory=True)
    hold_a_chat(api, choose_headers)

    assert sessions(api, PERSON) == [[OWN[0], ">Noted.", OWN[1], ">Noted."]]
    memories = [memory["content"] for memory in api.get("/memories", user_id=PERSON)["results"]]
    assert memories and all(memory in OWN[0] for memory in memories)
    assert api.facts(PERSON) == {"@user LIVES_IN Porto", "@user FOLLOWS_DIET vegetarian"}
    assert tables_holding("Globex") == tables_holding("chat_history") == set()


def test_without_the_recipe_the_apps_words_become_facts(api, model_server):
    define(api, graph=True)
    hold_a_chat(api, lambda task: {}, system_context=False)
    assert api.facts(PERSON) >= {"@user WORKS_AT Globex", "@user USES Markdown"}


@pytest.mark.parametrize("path", ["/chat/completions", "/responses"])
def test_its_header_names_the_subject_only_when_nothing_else_does(api, path):
    define(api)
    body = {"model": "helper", "input" if path == "/responses" else "messages": turns("Hello")}
    for fields, headers, expected in [
        ({"user": "a"}, {}, "a"),
        ({"safety_identifier": "b"}, {}, "b"),
        ({}, {"Shirube-User": "c"}, "c"),
        ({"user": None}, {}, PERSON),
    ]:
        reply = api.request("POST", path, body | fields, headers={"X-OpenWebUI-User-Id": PERSON} | headers)
        assert api.get(f"/runs/{reply.json()['shirube']['run_id']}")["user_id"] == expected
