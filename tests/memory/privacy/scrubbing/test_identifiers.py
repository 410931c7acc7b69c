from itertools import combinations

import pytest

from memory.privacy.scrubbing import list_index_keys, list_lookup_keys, normalise_identifier

SPELLINGS = {
    "email:ada.king@example.org": [
        " Ada.King@Example.ORG ",
        "mailto:ada.king@example.org",
        "ada.king＠exam\u200bple.org",
        "ada.king%40example.org",
        "ada dot king at example dot org",
        "ada.king [at] example [.] org",
        "ada ponto king arroba example ponto org",
    ],
    "email:adaking@example.org": ["adaking@example.org", "adaking at example.org"],
    "email:josé@example.org": ["josé@example.org", "jose\u0301@example.org"],
    "email:jose@example.org": ["jose@example.org"],
    "phone:+5521998765432": [
        "+55 21 99876-5432",
        "(21) 99876-5432",
        "(021) 9 9876 5432",
        "(0xx21) 99876-5432",
        "21998765432",
        "5521998765432",
        "0055 21 99876 5432",
        "https://wa.me/5521998765432",
    ],
    "phone:+5531998765432": ["(31) 99876-5432", "31998765432"],
    "phone:+14155550143": ["+1 415 555 0143", "(415) 555-0143", "1-415-555-0143", "415.555.0143", "4155550143"],
    "phone:+554155550143": ["(41) 5555-0143", "+55 41 5555-0143"],
    "phone:+14155550143x12": ["415-555-0143 ext. 12", "+1 415 555 0143 x12"],
    "phone:+442079460111": ["+44 (0)20 7946 0111", "020 7946 0111", "+44 020 7946 0111", "442079460111"],
    "phone:+12079460111": ["207-946-0111"],
    "phone:+351912345678": ["+351 912 345 678", "00351912345678", "351912345678"],
    "phone:34567890": ["3456-7890", "34567890"],
    "cpf:52998224725": ["529.982.247-25", "52998224725", "529 982 247 25", "529982247-25"],
}


@pytest.mark.parametrize(("key", "raw"), [(key, raw) for key, spellings in SPELLINGS.items() for raw in spellings])
def test_every_spelling_gives_the_same_key(key, raw):
    assert key in normalise_identifier(raw)


def test_different_identifiers_share_no_key():
    keys = [set(normalise_identifier(spellings[0])) for spellings in SPELLINGS.values()]
    assert all(key in found for key, found in zip(SPELLINGS, keys, strict=True))

    assert not any(one & other for one, other in combinations(keys, 2))


def test_eleven_bare_digits_may_be_either():
    assert normalise_identifier("11987654374") == ["cpf:11987654374", "phone:+5511987654374"]
    assert normalise_identifier("119.876.543-74") == ["cpf:11987654374"]
    assert normalise_identifier("(11) 98765-4374") == ["phone:+5511987654374"]


@pytest.mark.parametrize(
    "raw",
    ["", "ada", "12345", "user-2025550143", "mail ada@example.org", "2025-03-14", "10.20.30.40", "4111111111111111"],
)
def test_anything_else_has_no_key(raw):
    assert normalise_identifier(raw) == []


@pytest.mark.parametrize(
    ("one", "other", "is_found"),
    [
        ("+351 912 345 678", "912 345 678", True),
        ("00351912345678", "912345678", True),
        ("+49 30 23125417", "030 23125417", True),
        ("+33 6 12 34 56 78", "06 12 34 56 78", True),
        ("+55 21 99876-5432", "(21) 99876-5432", True),
        ("+91 98765 43210", "9876543210", True),
        ("Ada@example.org", "ada@example.org", True),
        ("+351 912 345 678", "+34 912 345 678", False),
        ("351912345678", "+34 912 345 678", False),
        ("+351 912 345 678", "912 345 679", False),
    ],
)
def test_a_phone_is_found_with_or_without_its_code_but_never_under_another(one, other, is_found):
    assert bool(set(list_index_keys(one)) & set(list_lookup_keys(other))) == is_found
    assert bool(set(list_index_keys(other)) & set(list_lookup_keys(one))) == is_found
