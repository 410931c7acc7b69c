"""The SDKs that speak the Responses protocol by default, each against the real server."""

import json
import re

import pytest

from tests.live.conftest import connect
from tests.live.examples import DOCS
from tests.support.dialects import Anthropic
from tests.support.model_server import ModelServer, calling, completion
from tests.support.node import need_node, run_node

CONVERSATIONS = [["I live in Porto.", "How is the weather?", "Thank you."], ["Where do I live?"]]
ANSWERS = ["Good to know.", "It is: Windy in Porto", "That was turn 3.", "In Porto."]


def answer_from_what_is_sent(request):
    system, *turns = request["messages"]
    said = turns[-1]["content"]
    if turns[-1]["role"] == "tool":
        return completion(f"It is: {said}")
    if "weather" in said:
        return calling(("weather", {"town": turns[0]["content"].split()[-1].strip(".")}))
    if "Where" in said:
        return completion(f"In {' or '.join(sorted(set(re.findall('Porto|Graz', system['content']))))}.")
    count = sum(turn["role"] == "user" for turn in turns)
    return completion("Good to know." if count == 1 else f"That was turn {count}.")


@pytest.fixture(scope="module")
def env(request):
    need_node()
    server = request.getfixturevalue("server")
    key = server.create_tenant("responses")
    with ModelServer() as model, connect(server, key) as api:
        # It refuses a call that comes back without its signed reasoning.
        model.default, model.dialect = answer_from_what_is_sent, Anthropic()
        server.arrange("provider", "add", "reasoner", "--url", model.url, "--model", "stand-in")
        agent = {"name": "helper", "instructions": "Be brief.", "provider": "reasoner"}
        api.post("/agents", json=agent | dict.fromkeys(["graph", "memory", "tools"], True)).raise_for_status()
        # The second keeps a client that was given no address away from OpenAI's.
        yield {"SHIRUBE_URL": server.url, "OPENAI_BASE_URL": f"{server.url}/nowhere", "SHIRUBE_API_KEY": key}


@pytest.mark.parametrize("program", ["openai_agents.js", "vercel_ai.js"])
def test_a_conversation_with_a_tool_is_stored_once_and_recalled(env, server, program):
    answers = json.loads(run_node(program, env=env | {"TURNS": json.dumps(CONVERSATIONS)}))

    assert list(answers.values()) == [ANSWERS] * 3
    said = iter(ANSWERS)
    expected = [[text for turn in turns for text in (turn, next(said))] for turns in CONVERSATIONS]
    with connect(server, env["SHIRUBE_API_KEY"]) as api:

        def read(path, user_id):
            return api.get(path, params={"user_id": user_id}).json()["results"]

        for user_id in answers:
            sessions = [read(f"/sessions/{session['id']}/messages", user_id) for session in read("/sessions", user_id)]
            assert sorted([turn["content"] for turn in turns] for turns in sessions) == expected, user_id
            assert [set(run["warnings"]) - {"embedding_pending"} for run in read("/runs", user_id)] == [set()] * 5


def test_the_examples_of_the_docs_remember(env):
    examples = re.findall(r"```js\n(.*?)```", (DOCS / "openai.md").read_text(), re.DOTALL)
    assert [run_node("--input-type=module", "-e", code, env=env) for code in examples] == ["In Porto.\n", "In Graz.\n"]
