"""A run's page says what was recalled and why, as it was then."""

import re
from html import unescape

import pytest
from django.utils.html import strip_tags

from memory.recall.ranking import MEMORY_WEIGHTS, MESSAGE_WEIGHTS
from shirube_site.agents.models import Run
from shirube_site.console.pages.run_wording import REASONS
from shirube_site.context.reasons import LEAST
from tests.shirube_site.agents.test_runs import define, run
from tests.support.console import Staff
from tests.support.database import tables_holding
from tests.support.model_server import Reply, calling


def read_items(html):
    """Each recalled item as one line of text."""
    items = re.findall(r'<li class="rc-item">(.*?)</p>\s*</li>', html, re.DOTALL)
    return [" ".join(unescape(strip_tags(item.replace("<li>", " "))).split()) for item in items]


def find_item(html, start):
    [item] = [item for item in read_items(html) if item.startswith(start)]
    return item


@pytest.fixture
def viewer(api):
    api.patch("/settings", infer_memories=False)
    define(api, graph=True, memory=True, tools=True)
    return Staff(api, "viewer")


def explain(api, viewer, prompt):
    return viewer.read("run", run(api, prompt).json()["id"])


def test_each_kind_of_item_has_its_reasons_and_a_link(api, viewer):
    said = api.send("My name is Ada.", "I live in Porto, by the river.", ("assistant", "Lovely!"), session_id="s")
    api.post("/documents", scope="shared", name="towns.md", content="# Porto\n\nMany people live in Porto.")
    api.remember("Keep your answers short.", pinned=True)
    page = explain(api, viewer, "Do I live in Porto?")

    assert re.findall(r'class="rc-title">(.*?)<', page) == ["Standing profile", "Facts", "Documents", "Turns"]
    assert "Their name Always included: standing profile" in find_item(page, "Their name")
    assert find_item(page, "Keep your").startswith("Keep your answers short. Always included: standing profile")
    fact = find_item(page, "Ada LIVES_IN Porto Score")
    assert "A kind of fact that the message seems to ask about Shares the word “Porto” Confidence" in fact
    assert "Shared" in find_item(page, "Porto")
    turn = find_item(page, "I live in Porto")
    assert re.search(r"Score 0\.\d\d Close in meaning \+\S+ Shares the words “live”, “Porto” .*Said recently", turn)
    weights = list(map(float, re.findall(r"[+-]\d+\.\d", turn)))
    assert weights == sorted(weights, reverse=True)
    assert f'#m{said["message_ids"][1]}">Open the turn' in page
    assert "Shares the word" not in find_item(page, "Lovely!")


def test_every_signal_of_the_ranking_has_words_or_is_left_out_on_purpose():
    grouped = {"meaning", "best_sentence", "nearby_meaning", "keywords", "coverage", "full_coverage"}
    grouped |= {"lead_up_coverage", "topic"}
    assert {*MESSAGE_WEIGHTS, *MEMORY_WEIGHTS} - grouped - LEAST.keys() == {"base", "length"}
    assert LEAST.keys() <= REASONS.keys()


def test_a_text_with_no_vector_is_not_said_to_be_close_in_meaning(api, viewer):
    api.remember("Ada waters quillworts.")
    api.post("/memories", user_id="ada", content="Ada sells quillworts.")
    page = explain(api, viewer, "Quillworts?")
    assert "in meaning" in find_item(page, "Ada waters")
    assert "in meaning" not in find_item(page, "Ada sells")
    assert "Shares the word “Quillworts”" in find_item(page, "Ada sells")
    assert "could be found only by its words" in page


@pytest.mark.parametrize(
    ("prompt", "start", "reason"),
    [
        ("What did we talk about last time?", "The boiler", "From the last conversation"),
        ("What do you know about me?", "Ada drinks", "Part of an overview of this person"),
    ],
)
def test_what_was_not_searched_for_has_its_reason_and_no_score(api, viewer, prompt, start, reason):
    api.send("The boiler is leaking.")
    api.remember("Ada drinks oolong tea.")
    item = find_item(explain(api, viewer, prompt), start)
    assert (reason in item, "Score" in item) == (True, False)


def test_scores_stay_as_they_were_and_what_changed_since_says_so(api, viewer):
    edited, deleted = api.remember("Ada grows quillworts."), api.remember("Ada grows liverworts for a living.")
    api.say("I live in Porto.")
    run_id = run(api, "What does Ada grow, and where do I live?").json()["id"]
    before = viewer.read("run", run_id)
    assert "since" not in " ".join(read_items(before)) and "shirube_site_run" in tables_holding("liverworts")

    api.patch(f"/memories/{edited['id']}", content="Ada grows roses.")
    api.delete(f"/memories/{deleted['id']}")
    api.patch(f"/graph/nodes/{api.graph()['edges'][0]['to']}", name="Oporto")
    api.say("I moved to Graz.")
    after = viewer.read("run", run_id)
    assert re.findall(r"Score </span>([\d.]+)", after) == re.findall(r"Score </span>([\d.]+)", before)
    assert "Edited since" in find_item(after, "Ada grows roses.")
    assert "Shares words with the message" in find_item(after, "A memory that has since been deleted")
    assert re.search("Edited since.*Ended since", next(item for item in read_items(after) if "LIVES_IN Oporto" in item))
    assert tables_holding("liverworts") == set()


def test_a_run_that_lost_its_text_still_logs_the_contributors_that_it_shows(api, viewer):
    api.remember("The kiln is fired on Fridays.", "carla", scope="shared")
    own = api.remember("Ada's kiln is fired with wood.")
    run_id = run(api, "When is the kiln fired?").json()["id"]
    api.delete(f"/memories/{own['id']}")
    page = viewer.read("run", run_id)
    assert "Its text was removed" in page and "Fridays" in page
    assert len(api.get("/audit", action="subject_viewed", user_id="carla")["results"]) == 1

    api.post("/users/forget", user_id="carla")
    assert "Fridays" not in viewer.read("run", run_id)


def test_what_a_tool_recalled_stands_under_its_call(api, viewer, model_server):
    api.remember("Ada drinks oolong tea.")
    api.say("I live in Porto.")
    calls = ("recall_memory", {"query": "oolong"}), ("query_graph", {"type": "LIVES_IN"}), ("recall_memory", {})
    model_server.replies.append(calling(*calls))
    context, searched, looked_up, failed = explain(api, viewer, "Hello").split('class="rc-call"')
    assert "Nothing was recalled for the message" in context
    assert "Shares the word “oolong”" in find_item(searched, "Ada drinks")
    assert ["LIVES_IN Porto Fits the pattern" in item for item in read_items(looked_up)] == [True]
    assert "The call failed." in failed


def test_a_run_of_an_earlier_release_opens_and_says_why_it_has_no_scores(api, viewer):
    api.remember("Ada drinks oolong tea.")
    run_id = run(api, "Which tea?").json()["id"]
    assert read_items(viewer.read("run", run_id))
    with api.scope():
        Run.objects.update(recalled=None, grounds=None)
    page = viewer.read("run", run_id)
    assert (read_items(page), "kept no scores or reasons" in page, "oolong tea" in page) == ([], True, True)


def test_a_failed_run_gives_its_cause_in_words(api, viewer, model_server):
    model_server.default = Reply({}, status=500)
    run(api, "Hello")
    [failed] = api.get("/runs")["results"]
    assert "The provider failed" in viewer.read("runs")
    page = viewer.read("run", failed["id"])
    assert ("status 500. If it happens again" in page, failed["error"]["code"] in page) == (True, False)
