"""`Shirube-Store: false`, on each route that answers a prompt."""

import pytest

from tests.shirube_site.agents.test_runs import define
from tests.support.api import work
from tests.support.database import tables_holding
from tests.support.model_server import calling, completion

PROMPT = "I live in Quillworth. Where do I work?"
BODIES = {
    "/agents/helper/runs": {"prompt": PROMPT},
    "/chat/completions": {"model": "helper", "messages": [{"role": "user", "content": PROMPT}]},
    "/responses": {"model": "helper", "input": PROMPT},
}


def ask(api, path, user_id, headers, **fields):
    user = {"user" if "model" in BODIES[path] else "user_id": user_id}
    return api.request("POST", path, BODIES[path] | user | fields, headers={"Idempotency-Key": "k"} | headers)


@pytest.mark.parametrize("path", BODIES)
def test_it_recalls_and_answers_and_leaves_nothing(api, model_server, path):
    define(api, graph=True, memory=True, tools=True)
    api.say("I work at Siemens.")
    script = [calling(("save_memory", {"content": "Lives in Quillworth."})), completion("Not in Quillworth.")]

    for user_id, stream in [("ada", False), ("ada", True), ("stranger", False)]:
        model_server.replies += script
        reply = ask(api, path, user_id, {"Shirube-Store": "False"}, stream=stream, session_id="new")
        assert (reply.status_code, b"Quillworth." in reply.content) == (200, True)
    work()

    first = model_server.requests[0]
    assert "Siemens" in first["messages"][0]["content"]
    assert [tool["function"]["name"] for tool in first["tools"]] == ["recall_memory", "query_graph"]
    assert tables_holding("Quillworth") == set()
    assert len(api.get("/sessions", user_id="ada")["results"]) == 1
    runs = api.get("/runs")["results"]
    assert [(run["user_id"], run["status"], run["usage"]["total_tokens"]) for run in runs] == [
        (user_id, "completed", 28) for user_id in (None, "ada", "ada")
    ]

    model_server.replies += script
    assert "Idempotent-Replayed" not in ask(api, path, "ada", {"Shirube-Store": "true"}).headers
    assert tables_holding("Quillworth") >= {"memory_message", "memory_memory", "shirube_site_run"}


def test_a_value_that_is_not_understood_is_refused(api, model_server):
    define(api)
    for path in BODIES:
        for value in ("no", "0", "", "false, true"):
            reply = ask(api, path, "ada", {"Shirube-Store": value})
            assert (reply.status_code, "Shirube-Store" in reply.json()["error"]["message"]) == (400, True)
    assert model_server.requests == []
