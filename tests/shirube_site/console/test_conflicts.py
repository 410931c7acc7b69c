"""A form that was opened before someone else's change does not undo it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.support.console import Staff

TABS = {
    "policies": ("save_retention", {"episodic_days": "7"}),
    "remembering": ("save_remembering", {"timezone": "Europe/Lisbon"}),
    "scrubbing_policy": ("save_scrubbing", {"deny_terms": "Kingfisher"}),
    "graph_types": ("save_types", {"node_types": "Medicine"}),
    "models": ("save_extraction", {"llm_instructions": "Keep recipes."}),
    "privacy_notice": ("save_notice", {"controller": "Acme"}),
}


@pytest.fixture
def owner(api):
    return Staff(api)


def read_policies(api):
    return api.get("/settings") | api.get("/graph/settings")


def test_no_tab_of_the_policies_saves_over_a_newer_change_until_it_is_told_to(api, owner):
    for tab, (save, fields) in TABS.items():
        seen = owner.seen(tab)
        owner.do("save_scrubbing", seen=owner.seen("scrubbing_policy"), deny_terms=f"Bluebird {tab}")
        before = read_policies(api)
        refused = owner.attempt(save, seen=seen, **fields)
        assert (refused.status_code, read_policies(api)) == (409, before), tab
        owner.do(save, seen=refused.json()["seen"], **fields)
        assert read_policies(api) != before, tab


def test_a_change_through_the_api_is_a_conflict_too(api, owner):
    agent = api.post("/agents", name="helper", instructions="Be brief.")
    seen = owner.seen("agent", agent["id"])
    api.patch("/agents/helper", instructions="Be kind.")
    assert owner.attempt("change_agent", agent["id"], seen=seen, instructions="Be brief.").status_code == 409
    owner.do("change_agent", agent["id"], seen=owner.seen("agent", agent["id"]), tools="true")
    assert api.get("/agents/helper")["instructions"] == "Be kind."


def test_a_requests_corrected_law_is_not_undone(api, owner):
    case = api.post("/privacy-requests", kind="access", user_id="ada", law="gdpr")["id"]
    seen = owner.seen("request", case)
    owner.do("edit_request", case, seen=seen, law="lgpd")
    assert owner.attempt("edit_request", case, seen=seen, law="gdpr").status_code == 409
    assert api.get(f"/privacy-requests/{case}")["law"] == "lgpd"


def test_of_two_saves_at_the_same_moment_one_is_refused(api, owner):
    seen, start = owner.seen("scrubbing_policy"), threading.Barrier(2)

    def save(staff, term):
        start.wait()
        try:
            return staff.attempt("save_scrubbing", seen=seen, deny_terms=term).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(save, [owner, Staff(api)], ["Bluebird", "Kingfisher"])) == [200, 409]
