"""Finding a person by part of their id, or by their name."""

import re

import pytest

from graphapp.query.people import find_people
from memory.content.destinations import lock_or_create_subject
from tests.shirube_site.console.test_viewing import seen
from tests.support.console import Staff
from tests.support.database import tables_holding


@pytest.fixture
def people(api):
    api.send("My name is Inês Sá-Carneiro.", user_id="u-17")
    api.send("My sister Inês lives in Porto.", user_id="José.Quokka@Example.org")
    api.say("My name is Robert.", "Call me Bob.", user_id="100%_(c++)")


def find(api, text):
    with api.scope():
        return [person.subject.user_id for person in find_people(text).people]


def add(api, *user_ids):
    with api.scope():
        for user_id in user_ids:
            lock_or_create_subject(user_id)


def test_any_part_of_an_id_or_the_beginning_of_any_word_of_a_name_finds_a_person(api, outsider, people):
    add(outsider, "quokka", "ines")
    for text in ("quok", "JOSE.Q", " josé ", "a@example"):
        assert find(api, text) == ["José.Quokka@Example.org"], text
    for text in ("ines", "INÊS", "carn", "carneiro in", "sa-car", "-17"):
        assert find(api, text) == ["u-17"], text
    for text in ("%", "(c+", "rob", "bob"):
        assert find(api, text) == ["100%_(c++)"], text
    for text in ("arneiro", "ines quokka", "porto", "user", "", " ", "\\", "[", "\0"):
        assert find(api, text) == [], text
    assert "graphapp_node" in tables_holding("robert")
    assert tables_holding("quok") == set()


def test_whoever_is_erased_or_merged_away_is_not_found(api, people):
    assert all(find(api, text) for text in ("quok", "u-17"))
    api.post("/users/forget", user_id="José.Quokka@Example.org")
    api.post("/users/merge", user_id="u-17", into="member-4")

    assert [find(api, text) for text in ("quok", "u-17", "ines")] == [[], [], ["member-4"]]


def test_the_page_shows_names_and_why_each_row_matched(api, people):
    def rows(**post):
        page = Staff(api, "viewer").read("subjects", post=post or None)
        return [" ".join(re.sub("<.*?>", " ", row).split()) for row in re.findall(r"<tr>\s+<td>.*?</tr>", page, re.S)]

    add(api, "robin")
    [by_name, by_id] = rows(q="rob")
    assert by_name.startswith("100%_(c++) Bob Also called Robert 2 ")
    assert by_id.startswith("robin — User id 0 ")
    assert rows(q="ines")[0].startswith("u-17 Inês Sá-Carneiro Name 1 ")
    assert rows()[-1].startswith("u-17 Inês Sá-Carneiro 1 ")


def test_too_many_matches_are_announced_and_the_closest_comes_first(api):
    add(api, *(f"u1{number}" for number in range(50)))
    viewer = Staff(api, "viewer")
    assert "50 people match" in viewer.read("subjects", post={"q": "U1"})
    add(api, "u1")

    assert "More than 50 people match" in viewer.read("subjects", post={"q": "U1"})
    assert find(api, "U1")[:2] == ["u1", "u10"]


def test_a_name_that_is_shown_is_logged_once_in_a_visit(api, people):
    assert seen(api, "subjects", q="ines")[1] == ["u-17"]
    assert seen(api, "subjects", q="quok")[1] == []
    viewer = Staff(api, "viewer")
    for _ in range(2):
        viewer.read("subjects")
    events = api.get("/audit", action="subject_viewed")["results"]
    assert sum(event["actor"] == f"user:{viewer.user.id}" for event in events) == 2
