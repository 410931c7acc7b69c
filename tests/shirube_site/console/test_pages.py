import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.lib import disk
from memory.models import Job, Session
from memory.tenancy.subjects import find_subject
from tests.support.api import do_chores, work
from tests.support.console import Staff
from tests.support.database import tables_holding
from tests.support.inferring import quote


def subject_id(api, user_id="ada"):
    with api.scope():
        return find_subject(user_id).id


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def kill_jobs(api):
    Job.across_tenants.filter(tenant=api.tenant, stage="extract").update(status="dead", tries=3, error="It broke.")


def test_a_new_tenant_is_shown_how_to_start_and_then_its_figures(api):
    owner = Staff(api)
    assert "Send your first message" in owner.read("dashboard")
    api.say("I use Rust and Go.", ("assistant", "Mail a@example.org or b@example.org"))
    api.remember("Likes")
    api.post("/privacy-requests", kind="access", user_id="ada", received_on="2020-01-01")
    response = owner.client.get(owner.url("dashboard"))
    charts = {chart.title: list(chart.values.values())[-2:] for row in response.context["chart_rows"] for chart in row}
    assert charts == {
        "Subjects": [0, 1],
        "Memories": [0, 2],
        "Current facts": [0, 2],
        "Writes": [0, 3],  # The inferred memory is not one.
        "Identifiers scrubbed": [0, 2],
    }
    assert "Overdue" in response.content.decode()


def test_a_subject_is_found_by_id_and_by_identifier_only_for_privacy_staff(api):
    api.say("Mail ines@example.org", user_id="u 7")
    found = Staff(api, "viewer").client.post(Staff(api).url("subjects"), {"q": "u 7"}, follow=True)
    assert found.request["PATH_INFO"].endswith(f"/subjects/{subject_id(api, 'u 7')}/")
    assert "Only mentioned it" in Staff(api, "compliance").read("subjects", post={"q": "ines@example.org"})
    assert "Nobody matches" in Staff(api, "operator").read("subjects", post={"q": "ines@example.org"})


def test_memories_are_searched_edited_and_deleted(api):
    memory = api.remember("I live in Porto.")
    api.remember("Allergic to walnuts")
    operator = Staff(api, "operator")
    results = operator.read("subject_memories", subject_id(api), post={"q": "nut allergy"})
    assert ("walnuts" in results, "Porto" in results) == (True, False)
    assert "Fill this in" in operator.attempt("edit_memory", memory["id"], content=" ").json()["error"]
    operator.do("edit_memory", memory["id"], content="I live in Graz.\r\nMail a@example.org", type="long_term")
    work()
    assert api.get(f"/memories/{memory['id']}")["content"] == "I live in Graz.\nMail <EMAIL_ADDRESS>"
    assert "1 earlier version" in operator.read("subject_memories", subject_id(api))
    operator.do("delete_memory", memory["id"])
    assert tables_holding("Graz") == set()
    assert api.get("/audit", action="memory_deleted")["results"][0]["actor"] == f"user:{operator.user.pk}"


def test_a_memory_shows_its_labels_its_message_and_its_successor(api, finds):
    finds["I love tea. And you?"] = [quote("I love tea.")]
    api.say("I love tea. And you?")
    (older,) = api.get("/memories", user_id="ada")["results"]
    newer, operator = (
        api.remember("Gave up <tea>", replaces=older["id"], event_date="2020-02-03"),
        Staff(api, "operator"),
    )
    operator.do("edit_memory", newer["id"], content="Gave up <tea>", category="health")
    operator.do("pin_memory", newer["id"], pinned="true")
    for search in ({}, {"post": {"q": "tea"}}):
        page = operator.read("subject_memories", subject_id(api), **search)
        tags = ('"sh-tag">Health', "</span>Pinned", "about 3 Feb 2020", "Replaces: <a", "Replaced by: <a")
        assert all(text in page for text in (*tags, "And you?", "own words", "Gave up &lt;tea&gt;</a>"))


def test_a_transcript_is_in_order_and_opening_it_is_audited(api):
    sent = api.say("First words", ("assistant", "Second words"), "Third words")
    operator, ada = Staff(api, "operator"), subject_id(api)
    with api.scope():
        session = Session.objects.get().id
    assert tables_holding("Second words") == {"memory_message"}
    operator.do("delete_message", sent["message_ids"][1])
    page = operator.read("session", ada, session)
    assert page.index("First words") < page.index("Third words")
    assert "Second words" not in page
    assert page.count("Inferred memories and facts that rest only on") == 3
    assert len(api.get("/audit", action="subject_viewed", user_id="ada")["results"]) == 1
    operator.do("delete_session", ada, session)
    assert "No conversations" in operator.read("subject_sessions", ada)


def test_workers_are_paused_resumed_and_retried(api):
    api.patch("/settings", infer_memories=False)
    api.send("I use Rust.")
    api.send("I use Go.")
    kill_jobs(api)
    operator = Staff(api, "operator")
    assert operator.read("workers").count("It broke.") == 2
    operator.do("pause")
    operator.do("retry_all")
    work()
    assert (api.facts(), "The graph is paused" in operator.read("workers")) == (set(), True)
    operator.do("resume")
    work()
    workers = operator.client.get(operator.url("workers")).context["workers"]
    assert (len(api.facts()), [worker["last_hour"] for worker in workers[:4]]) == (2, [2] * 4)


