import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.api import work
from tests.support.console import Staff
from tests.support.model_server import Reply, completion

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def staff(api):
    api.post("/agents", name="helper", instructions="Be brief.", graph=True, memory=True)
    return Staff(api, "operator")


def chat(staff, prompt):
    return staff.attempt("playground_chat", agent="helper", user_id="ada", prompt=prompt)


def exact_text(html):
    return unescape(re.search(r"<pre.*?>(.*?)</pre>", html, re.DOTALL)[1])


def test_with_no_agent_the_page_says_what_to_do(api):
    operator = Staff(api, "operator")
    page = operator.read("playground")
    assert "There is no agent to chat with yet" in page
    assert operator.url("playground_chat") not in page

    api.post("/agents", name="helper", instructions="")
    assert operator.url("playground_chat") in operator.read("playground")


def test_a_chat_is_stored_and_its_facts_appear(api, staff):
    assert "recall-only" in staff.read("playground")
    answer = chat(staff, "I live in Porto. Write to ada@example.org.").json()
    assert "&lt;EMAIL_ADDRESS&gt;" in answer["turns"]
    assert "recall-only" in answer["turns"]
    waiting = staff.do("playground_facts", user_id="ada", job_id=answer["job_id"])
    assert waiting["pending"]
    assert "Porto" not in waiting["html"]
    work()
    done = staff.do("playground_facts", user_id="ada", job_id=answer["job_id"])
    assert not done["pending"]
    assert "LIVES_IN</b> Porto" in done["html"]


def test_a_paused_graph_is_explained_and_not_waited_for(api, staff):
    api.post("/graph/pause")
    facts = staff.do("playground_facts", user_id="ada", job_id=chat(staff, "I use Go.").json()["job_id"])
    assert not facts["pending"]
    assert "The graph is paused" in facts["html"]


def test_the_context_is_exactly_what_the_model_got(api, staff, model_server):
    api.say(f"I live in Porto, and my door says {SCRIPT}")
    model_server.replies.append(completion(f"In Porto. {SCRIPT}"))
    answer = chat(staff, f"Where do I live? {SCRIPT}").json()
    assert model_server.requests[0]["messages"][0]["content"] == f"Be brief.\n\n{exact_text(answer['context'])}"
    assert SCRIPT in exact_text(answer["context"])
    assert answer["turns"].count("&lt;script&gt;") == 2
    assert SCRIPT not in answer["turns"] + answer["context"]


def test_a_provider_failure_is_explained_and_stores_nothing(api, staff, model_server):
    model_server.default = Reply({}, status=401)
    response = chat(staff, "I use Go.")
    assert response.status_code == 502
    assert "Check OPENAI_API_KEY. Nothing was stored." in response.json()["error"]
    assert api.get("/users")["results"] == []


def test_a_viewer_sees_a_context_with_its_scores_but_cannot_chat(api, staff):
    api.remember("Ada is allergic to walnuts.")
    query, viewer = "Is she allergic to anything?", Staff(api, "viewer")
    html = viewer.do("playground_context", user_id="ada", prompt=query)["context"]
    [hit] = api.post("/search", user_id="ada", query=query, explain=True)["results"]
    for part in ("base", "meaning", "keywords"):
        assert re.search(rf"<span>{part}</span><i[^>]*></i><span>(.*?)<", html)[1] == f"{hit['explain'][part]:+.2f}"
    assert exact_text(html) == api.context(query)
    [event] = api.get("/audit", user_id="ada", action="subject_viewed")["results"]
    assert event["actor"] == f"user:{viewer.user.id}"
    assert staff.url("playground_chat") in staff.read("playground")
    assert viewer.url("playground_chat") not in viewer.read("playground")
    assert chat(viewer, "I use Go.").status_code == 403


def test_a_preview_creates_no_subject(api, staff):
    assert "Nobody has this user id" in staff.do("playground_context", user_id="zed", prompt="Hello")["context"]
    assert "Nobody has this user id" in staff.do("playground_facts", user_id="zed")["html"]
    assert api.get("/users")["results"] == []


def test_the_scrubber_shows_what_it_removed(api):
    html = Staff(api, "viewer").do("playground_scrub", text=f"{SCRIPT} Write to ada@example.org.")["html"]
    assert exact_text(html) == f"{SCRIPT} Write to <EMAIL_ADDRESS>."
    assert "<td>ada@example.org</td>" in html
    assert SCRIPT not in html


def test_queries_do_not_grow_with_rows(api, staff):
    def count_queries():
        staff.do("playground_context", user_id="ada", prompt="Which tools do I use?")
        with CaptureQueriesContext(connection) as queries:
            staff.read("playground")
            staff.do("playground_facts", user_id="ada")
            staff.do("playground_context", user_id="ada", prompt="Which tools do I use?")
        return len(queries)

    api.say("I use Go.")
    few = count_queries()
    for tool in ("Rust", "Kafka", "Redis"):
        api.send(f"I use {tool}.", session_id=tool)
        api.say("Hello.", user_id=tool)
    assert count_queries() == few > 0
    assert "Redis" in staff.do("playground_facts", user_id="ada")["html"]
