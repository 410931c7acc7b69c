import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.tenancy.subjects import find_subject
from tests.graphapp.helpers import edge_to, node_named, state
from tests.support.api import triples
from tests.support.console import Staff

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def staff(api):
    return Staff(api, "operator")


def id_of(api, user_id="ada"):
    with api.scope():
        return find_subject(user_id).id


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def add_tools(api, names):
    """Facts of the form "Atlas USES name", each less certain than the last."""
    nodes = [{"id": name, "type": "Technology", "name": name} for name in names]
    edges = [
        {"from": "atlas", "type": "USES", "to": name, "confidence": 0.9 - place / 1000}
        for place, name in enumerate(names)
    ]
    graph = {"nodes": [{"id": "atlas", "type": "Project", "name": "Atlas"}, *nodes], "edges": edges}
    assert api.request("POST", "/graph/import", graph, query={"user_id": "ada"}).json()["added"] == len(names)


def test_a_graph_is_chosen_by_its_user_id_or_a_part_of_it(api, staff):
    api.say("I use Go.", user_id="ada@example.org")
    url = staff.url("graph", id_of(api, "ada@example.org"))
    assert staff.client.post(staff.url("explorer"), {"q": "ada@example.org"}, follow=True).request["PATH_INFO"] == url
    assert "Nobody matches" in staff.read("explorer", post={"q": "bruno"})
    page = staff.read("explorer", post={"q": "ada"})
    assert ("Matches" in page, "Recently active" in page) == (True, False)
    assert url in page
    assert staff.url("graph", api.tenant.id) in page


def test_the_shared_graph_is_drawn_apart(api, staff):
    api.say("I use Go.")
    state(api, "Team:payments", "OWNS", "Project:checkout", scope="shared")
    assert "The shared graph" in staff.read("graph", api.tenant.id)
    assert triples(staff.do("graph_drawing", api.tenant.id)) == {"payments OWNS checkout"}
    [contributor] = api.get("/audit", action="subject_viewed")["results"]
    assert contributor["subject"] == str(id_of(api))

    staff.read("graph", id_of(api))
    assert len(api.get("/audit", action="subject_viewed")["results"]) == 2


def test_a_visit_is_audited_once_even_if_it_skips_the_page(api, staff):
    api.say("I use Go.")
    other = Staff(api, "viewer")
    staff.read("graph", id_of(api))
    for member in (staff, other):
        member.do("graph_drawing", id_of(api))
        member.do("graph_edge", edge_to(api, "Go")["id"])
    events = api.get("/audit", user_id="ada", action="subject_viewed")["results"]
    assert sorted(event["actor"] for event in events) == sorted(f"user:{member.user.id}" for member in (staff, other))


def test_the_date_shows_what_held_then(api, staff):
    for days, city in ((30, "Porto"), (20, "Graz"), (10, "Porto")):
        api.say(f"I moved to {city}.", created_at=days_ago(days).isoformat())
    for days, cities in ((40, []), (30, ["Porto"]), (25, ["Porto"]), (15, ["Graz"]), (5, ["Porto"])):
        drawing = staff.do("graph_drawing", id_of(api), day=days_ago(days).date())
        assert triples(drawing) == {f"@user LIVES_IN {city}" for city in cities}
        assert drawing["total"] == len(cities)
        assert not any(edge["ended"] for edge in drawing["edges"])
    history = staff.do("graph_drawing", id_of(api), day=days_ago(15).date(), history="true")
    assert {edge["to"] for edge in history["edges"] if edge["ended"]} == {node_named(api, "Porto")["id"]}
    assert history["total"] == 2


@pytest.mark.parametrize(
    ("filters", "left"),
    [
        ({"hidden_node_types": ["Place", "Organization"]}, {"@user USES Go"}),
        ({"hidden_edge_types": ["USES", "WORKS_AT"]}, {"@user LIVES_IN Porto"}),
        ({"least_confidence": 0.94}, {"@user WORKS_AT Quillon"}),
    ],
)
def test_filters_apply_to_the_drawing_and_the_table(api, staff, filters, left):
    api.say("I use Go. I live in Porto.")
    state(api, "Person:@user", "WORKS_AT", "Organization:Quillon")
    drawing = staff.do("graph_drawing", id_of(api), **filters)
    assert (triples(drawing), drawing["matching"], drawing["total"]) == (left, 1, 3)
    table = staff.do("graph_table", id_of(api), **filters)
    assert re.findall(r'data-id="(.*?)"', table["html"]) == [drawing["edges"][0]["id"]]


def test_what_is_not_drawn_can_be_found_expanded_and_listed(api, staff):
    add_tools(api, [*(f"Tool {number}" for number in range(69)), "Guaraná"])
    subject = id_of(api)
    first = staff.do("graph_drawing", subject)
    [atlas] = [node for node in first["nodes"] if node["name"] == "Atlas"]
    assert (len(first["edges"]), first["total"], atlas["undrawn"]) == (40, 70, 30)
    assert "Atlas USES Guaraná" not in triples(first)

    [match] = staff.do("graph_search", subject, q="UARANA")["nodes"]
    assert "Atlas USES Guaraná" in triples(staff.do("graph_drawing", subject, expanded=[match["id"]]))
    assert staff.do("graph_search", subject, q="tool")["more"]
    assert staff.do("graph_search", subject, q="%")["nodes"] == []

    sizes = [len(staff.do("graph_drawing", subject, expanded=[atlas["id"]] * times)["edges"]) for times in (1, 2)]
    assert sizes == [60, 70]
    listed = "".join(staff.do("graph_table", subject, page=page)["html"] for page in (1, 2))
    assert len(set(re.findall(r'data-id="(.*?)"', listed))) == 70