def test_the_audit_log_is_filtered_charted_and_exported_without_a_user_id_in_a_url(api):
    api.send("Mail a@example.org or b@example.org", user_id="quokka")
    api.send("Call +351 912 345 678", user_id="quokka")
    api.send("Mail c@example.org", user_id="bruno")
    staff = Staff(api, "compliance")
    filters = {"user_id": "quokka", "action": "", "since": "2020-01-01"}
    filtered = staff.client.post(staff.url("audit"), filters, follow=True)
    assert "quokka" not in str(filtered.redirect_chain)
    assert filtered.context["shares"] == [("EMAIL_ADDRESS", 2), ("PHONE_NUMBER", 1)]
    assert "No subject has that user id" in staff.read("audit", post={"user_id": "nobody"})
    assert [row["entities_found"] for row in read_csv(staff.read("audit_csv", type="PHONE_NUMBER"))] == ["PHONE_NUMBER"]
    assert read_csv(staff.read("audit_csv", until="2020-01-01")) == []


@pytest.mark.parametrize("formula", ["=1+1", "+1+1", "-1+1", "@SUM(1)"])
def test_a_formula_stays_text_in_each_csv(api, formula):
    staff = Staff(api, "compliance")
    staff.user.username = formula
    staff.user.save()
    api.send("Mail a@example.org", agent_id=formula)
    staff.do("verify_request", api.post("/privacy-requests", kind="erasure", user_id="ada")["id"])
    [event] = read_csv(staff.read("audit_csv", action="pii_anonymization"))
    [case] = read_csv(staff.read("register_csv"))
    assert event["agent_id"] == case["verified_by"] == f"'{formula}"


def test_erasure_needs_the_typed_word_and_shows_progress_then_a_receipt(api):
    api.say("I work at Halvern.")
    staff = Staff(api, "compliance")
    case = staff.do("erase_subject", subject_id(api))["go"].split("/")[-2]
    for step in ("verify", "approve"):
        staff.do(f"{step}_request", case)
    staff.do("hold_subject", subject_id(api), held="true", reason="Case 12")
    assert "which blocks erasure" in staff.read("request", case)
    assert staff.attempt("run_request", case, confirm="ERASE").status_code == 409
    staff.do("hold_subject", subject_id(api), held="false")
    assert staff.attempt("run_request", case, confirm="yes").status_code == 400
    assert tables_holding("Halvern") >= {"memory_message", "graphapp_node"}
    staff.do("run_request", case, confirm="ERASE")
    assert "Erasing from every store" in staff.read("request", case)
    do_chores(api)
    assert "found 0 rows remaining" in staff.read("request", case)
    assert tables_holding("Halvern") == set()


def test_the_queue_is_by_due_date_and_a_second_approver_is_asked_for(api):
    api.patch("/settings", require_second_approver=True)
    first, second = Staff(api, "compliance"), Staff(api, "owner")
    later, overdue = (
        first.do("open_request", kind="erasure", user_id="ada", identifier="", received_on=day)["go"]
        for day in ("", "2020-01-01")
    )
    queue = first.read("requests")
    assert queue.index(overdue) < queue.index("Overdue") < queue.index(later)
    case = later.split("/")[-2]
    first.do("verify_request", case)
    assert "needs a second person" in first.read("request", case)
    assert first.attempt("approve_request", case).status_code == 409
    second.do("approve_request", case)
    second.do("deny_request", case, reason="Kept for a dispute")
    assert "Kept for a dispute" in first.read("request", case)


def test_no_pages_query_count_grows_with_its_rows(api, monkeypatch):
    monkeypatch.setattr(disk, "TRIAL_SECONDS", 0)

    def add_rows(numbers):
        for n in numbers:
            for user_id in ("ada", f"user {n}"):
                for session_id in ("s", f"s{n}"):
                    api.send(f"I'm Ada. I use Tool{n}. Mail {n}@example.org", user_id=user_id, session_id=session_id)
                memory = api.post("/memories", user_id=user_id, content=f"Note {n}")
                api.patch(f"/memories/{memory['id']}", content=f"Edited note {n}")
                api.post("/memories", user_id=user_id, content=f"Newer note {n}", replaces=memory["id"])
                api.with_scopes("erase").post("/privacy-requests", kind="access", user_id=user_id)
            api.send(f"I live in {('Graz', 'Porto', 'Oslo', 'Lima', 'Rome')[n]}.", "I moved to Paris.")
            api.post("/documents", user_id="ada", name=f"{n}.md", content=f"Document {n}")
        work()
        api.send("Hello")
        kill_jobs(api)

    add_rows([0])
    owner, ada = Staff(api), subject_id(api)
    case = api.post("/privacy-requests", kind="erasure", user_id="ada")["id"]
    owner.do("verify_request", case)
    with api.scope():
        session = next(session.id for session in Session.objects.filter(subject=ada) if session.client_id == "s")
    pages = [
        *([name] for name in ("dashboard", "subjects", "workers", "audit", "audit_csv", "requests", "register_csv")),
        *([name, ada] for name in ("subject", "subject_memories", "subject_audit", "subject_privacy")),
        *([name, ada] for name in ("subject_sessions", "subject_documents")),
        ["session", ada, session],
        ["request", case],
    ]

    def count_queries():
        counts = {}
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                owner.read(*page)
            counts[page[0]] = len(queries)
        return counts

    count_queries()
    few = count_queries()
    assert min(few.values()) > 0
    add_rows(range(1, 5))
    owner.read("subjects")  # It logs the first sight of each name, in one query.
    assert count_queries() == few
    assert "Edited note 4" in owner.read("subject_memories", ada)


def test_staff_looking_at_a_memory_is_not_an_access(api):
    memory, viewer = api.remember("Likes green tea"), Staff(api, "viewer")
    assert "green tea" in viewer.read("playground_context", post={"user_id": "ada", "query": "tea"})
    assert "green tea" in viewer.read("subject_memories", subject_id(api), post={"q": "tea"})
    assert api.get(f"/memories/{memory['id']}")["access_count"] == 0

    api.search("tea")
    assert api.get(f"/memories/{memory['id']}")["access_count"] == 1
