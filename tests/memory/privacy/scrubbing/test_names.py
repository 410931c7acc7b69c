"""With a real spaCy model, which `make test` installs where no other test sees it."""

import sys
from pathlib import Path

import pytest

from memory.privacy.scrubbing import ScrubPolicy, missing_name_model, names, scrub_json, scrub_text
from tests.support.database import tables_holding
from tests.support.needs import skip_outside_ci

pytestmark = pytest.mark.xdist_group("name_model")
BOTH = ScrubPolicy(enabled_types=frozenset({"PERSON", "LOCATION"}))


@pytest.fixture(scope="module", autouse=True)
def name_model():
    installed = next((Path(sys.prefix) / "name-model").rglob("en_core_web_sm-*.dist-info"), None)
    if installed is None:
        skip_outside_ci("No spaCy model: run `make test` with micromamba.")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(installed.parent)
        assert missing_name_model() is None
        yield
    names.load_name_models.cache_clear()


@pytest.mark.parametrize(
    ("enabled", "expected"),
    [
        ((), "Sarah Miller lives in Chicago, at <EMAIL_ADDRESS>."),
        (("PERSON",), "<PERSON> lives in Chicago, at <EMAIL_ADDRESS>."),
        (("PERSON", "LOCATION"), "<PERSON> lives in <LOCATION>, at <EMAIL_ADDRESS>."),
    ],
)
def test_names_and_places_go_only_when_turned_on(enabled, expected):
    policy = ScrubPolicy(enabled_types=frozenset(enabled))

    assert scrub_text("Sarah Miller lives in Chicago, at sarah@example.org.", policy) == expected


def test_names_go_from_json_and_an_allowed_one_stays():
    policy = ScrubPolicy(enabled_types=BOTH.enabled_types, allow_terms=("Chicago",))
    value = {"note": "Sarah Miller flew from Chicago to Boston."}

    assert scrub_json(value, BOTH) == {"note": "<PERSON> flew from <LOCATION> to <LOCATION>."}
    assert scrub_json(value, policy) == {"note": "<PERSON> flew from Chicago to <LOCATION>."}


def test_a_name_is_stored_nowhere_and_keeps_its_number(api):
    api.say("I had lunch with Robert Hutchinson.")
    assert tables_holding("Hutchinson")
    api.patch("/settings", enabled_types=["PERSON"], numbered_placeholders=True)

    api.say("I had lunch with Sarah Kowalski and John Fitzgerald.")
    saved = api.remember("John Fitzgerald is my dentist.")

    assert saved["content"] == "<PERSON_2> is my dentist."
    assert "I had lunch with <PERSON_1> and <PERSON_2>." in api.search("lunch")
    assert not tables_holding("Kowalski") and not tables_holding("Fitzgerald")
