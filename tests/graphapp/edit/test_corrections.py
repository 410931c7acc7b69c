import pytest

from graphapp.models import Assertion
from tests.graphapp.drafting import detailed, tell
from tests.graphapp.helpers import edge_to, node_named, replay, state
from tests.memory.compliance.test_export import load
from tests.support.api import do_chores
from tests.support.database import tables_holding


def change(api, name, **fields):
    return api.patch(f"/graph/edges/{edge_to(api, name, history=True)['id']}", **fields)


def place(name):
    return {"type": "Place", "name": name}


@pytest.mark.parametrize(
    "edits",
    [
        [{"pinned": True}, {"pinned": False}],
        [{"pinned": True}, {"valid_to": "2021-01-01"}],
        [{"type": "HAS_PET"}],
        [{"type": "HAS"}, {"type": "HAS_PET"}],
        [{"detail": "cat"}, {"detail": "fox"}, {"detail": "dog"}],
        [{"pinned": True}, {"type": "HAS"}, {"type": "HAS_PET"}, {"pinned": False}],
    ],
)
def test_an_edit_that_is_undone_does_not_keep_a_fact_when_its_source_goes(api, edits):
    message_id = tell(api, "me HAS_PET Rex (dog)", created_at="2020-01-01")
    for edit in edits:
        change(api, "Rex", **edit)
    assert detailed(api.graph(history=True)) == {"me HAS_PET Rex (dog)"}
    api.delete(f"/messages/{message_id}")
    assert api.facts(history=True) == set()
    with api.scope():
        assert not Assertion.objects.exists()


def test_unpinning_leaves_a_fact_as_it_was_or_removes_one_that_rested_on_the_pin(api):
    message_id = tell(api, "me LIVES_IN Quillby")
    before = edge_to(api, "Quillby")
    assert change(api, "Quillby", pinned=True)["mentions"] == 2
    assert change(api, "Quillby", pinned=False).items() >= before.items()

    change(api, "Quillby", pinned=True)
    api.delete(f"/messages/{message_id}")
    assert "graphapp_node" in tables_holding("Quillby")
    assert change(api, "Quillby", pinned=False).items() >= {"pinned": False, "mentions": 0, "evidence": []}.items()
    assert tables_holding("Quillby") == set()


def test_a_stated_or_corrected_fact_outlasts_its_pin(api):
    state(api, "Person:@user", "USES", "Technology:Go", pinned=True)
    message_id = tell(api, "me LIVES_IN Gratz")
    change(api, "Gratz", pinned=True)
    assert change(api, "Gratz", to=place("Graz"))["pinned"]
    for name in ("Go", "Graz"):
        change(api, name, pinned=False)
    api.delete(f"/messages/{message_id}")
    assert api.facts() == {"@user USES Go", "@user LIVES_IN Graz"}


def test_pins_that_were_stored_unmarked_are_told_from_corrections(api):
    written = ("me USES Go", "me USES Rust", "me HAS_PET Rex (dog)", "me VISITED Graz", "me VISITED Gratz")
    message_ids = [tell(api, fact) for fact in written]
    for name in ("Go", "Rust"):
        change(api, name, pinned=True)
    change(api, "Rex", detail="cat")
    change(api, "Gratz", to=place("Graz"))
    with api.scope():  # As the first release stored them, with Go unpinned.
        Assertion.objects.update(restates=None)
        Assertion.objects.filter(to_name="Go").update(pinned=False)
    change(api, "Rust", pinned=False)
    for message_id in message_ids[:-1]:
        api.delete(f"/messages/{message_id}")
    assert detailed(api.graph()) == {"me HAS_PET Rex (cat)", "me VISITED Graz"}


@pytest.mark.parametrize(
    "messages", [["I live in Leeds. I moved to Gratz."], ["I live in Leeds.", "I moved to Gratz last month."]]
)
def test_a_correction_still_ends_what_the_wrong_fact_had_ended(api, messages):
    for message in messages:
        api.say(message)
    change(api, "Gratz", to=place("Graz"))
    replay(api)
    assert api.facts() == {"@user LIVES_IN Graz"}
    assert api.facts(history=True) == {"@user LIVES_IN Graz", "@user LIVES_IN Leeds"}


def test_a_corrected_fact_that_had_ended_keeps_its_dates(api):
    tell(api, "me WORKS_AT Halvren", created_at="2020-01-01")
    tell(api, "not me WORKS_AT Halvren", created_at="2022-01-01")
    right = change(api, "Halvren", to={"type": "Organization", "name": "Halvern"})
    assert (right["valid_from"][:4], right["valid_to"][:4]) == ("2020", "2022")


def own_name(api, user_id="ada"):
    return next(node["name"] for node in api.graph(user_id)["nodes"] if node["is_user"])


def test_the_subjects_own_node_keeps_the_name_that_staff_gave_it(api, outsider, tmp_path):
    api.say("I'm Ada. I use Go.")
    api.say("My name is Addie.")
    api.patch(f"/graph/nodes/{node_named(api, 'Addie')['id']}", name="Ada Byron")
    api.say("My name is Augusta.")
    replay(api)
    do_chores(api, "maintain")
    assert "Augusta" in node_named(api, "Ada Byron")["aliases"]

    api.request("POST", "/graph/import", api.get("/graph/export", user_id="ada"), query={"user_id": "copy"})
    load(outsider, api.post("/users/export", user_id="ada"), tmp_path)
    for tenant, user_id in ((api, "copy"), (outsider, "ada")):
        tenant.say("My name is Augusta King.", user_id=user_id)
        assert own_name(tenant, user_id) == "Ada Byron"
    assert api.patch(f"/graph/nodes/{node_named(api, 'Ada Byron')['id']}", name="Ada King")["name"] == "Ada King"


def test_a_merge_into_the_subjects_own_node_leaves_their_name_to_them(api):
    api.say("I'm Ada.")
    twin = state(api, "Person:Lovelace", "USES", "Technology:Go")["from"]
    api.post(f"/graph/nodes/{twin}/merge", into=node_named(api, "Ada")["id"])
    assert own_name(api) == "Ada"
    api.say("My name is Augusta.")
    assert own_name(api) == "Augusta"
