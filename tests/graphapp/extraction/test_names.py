import pytest

from graphapp.extraction.names import canonical_name, loose_key, name_key


@pytest.mark.parametrize(
    ("type", "names"),
    [
        ("Technology", ["Postgres", "postgresql", "PostgreSQL"]),
        ("Technology", ["golang", "Go"]),
        ("Technology", ["k8s", "Kubernetes"]),
        ("Place", ["São  Paulo", "sao paulo", " SÃO PAULO", "Sa\u0303o Paulo"]),
    ],
)
def test_spellings_of_one_name_share_a_key(type, names):
    assert len({name_key(type, name) for name in names}) == 1


@pytest.mark.parametrize(
    ("type", "names"),
    [
        ("Project", ["night owl", "night-owl", "NightOwl", "night_owl"]),
        ("Project", ["Project X", "X", "the X project"]),
        ("Organization", ["Acme Inc.", "Acme, Inc", "Acme"]),
    ],
)
def test_near_spellings_share_only_a_loose_key(type, names):
    assert len({loose_key(type, name) for name in names}) == 1
    assert len({name_key(type, name) for name in names}) == len(names)


@pytest.mark.parametrize(
    ("type", "names"),
    [
        ("Technology", ["C", "C++", "C#", "C--"]),
        ("Project", ["Atlas", "Atlas 1", "Atlas 2", "Project"]),
        ("Project", ["v1.2", "v12", "v1-2"]),
        ("Project", ["JS", "JavaScript"]),
        ("Person", ["Jo Ann", "Joann"]),
        ("Place", ["かき", "かぎ"]),
    ],
)
def test_different_names_stay_apart(type, names):
    assert len({loose_key(type, name) for name in names}) == len(names)


def test_only_a_known_technology_has_a_proper_spelling():
    assert canonical_name("Technology", "js") == "JavaScript"
    assert canonical_name("Technology", "zarf") is None
    assert canonical_name("Person", "ruby") is None
