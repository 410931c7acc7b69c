from memory.lib.categories import Category
from tests.graphapp.drafting import detailed, tell
from tests.graphapp.helpers import state
from tests.support.api import work

LIFE = "me ALLERGIC_TO peanuts; me PREFERS Blur (band); my sister LIVES_IN Porto; me WORKS_AT Halvern"


def test_a_skipped_category_is_not_extracted_but_can_be_stated(api):
    api.patch("/settings", skip_categories=["health", "people", "sensitive"])
    tell(api, LIFE)
    tell(api, "me HAS_ATTRIBUTE Catholic", categories=frozenset([Category.SENSITIVE]))
    tell(api, "me HAS_ATTRIBUTE tall")
    state(api, "Person:@user", "ALLERGIC_TO", "Thing:eggs")
    kept = {"me PREFERS Blur (band)", "me WORKS_AT Halvern", "me HAS_ATTRIBUTE tall", "me ALLERGIC_TO eggs"}
    assert detailed(api.graph()) == kept


def test_with_inference_off_only_the_core_types_are_extracted(api):
    tell(api, LIFE, user_id="before")
    assert len(api.facts("before")) == 5

    api.patch("/settings", infer_memories=False)
    api.patch("/graph/settings", edge_types=[{"name": "ALLERGIC_TO"}])
    tell(api, LIFE)
    assert detailed(api.graph()) == {"me PREFERS Blur", "me WORKS_AT Halvern"}


def test_a_tenant_keeps_its_own_definition_of_a_built_in_name(api):
    own = [{"name": "FOLLOWS_DIET"}, {"name": "HAS", "one_at_a_time": True}]
    saved = api.patch("/graph/settings", node_types=["Thing"], edge_types=own)
    for type, name in [("FOLLOWS_DIET", "vegan"), ("FOLLOWS_DIET", "omnivore"), ("HAS", "Skoda"), ("HAS", "Kia")]:
        state(api, "Person:@user", type, f"Thing:{name}")
    assert api.patch("/graph/settings", node_types=saved["node_types"], edge_types=saved["edge_types"]) == saved
    assert api.facts() == {"@user FOLLOWS_DIET vegan", "@user FOLLOWS_DIET omnivore", "@user HAS Kia"}

    api.patch("/graph/settings", node_types=[], edge_types=[])
    work()
    assert api.facts() == {"@user FOLLOWS_DIET omnivore", "@user HAS Skoda", "@user HAS Kia"}
