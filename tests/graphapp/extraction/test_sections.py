import pytest

from graphapp.extraction.sections import read_section

OWNED = ["Ines Rocha OWNS kiln"]
NEEDS = ["kiln DEPENDS_ON Redis", "kiln DEPENDS_ON auth-api"]


def read(content, document="runbook.md"):
    return sorted(f"{fact.source.name} {fact.type} {fact.target.name}" for fact in read_section(content, document))


@pytest.mark.parametrize(
    ("body", "facts"),
    [
        ("Owner: Ines Rocha", OWNED),
        ("- **OWNER:** [Ines Rocha](/people/ines) (<EMAIL_ADDRESS>)", OWNED),
        ("> *Maintainer*: ~~Bo Lind~~ Ines Rocha.", OWNED),
        ("Responsável: Ines Rocha\nDepende de: Redis e auth-api", OWNED + NEEDS),
        ("Dono: Ines Rocha - desde 2020", OWNED),
        ("Team: the Payments team", ["Payments OWNS kiln"]),
        ("Owner: Ines Rocha | Tier: 1 | Depends on: `Redis`, and `auth-api`", OWNED + NEEDS),
        ("Dependencies:\n- Redis (cache)\n- auth-api: for logins", NEEDS),
        ("- Depends on:\n  - Redis\n  - auth-api\n- Tier: 1", NEEDS),
        ("Used by: shop", ["shop DEPENDS_ON kiln"]),
        ("| Key | Value |\n|-|-|\n| **Owner** | Ines Rocha |\n| Depends on | Redis<br>auth-api |", OWNED + NEEDS),
        ("| Owner | Ines Rocha |\n|-|-|\n| Tier | 1 |", OWNED),
        ("| Owner | Tier | Slack |\n|-|-|-|\n| Ines Rocha | 1 | #kiln |", OWNED),
        ("| Owner | Slack |\n|-|-|\n| Ines Rocha | #kiln |", OWNED),
        ("| Dependency | Why |\n|-|-|\n| Redis | Cache |\n| auth-api | Logins |", NEEDS),
        ("| Dono | Serviço |\n|-|-|\n| Bo | shop |\n| TBD | cart |", ["Bo OWNS shop"]),
        ("| Name | Team | Deps |\n|-|-|-|\n| shop | Web | cart |", ["Web OWNS shop", "shop DEPENDS_ON cart"]),
        ("| Name | Team |\n|-|-|\n| Bo Lind | Web |", []),
        ("| Task | Owner |\n|-|-|\n| Fix the lift | Bo |", []),
        ("Owner: TBD\nTeam: -\nDepends on: none\nMaintainer: N/A\nDono: a definir\nOwner: <EMAIL_ADDRESS>", []),
        ("Previous owner: Bo Lind", []),
        ("```\nOwner: Bo\nshop depends on Redis.\n```\n\n<!-- Owner: Bo -->", []),
        ("I live in Porto. `billing-api` depends on **Redis**.", ["billing-api DEPENDS_ON Redis"]),
    ],
)
def test_lines_tables_and_prose_give_facts(body, facts):
    assert read(f"Runbook > kiln\n{body}") == facts


@pytest.mark.parametrize(
    "path",
    [
        "kiln > Ownership",
        "kiln > Restarting the workers",
        "Acme > kiln > On-call contacts",
        "2.1 Service: kiln (old)",
        "kiln runbook > Visão geral",
    ],
)
def test_the_subject_is_the_nearest_heading_that_names_a_service(path):
    assert read(f"{path}\nOwner: Ines Rocha") == OWNED


def test_with_no_such_heading_it_is_the_documents_name_unless_that_is_generic_too():
    assert read("Overview\nOwner: Ines Rocha", "services/kiln.md") == OWNED
    assert read("Overview\nOwner: Ines Rocha", "README.md") == []


def test_a_list_under_a_heading_that_is_a_label_holds_its_values():
    assert read("kiln > Dependencies\n- Redis\n- auth-api") == NEEDS


def test_a_fact_has_its_types_and_quotes_its_line():
    content = "kiln\nIt fires pots.\n\nOwners: Ines Rocha, Glaze squad\nDepends on: Redis"
    assert [
        (fact.source.type, fact.target.type, content[fact.start : fact.end]) for fact in read_section(content, "")
    ] == [
        ("Person", "Project", "Owners: Ines Rocha, Glaze squad"),
        ("Team", "Project", "Owners: Ines Rocha, Glaze squad"),
        ("Project", "Technology", "Depends on: Redis"),
    ]
