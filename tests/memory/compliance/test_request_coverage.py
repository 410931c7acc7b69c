"""Whom a request covers: merges, shared addresses, corrections, and who or what arrives later."""

import pytest

from memory.compliance.fulfilment import start_request
from memory.models import PrivacyRequest
from tests.memory.compliance.steps import approved, audit, code, open_request, read, step, steps, users
from tests.support.api import do_chores, work
from tests.support.database import tables_holding
from tests.support.markers import build_checkpoint

HOME = "home@example.org"


def matches(request):
    return {match["user_id"]: match["match"] for match in request["matches"]}


def merge_in_a_chain(api):
    api.send("I sail to Quillharbour.", user_id="visitor")
    api.post("/users/merge", user_id="visitor", into="guest")
    api.post("/users/merge", user_id="guest", into="ada")


def share_an_address(api):
    api.send("I sail to Quillharbour.", user_id=HOME)
    api.send("I row to Marrowgate.", user_id="ines")
    api.post("/users/identifiers", user_id="ines", identifiers=[HOME])


@pytest.mark.parametrize("route", ["forget", "export", "preview"])
def test_an_id_that_was_merged_away_is_refused_with_the_reason(api, route):
    merge_in_a_chain(api)
    assert code(api.request("POST", f"/users/{route}", {"user_id": "visitor"})) == "subject_merged"
    assert (users(api), api.get("/privacy-requests")["results"]) == ({"ada"}, [])


def test_staff_can_follow_a_merge(api):
    merge_in_a_chain(api)
    request = open_request(api, user_id="visitor")
    assert (request["user_ids"], matches(request)) == ([], {"ada": "merged"})
    assert code(step(api, request, "preview")) == "subject_merged"
    assert "merged" in step(api, request, "verify").json()["error"]["message"]
    assert tables_holding("Quillharbour")
    step(api, request, "verify", user_id="ada")
    assert steps(api, request, "approve", "run")["merges_left"] == 0
    assert tables_holding("Quillharbour") == set()


def test_a_reused_id_is_erased_and_the_receipt_says_that_its_merge_remains(api):
    merge_in_a_chain(api)
    api.send("I row to Marrowgate.", user_id="visitor")
    for route in ("preview", "export"):
        assert api.post(f"/users/{route}", user_id="visitor")["merges_left"] == 1
    receipt = api.post("/users/forget", user_id="visitor")
    assert (receipt["erased"]["messages"], receipt["merges_left"], receipt["matches_left_out"]) == (1, 1, 1)
    assert users(api) == {"ada"}


def test_a_request_covers_each_subject_that_staff_confirm(api):
    share_an_address(api)
    request = open_request(api, identifier=HOME)
    assert matches(request) == {HOME: "registered", "ines": "registered"}
    assert step(api, request, "verify", user_ids=[HOME, "ines"]).json()["user_ids"] == [HOME, "ines"]
    assert steps(api, request, "preview")["counts"]["messages"] == 2
    exported = str(steps(api, request, "export"))
    assert "Quillharbour" in exported and "Marrowgate" in exported
    assert code(api.request("POST", "/users/merge", {"user_id": "ines", "into": "bruno"})) == "open_privacy_request"

    api.post("/users/hold", user_id="ines")
    assert steps(api, request, "approve")["legal_hold_since"]
    assert (code(step(api, request, "run")), users(api)) == ("legal_hold", {HOME, "ines"})
    api.post("/users/hold", user_id="ines", held=False)

    done = steps(api, request, "run")
    assert (done["subjects"], done["matches_left_out"], done["erased"]["messages"], users(api)) == (2, 0, 2, set())
    assert len({event["subject"] for event in audit(api, "user_forgotten")}) == 2


def test_the_receipt_counts_a_match_that_was_left_out(api):
    share_an_address(api)
    receipt = api.post("/users/forget", user_id=HOME)
    assert (receipt["subjects"], receipt["matches_left_out"], users(api)) == (1, 1, {"ines"})


def test_forget_does_not_run_a_request_that_covers_someone_else_too(api):
    share_an_address(api)
    request = open_request(api, user_id=HOME)
    step(api, request, "verify", user_ids=[HOME, "ines"])
    assert api.post("/users/forget", user_id=HOME)["id"] != request["id"]
    assert users(api) == {"ines"}


def test_an_address_that_is_registered_later_must_be_decided_on(api):
    api.send("Hello", user_id=HOME)
    unverified, request = open_request(api, identifier=HOME), approved(api, identifier=HOME)
    api.post("/users/identifiers", user_id="ines", identifiers=[HOME])
    assert step(api, unverified, "verify").status_code == 400
    assert code(step(api, request, "run", accept_changes=True)) == "new_match"
    step(api, request, "verify", user_id=HOME)
    assert (steps(api, request, "approve", "run")["matches_left_out"], users(api)) == (1, {"ines"})


