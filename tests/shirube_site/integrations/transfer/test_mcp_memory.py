import pytest

from graphapp.extraction.vocabulary import Vocabulary
from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.free_graph import NO_SELF
from shirube_site.integrations.transfer.free_types import Match, match_kind, match_relation
from tests.graphapp.helpers import edge_to, node_named
from tests.shirube_site.integrations.transfer.files import as_lines, counts
from tests.support.api import work
from tests.support.database import tables_holding

VOCABULARY = Vocabulary.with_own(["MedicalDevice"], [{"name": "TAKES"}])


def entity(name, kind, *observations):
    return {"type": "entity", "name": name, "entityType": kind, "observations": observations}


def relation(source, words, target):
    return {"type": "relation", "from": source, "to": target, "relationType": words}


def memories(api):
    return {memory["content"] for memory in api.get("/memories", user_id="ada")["results"]}


FILE = as_lines(
    entity("default_user", "person", "Allergic to peanuts", "default_user reads mail at ada@example.org"),
    entity("Noor_Haddad", "Person", "Lives in Lisbon", "Prefers long answers"),
    entity("Halvern", "company"),
    entity("Caldo verde", "recipe"),
    entity("Dune", "book"),
    relation("default_user", "works_at", "Halvern"),
    relation("default_user", "worked_at", "Tesco"),
    relation("default_user", "livesIn", "Porto"),
    relation("Noor_Haddad", "mentors", "default_user"),
    relation("Noor_Haddad", "is sister of", "default_user"),
    relation("default_user", "cooks", "Caldo verde"),
    relation("default_user", "invented", "Caldo verde"),
    relation("default_user", "knows", "bob_reed@example.org"),
)


def test_observations_become_memories_and_relations_facts_until_the_person_is_erased(api, load):
    first, second = load(api, FILE, "ada"), load(api, FILE, "ada")
    work()

    assert first.problems == []
    assert counts(second) == {"memories repeated": 10, "graph statements repeated": 6}
    assert memories(api) == {
        "Allergic to peanuts",
        "the user reads mail at <EMAIL_ADDRESS>",
        "(person) Noor Haddad: Lives in Lisbon",
        "(person) Noor Haddad: Prefers long answers",
        "(book) Dune",
        "The user worked at Tesco",
        "Noor Haddad mentors the user",
        "The user cooks Caldo verde",
        "The user invented Caldo verde",
        "The user knows <EMAIL_ADDRESS>",
    }
    related = {f"@user RELATED_TO {name}" for name in ("Noor Haddad", "Caldo verde", "Tesco")}
    own = {"@user WORKS_AT Halvern", "@user LIVES_IN Porto", "@user ALLERGIC_TO peanuts"}
    assert api.facts() == own | related | {"Noor Haddad RELATED_TO @user"}
    assert edge_to(api, "Noor Haddad")["properties"] == {"relation": "sister"}
    assert (node_named(api, "Porto")["type"], node_named(api, "Caldo verde")["properties"]) == (
        "Place",
        {"kind": "recipe"},
    )
    profile = api.context("thanks")
    assert "peanuts" in profile
    assert "long answers" not in profile

    export = api.post("/users/export", user_id="ada")
    assert "Halvern" in [edge["to"]["name"] for edge in export["inferred"]["edges"]]
    assert "graph_imported" in [event["action"] for event in export["records"]["audit"]]
    assert tables_holding("Halvern")
    api.post("/users/forget", user_id="ada")
    assert counts(load(api, FILE, "ada")) == {"memories erased": 10, "graph statements erased": 6}
    assert tables_holding("Halvern") == set()


def test_the_person_is_found_by_their_type_or_their_user_id_and_is_otherwise_nobody(api, load):
    for user_id, person in (("a", entity("Ada_Quill", "user")), ("ada quill", entity("Ada_Quill", "person"))):
        load(api, as_lines(person, relation("Ada_Quill", "uses", "Rust")), user_id)
        assert api.facts(user_id) == {"@user USES Rust"}
        assert node_named(api, "Ada Quill", user_id)["is_user"]

    answer = {"entities": [entity("Ada_Quill", "person")], "relations": [relation("Ada_Quill", "uses", "Rust")]}
    assert NO_SELF in load(api, answer, "b").notes
    assert api.facts("b") == {"Ada Quill USES Rust"}
    with pytest.raises(Invalid, match="Give --user"):
        load(api, answer)


def test_two_jobs_are_both_remembered_and_a_bad_line_costs_only_itself(api, load):
    jobs = [relation("user", "works at", name) for name in ("Halvern", "Tesco")]
    report = load(api, as_lines(*jobs, relation("user", "likes", ""), entity("Rex", "dog", 3), {"type": "x"}), "ada")

    assert memories(api) == {"The user works at Halvern", "The user works at Tesco"}
    assert [problem[:9] for problem in report.problems] == ["line 3: t", "line 4: o", "line 5: E"]


@pytest.mark.parametrize(
    ("words", "ends", "match"),
    [
        ("IS_MANAGED_BY", ("Person", "Person"), Match("REPORTS_TO")),
        ("manages", ("Person", "Person"), Match("REPORTS_TO", backwards=True)),
        ("manages", ("Person", "Project"), Match("OWNS")),
        ("manages", ("Person", None), None),
        ("owns", ("Person", "Animal"), Match("HAS_PET")),
        ("owns", ("Person", None), Match("HAS")),
        ("located_in", ("Organization", "Place"), None),
        ("hasWife", ("Person", None), Match("RELATED_TO", detail="wife")),
        ("takes", ("Person", "MedicalDevice"), Match("TAKES")),
        ("does not like", ("Person", "Thing"), None),
    ],
)
def test_a_relation_takes_the_type_that_suits_its_words_and_its_ends(words, ends, match):
    assert match_relation(words, ends, VOCABULARY) == match


def test_an_entity_takes_the_type_that_its_words_name():
    kinds = ["medical_device", "SoftwareProject", "Tools", "programming language", "recipe", ""]
    types = ["MedicalDevice", "Project", "Technology", "Technology", None, None]
    assert [match_kind(kind, VOCABULARY) for kind in kinds] == types
