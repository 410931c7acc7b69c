"""What is kept of a run, and when it goes."""

from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from memory.compliance.erasure import erase_subject
from memory.models import Memory
from memory.tenancy.subjects import find_subject
from shirube_site.agents.models import Run
from tests.shirube_site.agents.test_runs import define, run, stored
from tests.support.api import do_chores
from tests.support.console import Staff
from tests.support.database import tables_holding
from tests.support.model_server import Reply, calling, completion

RUNS = "shirube_site_run"


def meanwhile(act, reply=None):
    """A reply that first does something else, from the model server's thread."""

    def answer(request):
        try:
            act()
        finally:
            connections.close_all()
        return reply or completion("Noted.")

    return answer


def test_a_run_is_recorded_scrubbed_and_only_its_tenant_reads_it(api, outsider, model_server):
    define(api, memory=True)
    api.remember("Ada drinks oolong tea.")
    model_server.replies += [completion("Oolong, ines@example.org"), Reply({}, status=500)]
    result = run(api, "Which tea does Ada drink? I am ines@example.org", session_id="s").json()
    run(api, "And coffee?")

    record = api.get(f"/runs/{result['id']}")
    assert record["prompt"] == "Which tea does Ada drink? I am <EMAIL_ADDRESS>"
    assert (record["output"], record["usage"]) == ("Oolong, <EMAIL_ADDRESS>", result["usage"])
    assert "oolong tea" in record["context"] and record["context"] == result["context"]
    assert (record["user_id"], record["session_id"], record["status"]) == ("ada", "s", "completed")
    assert record["timings"].keys() == {"context_ms", "model_ms", "total_ms"}
    [failed] = api.get("/runs", status="failed", user_id="ada", agent="helper")["results"]
    assert (failed["error"]["code"], api.get(f"/runs/{failed['id']}")["prompt"]) == ("provider_error", "And coffee?")
    assert api.get("/runs", user_id="bo")["results"] == outsider.get("/runs")["results"] == []
    assert outsider.request("GET", f"/runs/{result['id']}").status_code == 404
    assert len(api.post("/users/export", user_id="ada")["records"]["runs"]) == 2
    assert api.post("/users/forget", user_id="ada")["erased"]["runs"] == 2
    assert tables_holding("oolong") == set()


def test_a_failed_first_run_creates_nobody_and_keeps_no_text(api, model_server):
    define(api)
    model_server.default = Reply({}, status=500)
    run(api, "I collect quillworts.")
    assert [(record["status"], record["user_id"]) for record in api.get("/runs")["results"]] == [("failed", None)]
    assert (api.get("/users")["results"], tables_holding("quillwort")) == ([], set())

    model_server.default = completion("Noted.")
    run(api, "I collect quillworts.")
    assert [user["user_id"] for user in api.get("/users")["results"]] == ["ada"]
    assert tables_holding("quillwort") >= {RUNS, "memory_message"}


def test_an_edited_or_deleted_memory_leaves_the_runs_that_quoted_it(api, model_server):
    define(api, memory=True, tools=True)
    memory = api.remember("Ada grows quillworts.")
    bystander = run(api, "Hello", user_id="bo").json()
    first = run(api, "What does Ada grow?").json()
    assert RUNS in tables_holding("quillwort")
    api.patch(f"/memories/{memory['id']}", content="Ada grows liverworts.")
    assert RUNS not in tables_holding("quillwort")

    model_server.replies.append(calling(("recall_memory", {"query": "What does Ada grow?"})))
    run(api, "Hello")
    assert RUNS in tables_holding("liverwort")
    api.delete(f"/memories/{memory['id']}")
    assert tables_holding("quillwort") == tables_holding("liverwort") == set()
    record = api.get(f"/runs/{first['id']}")
    assert record["text_removed_at"] and record["usage"] == first["usage"]
    assert api.get(f"/runs/{bystander['id']}")["prompt"] == "Hello"