def test_similar_ids_are_suggested_and_nobody_found_can_be_corrected(api):
    for user_id in ("Ada Byron ", "adabyron2"):
        api.send("Hello", user_id=user_id)
    request = approved(api, user_id="ada byron")
    assert (request["subject_found"], matches(request)) == (False, {"Ada Byron ": "similar"})
    assert code(step(api, request, "verify")) == "wrong_state"
    assert step(api, request, "verify", user_id="Ada Byron ").status_code == 400

    step(api, request, "verify", user_id="adabyron2", note="A slip")
    corrected = step(api, request, "verify", user_id="Ada Byron ", note="Her login").json()

    assert (corrected["status"], corrected["user_ids"]) == ("verified", ["Ada Byron "])
    first, second = (each["changes"]["subjects"] for each in corrected["steps"] if each["step"] == "corrected")
    assert first["old"] == [] and first["new"] == second["old"] != second["new"]
    steps(api, request, "approve", "run")
    assert users(api) == {"adabyron2"}


ARRIVALS = {
    "message": lambda api, _: api.send("More"),
    "memory": lambda api, _: api.post("/memories", user_id="ada", content="Likes coffee"),
    "edit": lambda api, memory: api.patch(f"/memories/{memory['id']}", content="Likes coffee"),
    "checkpoint": lambda api, _: api.post("/checkpoints", user_id="ada", thread_id="t", **build_checkpoint("a", "b")),
    "merge": lambda api, _: api.post("/users/merge", user_id="older", into="ada"),
    "one for one": lambda api, memory: (
        api.delete(f"/memories/{memory['id']}"),
        api.post("/memories", user_id="ada", content="Likes coffee"),
    ),
}


@pytest.mark.parametrize("arrive", ARRIVALS.values(), ids=ARRIVALS)
def test_what_arrives_after_verification_is_not_erased_unpreviewed(api, arrive):
    api.post("/memories", user_id="older", content="Likes rowing")
    memory = api.post("/memories", user_id="ada", content="Likes tea")
    request = approved(api, user_id="ada")
    arrive(api, memory)
    refusal = step(api, request, "run").json()["error"]
    assert refusal["code"] == "new_data" and ": 1)" in refusal["message"]
    assert steps(api, request, "preview", "run").items() >= {"status": "completed", "unreviewed": 0}.items()


def test_what_workers_derive_does_not_make_a_request_stale(api):
    api.send("I work at Halvern.")
    request = approved(api, user_id="ada")
    work()
    erased = steps(api, request, "run")["erased"]
    assert (erased["edges"], erased["memories"]) == (1, 1)


def test_a_subject_who_first_writes_after_verification_is_covered_once_previewed(api):
    erasure, access = approved(api, user_id="ada"), approved(api, kind="access", user_id="ada")
    api.send("Hello")
    assert (code(step(api, erasure, "run")), code(step(api, access, "run"))) == ("new_data", "not_exported")
    assert steps(api, erasure, "preview")["counts"]["messages"] == 1
    assert (steps(api, erasure, "run")["subject_found"], users(api)) == (True, set())


def test_data_that_arrives_before_housekeeping_fails_the_request_and_can_be_accepted(api):
    api.send("Hello")
    request = approved(api, user_id="ada")
    start_request(actor=api.actor, request_id=request["id"])
    api.send("More")
    do_chores(api)
    assert (read(api, request)["status"], users(api)) == ("failed", {"ada"})
    start_request(actor=api.actor, request_id=request["id"], accept_changes=True)
    api.send("And more")
    do_chores(api)
    assert (read(api, request)["unreviewed"], users(api)) == (2, set())


def test_an_access_request_needs_an_export_of_what_arrived_and_of_whoever_was_added(api):
    share_an_address(api)
    request = approved(api, kind="access", user_id=HOME)
    steps(api, request, "export")
    api.send("More", user_id=HOME)
    steps(api, request, "preview")
    assert code(step(api, request, "run")) == "new_data"
    step(api, request, "verify", user_ids=[HOME, "ines"])
    steps(api, request, "approve")
    assert code(step(api, request, "run", accept_changes=True)) == "not_exported"
    assert steps(api, request, "export", "run")["groups"]["conversations"] >= 3


def test_a_request_that_a_release_verified_is_stale_from_that_step(api):
    api.send("Hello")
    stale = approved(api, user_id="ada")
    api.send("More")
    fresh = approved(api, user_id="ada")
    with api.scope():
        PrivacyRequest.objects.update(reviewed=None)
    assert code(step(api, stale, "run")) == "new_data"
    assert steps(api, fresh, "run")["status"] == "completed"