def test_another_subjects_node_cannot_be_drawn_in(api, staff):
    api.say("I use Go.")
    api.say("I use Rust.", user_id="bruno")
    drawing = staff.do("graph_drawing", id_of(api), limit=1, expanded=[node_named(api, "Rust", "bruno")["id"]])
    assert [node["name"] for node in drawing["nodes"] if not node["is_user"]] == ["Go"]

    api.say("I use Rust.")
    own = [node_named(api, name)["id"] for name in ("Go", "Rust")]
    assert len(staff.do("graph_drawing", id_of(api), limit=1)["edges"]) == 1
    assert triples(staff.do("graph_drawing", id_of(api), limit=1, expanded=own)) == {"@user USES Go", "@user USES Rust"}


def test_an_edge_leads_to_its_sentences(api, staff):
    sent = api.say("Hello.", ("assistant", "Hello!"), "Nice weather. I live in Porto.")
    api.remember("I moved to Graz.")
    panel = staff.do("graph_edge", edge_to(api, "Porto", history=True)["id"])["html"]
    assert re.findall(r"<blockquote.*?>(.*?)<", panel) == ["I moved to Graz.", "I live in Porto."]
    assert panel.count("This ended it") == 1
    assert "extractor: local" in panel
    assert staff.url("subject_memories", id_of(api)) in panel
    assert staff.url("turn", sent["message_ids"][2]) in panel


def test_an_operator_corrects_the_graph(api, staff):
    api.say("I use Go, Rust and Kafka. I live in Porto.")
    staff.do("graph_edge_pin", edge_to(api, "Porto")["id"], pinned="true")
    assert edge_to(api, "Porto")["pinned"]
    staff.do("graph_edge_pin", edge_to(api, "Porto")["id"], pinned="false")
    assert not edge_to(api, "Porto")["pinned"]
    staff.do("graph_edge_delete", edge_to(api, "Porto")["id"])
    staff.do("graph_node_rename", node_named(api, "Go")["id"], name="Gopher")
    staff.do("graph_node_merge", node_named(api, "Rust")["id"], into=node_named(api, "Gopher")["id"])
    staff.do("graph_node_delete", node_named(api, "Kafka")["id"])
    assert api.facts() == {"@user USES Gopher"}
    assert "Rust" in node_named(api, "Gopher")["aliases"]


def test_a_refusal_says_why(api, staff):
    api.say("I use Go and Rust.")
    go = node_named(api, "Go")["id"]
    assert "Merge the two" in staff.attempt("graph_node_rename", go, name="Rust").json()["error"]
    assert "identifier" in staff.attempt("graph_node_rename", go, name="ada@example.org").json()["error"]
    for name, value in (("day", "soon"), ("limit", 10**6), ("least_confidence", "nan"), ("expanded", "x")):
        assert name in staff.attempt("graph_drawing", id_of(api), **{name: value}).content.decode()


def test_a_viewer_is_offered_no_edit(api, staff):
    api.say("I use Go.")
    viewer = Staff(api, "viewer")
    for route, row in (("graph_edge", edge_to(api, "Go")), ("graph_node", node_named(api, "Go"))):
        assert "<form" in staff.do(route, row["id"])["html"]
        assert "<form" not in viewer.do(route, row["id"])["html"]
        assert viewer.attempt(f"{route}_delete", row["id"]).status_code == 403


def test_stored_text_is_escaped(api, staff):
    edge = state(api, "Person:@user", "USES", f"Technology:{SCRIPT}", user_id=SCRIPT)
    subject = id_of(api, SCRIPT)
    parts = (("graph_table", subject), ("graph_edge", edge["id"]), ("graph_node", edge["to"]))
    for html in (staff.read("explorer"), staff.read("graph", subject), *(staff.do(*part)["html"] for part in parts)):
        assert "&lt;script&gt;alert" in html
        assert SCRIPT not in html


def test_queries_do_not_grow_with_rows(api, staff):
    api.say("I use Go.")
    add_tools(api, ["Tool"])
    subject, edge, node = id_of(api), edge_to(api, "Go")["id"], node_named(api, "Atlas")["id"]
    routes = [("explorer",), ("graph_edge", edge), ("graph_node", node)]
    routes += [(name, subject) for name in ("graph", "graph_drawing", "graph_table", "graph_search")]

    def count_queries():
        staff.read("graph", subject)
        with CaptureQueriesContext(connection) as queries:
            for route in routes:
                staff.read(*route)
        return len(queries)

    few = count_queries()
    assert few >= len(routes)
    add_tools(api, [f"Tool {number}" for number in range(8)])
    for number in range(3):
        api.send("I use Go.", session_id=f"s{number}")
        api.say("Hello.", user_id=f"u{number}")
    assert count_queries() == few
