from tests.graphapp.drafting import detailed, read, tell
from tests.graphapp.helpers import node_named
from tests.support.database import tables_holding


def test_a_name_goes_to_the_one_unnamed_pet_and_leaves_with_its_message(api):
    first = tell(api, "my dog HAS_CONDITION diabetes")
    unnamed = node_named(api, "unnamed dog")
    naming = tell(api, "me HAS_PET Rex (dog)")
    read(api, first)
    assert detailed(api.graph()) == {"me HAS_PET Rex (dog)", "Rex HAS_CONDITION diabetes"}
    assert (node_named(api, "Rex")["id"], node_named(api, "Rex")["aliases"]) == (unnamed["id"], ["Rex"])

    assert tables_holding("Rex")
    api.delete(f"/messages/{naming}")
    assert detailed(api.graph()) == {"me HAS_PET unnamed dog (dog)", "unnamed dog HAS_CONDITION diabetes"}
    assert not tables_holding("Rex")


def test_my_sister_is_the_one_known_sister_and_is_nobody_among_two(api):
    tell(api, "me RELATED_TO Noor (sister); me RELATED_TO Maya (daughter)")
    vegan = tell(api, "my sister FOLLOWS_DIET vegan")
    tell(api, "me RELATED_TO Bia (sister)")
    tell(api, "my sister LIVES_IN Porto")
    read(api, vegan)
    ties = {"me RELATED_TO Noor (sister)", "me RELATED_TO Maya (daughter)", "me RELATED_TO Bia (sister)"}
    assert detailed(api.graph()) == ties | {"Noor FOLLOWS_DIET vegan"}


def test_the_next_dog_is_not_the_one_that_has_gone(api):
    for written in ("me HAS_PET my dog", "me HAS_PET Rex (dog)", "not me HAS_PET my dog", "me HAS_PET my dog"):
        tell(api, written)
    assert api.facts() == {"@user HAS_PET unnamed dog"}
    assert api.facts(history=True) == {"@user HAS_PET unnamed dog", "@user HAS_PET Rex"}


def test_two_speakers_sisters_are_two_people(api):
    for speaker, place in (("Ana", "Porto"), ("Rui", "Graz")):
        tell(api, f"my sister LIVES_IN {place}", name=speaker)
        tell(api, f"my sister LIVES_IN {place}", user_id=speaker, scope="shared")
    assert api.facts() >= {"unnamed sister of Ana LIVES_IN Porto", "unnamed sister of Rui LIVES_IN Graz"}
    homes = [edge for edge in api.get("/graph", scope="shared")["edges"] if edge["type"] == "LIVES_IN"]
    assert len({edge["from"] for edge in homes}) == 2