@pytest.mark.parametrize("through", ["context", "query_graph"])
def test_an_erased_contributors_words_leave_other_peoples_runs(api, model_server, through):
    define(api, memory=through == "context", tools=True)
    unrelated = run(api, "Hello").json()
    api.say("Checkout depends on Quillwort.", user_id="bo", scope="shared")
    model_server.replies += [calling(("query_graph", {}))] * (through == "query_graph")
    run(api, "What does checkout depend on?")
    assert RUNS in tables_holding("quillwort")
    api.post("/users/forget", user_id="bo")
    assert tables_holding("quillwort") == set()
    assert api.get(f"/runs/{unrelated['id']}")["prompt"] == "Hello"


def has_text(api, *runs):
    return [bool(api.get(f"/runs/{each['id']}")["prompt"]) for each in runs]


@pytest.mark.parametrize("change", ["edit", "delete"])
def test_changing_one_memory_clears_only_the_runs_that_used_it_or_its_facts(api, model_server, change):
    define(api, tools=True)
    memory = api.remember("I work at Quillworks.")
    api.remember("Ada drinks oolong tea.")

    def use(tool, **arguments):
        model_server.replies.append(calling((tool, arguments)))
        return run(api, "Hello").json()

    runs = [use("recall_memory", query="Quillworks"), use("query_graph", type="WORKS_AT")]
    runs += [use("recall_memory", query="oolong tea"), use("query_graph", type="LIVES_IN")]
    assert RUNS in tables_holding("Quillworks")
    api.request({"edit": "PATCH", "delete": "DELETE"}[change], f"/memories/{memory['id']}", {"content": "Gone."})
    assert has_text(api, *runs) == [False, False, True, True]
    assert RUNS not in tables_holding("Quillworks")


def test_a_run_of_the_first_release_loses_its_text_with_any_deletion_since_it_noted_no_facts(api, model_server):
    define(api)
    old, new = (run(api, "Hello").json() for _ in range(2))
    with api.scope():
        Run.objects.filter(id=old["id"]).update(grounds=None)
    api.delete(f"/memories/{api.remember('Ada grows quillworts.')['id']}")
    assert has_text(api, old, new) == [False, True]


def test_the_name_in_a_runs_profile_goes_with_the_message_that_gave_it(api, model_server):
    define(api, graph=True)
    [message] = api.say("My name is Quillona.")["message_ids"]
    assert "Quillona" in run(api, "Hello").json()["context"]
    api.delete(f"/messages/{message}")
    assert tables_holding("Quillona") == set()


def test_erasing_a_contributor_clears_only_the_runs_that_quoted_them_and_none_under_a_hold(api, model_server):
    define(api, memory=True)
    api.remember("The quillworts are watered on Mondays.", "bo", scope="shared")
    api.remember("Invoices are paid within thirty days.", "cy", scope="shared")
    quoting, held = (run(api, "When are quillworts watered?", user_id=each).json() for each in ("ada", "dee"))
    other = run(api, "When are invoices paid?", user_id="eve").json()
    assert "Mondays" in held["context"] and "thirty" in other["context"]
    api.post("/users/hold", user_id="dee")

    with api.scope():
        touched = erase_subject(api.actor, find_subject("bo", lock=True)).touched
    do_chores(api)
    assert (touched, has_text(api, quoting, held, other)) == ({"runs_cleared": 1, "runs_held": 1}, [False, True, True])

    api.post("/users/hold", user_id="dee", held=False)
    do_chores(api)
    assert (has_text(api, held, other), tables_holding("Mondays")) == ([False, True], set())


@pytest.mark.parametrize("quoted", [True, False])
def test_a_deletion_while_the_model_answers_clears_the_run_only_if_it_quoted_that(api, model_server, quoted):
    define(api, graph=True)
    api.remember("I work at Quillworks.")
    memory = api.remember("I live in Innsbruck.")
    model_server.replies.append(meanwhile(lambda: api.delete(f"/memories/{memory['id']}")))
    answered = run(api, "Where do I live?" if quoted else "Where do I work?").json()
    assert ("Innsbruck" in answered["context"], has_text(api, answered)) == (quoted, [not quoted])
    assert tables_holding("Innsbruck") == set()


