import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.models import Tenant
from tests.shirube_site.console.test_run_page import read_items
from tests.support.api import work
from tests.support.console import Staff
from tests.support.database import snapshot, tables_holding
from tests.support.model_server import Reply, completion

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def staff(api):
    api.post("/agents", name="helper", instructions="Be brief.", graph=True, memory=True)
    return Staff(api, "operator")


def chat(staff, prompt, **fields):
    fields = {"agent": "helper", "user_id": "ada", "create": "true"} | fields
    return staff.attempt("playground_chat", prompt=prompt, **fields)


def list_users(api):
    return sorted(user["user_id"] for user in api.get("/users")["results"])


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
    error = response.json()["error"]
    assert error.startswith("Your message was not stored. The model provider answered with status 401.")
    assert "the instance's administrator can check the provider under Providers" in error
    assert api.get("/users")["results"] == []


def test_a_viewer_sees_a_context_with_its_scores_but_cannot_chat(api, staff):
    api.remember("Ada is allergic to walnuts.")
    query, viewer = "Is she allergic to anything?", Staff(api, "viewer")
    html = viewer.do("playground_context", user_id="ada", prompt=query)["context"]
    [hit] = api.post("/search", user_id="ada", query=query, explain=True)["results"]
    [item] = read_items(html)
    assert f"Score {hit['score']:.2f} Always included: standing profile" in item
    assert f"in meaning {hit['explain']['meaning']:+.1f} Shares the word “allergic”" in item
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


@pytest.mark.parametrize(
    ("switches", "has_model", "headings"),
    [
        ([], False, []),
        (["graph"], False, ["Knowledge graph"]),
        (["memory"], False, ["Known facts about this user", "Past conversations"]),
        (["sessions"], False, ["Latest messages of this session"]),
        (["graph", "memory", "sessions"], True, ["Knowledge graph", "Known facts about this user"]),
    ],
)
def test_a_preview_with_an_agent_is_what_its_run_gets(api, request, switches, has_model, headings):
    api.patch("/settings", infer_memories=False)
    api.send("I live in Porto.", session_id="talk")
    api.remember("The flat where Ada lives has a blue door.")
    api.post("/agents", name="helper", instructions="", **dict.fromkeys(switches, True))
    if has_model:
        request.getfixturevalue("model_server")
    staff, asked = Staff(api, "operator"), {"prompt": "Where do I live?", "session_id": "talk"}

    before = snapshot(api)
    preview = staff.do("playground_context", agent="helper", user_id="ada", **asked)["context"]
    assert [table for table, rows in snapshot(api).items() if rows != before[table]] == ["memory_auditevent"]
    answer = chat(staff, **asked).json()["context"]

    [run] = api.get("/runs")["results"]
    context = api.get(f"/runs/{run['id']}")["context"]
    assert re.findall(r"^(\w.*):$", context, re.MULTILINE) == headings
    assert exact_text(preview) == context if switches else "both switched off" in preview
    assert read_items(preview) == read_items(answer) == read_items(staff.read("run", run["id"]))
    assert any("latest turns of this conversation" in item for item in read_items(preview)) == ("sessions" in switches)


def test_a_user_id_is_trimmed_unless_a_subject_has_it_exactly(api, staff):
    api.send("Hello")
    api.send("Hello", user_id="bo ")
    for typed in (" ada ", "bo "):
        assert "Nobody has" not in staff.do("playground_context", user_id=typed)["context"]
        assert "Nobody has" not in staff.do("playground_facts", user_id=typed)["html"]
        assert "Hi there" in chat(staff, "Hi there", user_id=typed, create="").json()["turns"]
    assert list(chat(staff, "Hi there", user_id="  ").json()["fields"]) == ["user_id"]
    assert list_users(api) == ["ada", "bo "]


def test_a_new_or_erased_user_id_is_asked_about_before_anything_is_stored(api, staff):
    assert "Nobody has the user id “ada”" in chat(staff, "Hi", user_id="ada ", create="").json()["question"]
    assert list_users(api) == api.get("/runs")["results"] == []
    chat(staff, "Hi", user_id="ada ")
    assert list_users(api) == ["ada"]

    api.post("/users/forget", user_id="ada")
    assert "“ada” was erased on" in chat(staff, "Hi", create="").json()["question"]
    assert list_users(api) == []


def test_the_address_gives_the_conversation_back_and_names_nobody(api, staff):
    api.post("/agents", name="other", instructions="", memory=True)
    fields = {"user_id": "ada@example.org", "agent": "other"}
    first = chat(staff, "I keep quillworts.", **fields).json()
    fields["session_id"] = first["session_id"]
    second = chat(staff, "Which quillworts?", **fields).json()
    address = staff.do("playground_seal", **fields)["address"]
    assert re.fullmatch(r"[\w/-]+\?subject=[\w-]{36}&agent=[\w-]{36}&session=[\w-]{36}", address)

    page = staff.client.get(address).content.decode()
    assert " ".join((first["turns"] + second["turns"]).split()) in " ".join(page.split())
    assert "I keep quillworts." in exact_text(second["context"]) and second["context"] in page
    for chosen in ('"user_id" value="ada@example.org"', '"other" selected', f'value="{first["session_id"]}"'):
        assert chosen in page
    fresh = staff.client.get(address.partition("&")[0]).content.decode()
    assert '"user_id" value="ada@example.org"' in fresh and "quillworts" not in fresh

    api.post("/users/forget", user_id="ada@example.org")
    assert "has been erased, or merged" in staff.client.get(address).content.decode()


def test_a_draft_is_not_stored_and_opens_only_for_its_login_while_its_subject_exists(api, staff):
    api.send("Hello")
    sealed = staff.do("playground_seal", user_id="ada", prompt="I keep quillworts.")["sealed"]
    assert staff.do("playground_open", sealed=sealed)["draft"]["prompt"] == "I keep quillworts."
    assert tables_holding("quillworts") == set()
    assert Staff(api).do("playground_open", sealed=sealed) == {"draft": None}
    api.post("/users/forget", user_id="ada")
    assert staff.do("playground_open", sealed=sealed) == {"draft": None}


def test_a_refusal_says_who_can_do_what(api, staff, model_server):
    chat(staff, "Hello")
    Tenant.objects.filter(id=api.tenant.id).update(max_daily_tokens=1)
    assert "midnight UTC. The instance's administrator can raise the quota." in chat(staff, "Hi").json()["error"]
    assert "This agent has been renamed or deleted." in chat(staff, "Hi", agent="gone").json()["error"]
    assert "you can only preview" in chat(staff, "Hi", agent="").json()["fields"]["agent"]


def test_a_legal_hold_is_known_before_a_message_is_sent(api, staff):
    api.send("Hello")
    assert not staff.do("playground_facts", user_id="ada")["held"]
    api.post("/users/hold", user_id="ada")
    assert staff.do("playground_facts", user_id="ada")["held"]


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
