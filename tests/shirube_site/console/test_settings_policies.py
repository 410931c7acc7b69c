import re

import pytest

from memory.privacy.scrubbing import ENTITY_TYPES
from memory.providers.usage import count_call
from shirube_site.console.pages.settings.policies import TYPE_TITLES
from tests.support.api import work
from tests.support.console import Staff

ALLERGY = {"name": "ALLERGIC_TO", "description": "", "contradicts": "", "one_at_a_time": "false", "stable": "true"}


@pytest.fixture
def owner(api):
    return Staff(api)


def ticked(page, name):
    return re.findall(rf'name="{name}" value="([^"]+)" checked', page)


def test_retention_and_the_second_approver_are_saved(api, owner):
    before = api.get("/settings")
    owner.do("save_retention", episodic_days="", long_term_days="400", require_second_approver=["false", "true"])
    changes = {"episodic_days": None, "long_term_days": 400, "require_second_approver": True}
    assert api.get("/settings") == before | changes
    page = owner.read("policies")
    assert 'name="long_term_days" value="400"' in page
    assert ticked(page, "require_second_approver") == ["true"]


def test_a_new_tenant_infers_all_but_sensitive_memories_until_that_is_changed(api, owner):
    before, page = api.get("/settings"), owner.read("remembering")
    assert (ticked(page, "infer_memories"), ticked(page, "skip_categories")) == (["true"], ["sensitive"])
    owner.do("save_remembering", infer_memories="false", skip_categories=["", "health", "plan"])
    assert api.get("/settings") == before | {"infer_memories": False, "skip_categories": ["health", "plan"]}
    assert "skip_categories.0" in owner.attempt("save_remembering", skip_categories="gossip").json()["fields"]
    owner.do("save_remembering", skip_categories="")
    assert api.get("/settings")["skip_categories"] == []


def test_the_profile_and_the_time_zone_are_set_with_what_is_remembered(api, owner):
    assert ticked(owner.read("remembering"), "standing_profile") == ["true"]
    owner.do("save_remembering", standing_profile="false", timezone="america/sao_paulo")
    settings = api.get("/settings")
    assert (settings["standing_profile"], settings["timezone"]) == (False, "America/Sao_Paulo")
    assert "Unknown time zone" in owner.attempt("save_remembering", timezone="Mars/Olympus").json()["error"]


def test_one_bad_period_saves_nothing(api, owner):
    before = api.get("/settings")
    refused = owner.attempt("save_retention", episodic_days="5", audit_days="1")
    assert refused.json()["fields"] == {"audit_days": "Give at least 30."}
    assert api.get("/settings") == before


def test_every_type_has_a_title():
    assert set(TYPE_TITLES) == set(ENTITY_TYPES)


def test_an_unticked_type_is_no_longer_removed(api, owner):
    removed = [name for name in ticked(owner.read("scrubbing_policy"), "removed_types") if name != "IP_ADDRESS"]
    owner.do("save_scrubbing", removed_types=["", *removed], deny_terms="Bluebird\r\n\r\nRed Fox", allow_terms="")
    policy = api.get("/settings")
    assert (policy["disabled_types"], policy["deny_terms"]) == (["IP_ADDRESS"], ["Bluebird", "Red Fox"])
    assert ticked(owner.read("scrubbing_policy"), "removed_types") == removed


def test_with_nothing_ticked_the_required_types_are_still_removed(api, owner):
    owner.do("save_scrubbing", deny_terms="Bluebird")
    assert api.get("/settings")["disabled_types"] == []
    owner.do("save_scrubbing", removed_types="")
    assert "CREDIT_CARD" in api.get("/settings")["disabled_types"]
    assert api.remember("Bluebird is at ada@example.org")["content"] == "<DENIED_TERM> is at <EMAIL_ADDRESS>"


def test_a_term_without_a_letter_is_refused(owner):
    assert "needs a letter" in owner.attempt("save_scrubbing", deny_terms="---").json()["error"]


def test_own_types_are_added_and_removed(api, owner):
    rows = {column: [value, value] for column, value in ALLERGY.items()}
    rows |= {"name": ["ALLERGIC_TO", "TOLERATES"], "contradicts": ["", "ALLERGIC_TO"], "stable": ["true", "false"]}
    owner.do("save_types", node_types="Medicine, Food", **rows)
    saved = api.get("/graph/settings")
    assert saved["node_types"] == ["Medicine", "Food"]
    assert [(own["name"], own["contradicts"], own["stable"]) for own in saved["edge_types"]] == [
        ("ALLERGIC_TO", None, True),
        ("TOLERATES", "ALLERGIC_TO", False),
    ]
    owner.do("save_types", node_types="")
    assert api.get("/graph/settings") == saved | {"node_types": [], "edge_types": []}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"node_types": "3D model"}, "like Medicine"),
        ({"name": "B2B"}, "like ALLERGIC_TO"),
        ({"name": ""}, "Fill this in"),
        ({"name": "USES"}, "built in"),
    ],
)
def test_a_bad_type_is_refused(api, owner, fields, cause):
    assert cause in owner.attempt("save_types", **{"node_types": ""} | ALLERGY | fields).json()["error"]
    assert api.get("/graph/settings")["edge_types"] == []


def test_a_post_without_the_types_does_not_clear_them(api, owner):
    owner.do("save_types", node_types="Medicine", **ALLERGY)
    assert owner.attempt("save_types").status_code == 400
    assert api.get("/graph/settings")["node_types"] == ["Medicine"]


def test_a_change_of_embedding_model_shows_its_progress(api, owner):
    api.remember("Likes tea")
    owner.do("save_embedding", embedding_model="multilingual")
    page = owner.read("models")
    assert ticked(page, "embedding_model") == ["multilingual"]
    assert "0 of 1 passages" in page
    assert "Searches use english" in page
    owner.do("save_embedding", embedding_model="english")
    work()
    assert "Re-embedding" not in owner.read("models")


def test_a_model_that_is_not_there_is_refused(owner, settings, tmp_path):
    settings.SHIRUBE_MODELS_DIR = str(tmp_path)
    assert "called mine" in owner.attempt("save_embedding", embedding_model="local:", folder="mine").json()["error"]
    assert "needs a provider" in owner.attempt("save_embedding", embedding_model="openai").json()["error"]
    assert "Ask the administrator" in owner.attempt("save_extraction", llm_extraction="true").json()["error"]


def test_llm_extraction_is_turned_on_and_keeps_the_types(api, owner, model_server):
    saved = api.patch("/graph/settings", node_types=["Medicine"], edge_types=[{"name": "TAKES"}])
    owner.do("save_extraction", llm_extraction=["false", "true"], llm_model="small", llm_instructions="No\r\npets")
    changed = {"llm_extraction": True, "llm_model": "small", "llm_instructions": "No\npets"}
    assert api.get("/graph/settings") == saved | changed


def test_token_use_is_the_tenants_own(api, outsider, owner):
    count_call(api.tenant.id, "runs", "small", {"prompt_tokens": 1200, "completion_tokens": 34})
    assert "1,234" in owner.read("models")
    assert "No calls" in Staff(outsider).read("models")


def test_placeholders_are_numbered_from_the_scrubbing_tab(api, owner):
    assert 'name="numbered_placeholders"' in owner.read("scrubbing_policy")
    owner.do("save_scrubbing", numbered_placeholders=["false", "true"])
    assert api.remember("Mail ada@example.org")["content"] == "Mail <EMAIL_ADDRESS_1>"