def test_what_is_deleted_while_the_model_answers_is_not_recorded(api, model_server):
    define(api, memory=True)
    memory = api.remember("Ada grows quillworts.")
    model_server.replies.append(meanwhile(lambda: api.delete(f"/memories/{memory['id']}")))
    first, again = (run(api, "What does Ada grow?", headers={"Idempotency-Key": "k"}).json() for _ in range(2))
    assert "quillworts" in first["context"]
    assert (again["context"], again["warnings"]) == ("", ["text_removed"])
    assert tables_holding("quillwort") == set()


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("reply", [completion("Quillworts!"), calling(("save_memory", {"content": "Quillworts."}))])
def test_someone_erased_while_the_model_answers_stays_erased(api, model_server, known, reply):
    define(api, tools=True)
    if known:
        api.send("Hello")
    model_server.replies.append(meanwhile(lambda: api.post("/users/forget", user_id="ada"), reply))
    response = run(api, "I grow quillworts.")
    assert (response.status_code, response.json()["error"]["code"]) == (409, "subject_erased")
    assert (api.get("/users")["results"], tables_holding("quillwort")) == ([], set())
    assert run(api, "I am back.").status_code == 200


def test_a_run_follows_a_merge(api, model_server):
    define(api)
    api.send("Hello")
    model_server.replies.append(meanwhile(lambda: api.post("/users/merge", user_id="ada", into="ada-2")))
    assert api.get(f"/runs/{run(api, 'Again').json()['id']}")["user_id"] == "ada-2"
    assert ([user["user_id"] for user in api.get("/users")["results"]], len(stored(api))) == (["ada-2"], 3)


def test_runs_expire_and_lose_the_text_of_what_expired(api, model_server):
    define(api, memory=True)
    unrelated = run(api, "Hello").json()
    api.remember("Ada grows quillworts.")
    quoting = run(api, "What does Ada grow?").json()
    past = timezone.now() - timedelta(days=1)
    assert RUNS in tables_holding("quillwort")
    with api.scope():
        assert Run.objects.first().expires_at - timezone.now() > timedelta(days=89)
        Memory.objects.update(expires_at=past)
        Run.objects.filter(id=quoting["id"]).update(status="running", created_at=past)
    do_chores(api)
    assert tables_holding("quillwort") == set()
    assert api.get(f"/runs/{quoting['id']}")["error"]["code"] == "interrupted"
    assert api.get(f"/runs/{unrelated['id']}")["prompt"] == "Hello"

    api.post("/users/hold", user_id="ada", held=True)
    run(api, "Hello", user_id="bo")
    with api.scope():
        Run.objects.update(expires_at=past)
    assert api.get("/runs")["results"] == []
    do_chores(api)
    with api.scope():
        assert [left.subject.user_id for left in Run.objects.all()] == ["ada", "ada"]


def test_the_console_shows_a_run_as_text_and_audits_the_look(api, model_server):
    script = "<script>alert(1)</script>"
    define(api, tools=True)
    viewer = Staff(api, "viewer")
    assert "No runs yet" in viewer.read("runs")
    model_server.replies += [calling((script, {"query": script})), completion(script)]
    run_id = run(api, script).json()["id"]
    assert viewer.url("run", run_id) in viewer.read("runs", agent="helper", status="completed")
    assert "No run matches" in viewer.read("runs", status="failed")
    page = viewer.read("run", run_id)
    assert (page.count("&lt;script&gt;alert(1)"), script in page) == (4, False)
    assert [row["details"] for row in api.get("/audit", action="subject_viewed")["results"]] == [{"page": "run"}]
