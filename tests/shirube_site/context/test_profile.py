import pytest

from shirube_site.context import layout
from tests.graphapp.helpers import state
from tests.shirube_site.context.helpers import ask, headings, section

LANGUAGES = {
    "en": (["I'm allergic to peanuts", "keep your answers short"], ["plan my Saturday", "How do volcanoes form?"]),
    "pt": (["sou alérgica a amendoim", "responde sempre de forma curta"], ["planeja meu sábado", "o que é um vulcão?"]),
}


def read_profile(api, query="thanks", **fields):
    return section(api.context(query, **fields), layout.PROFILE)


@pytest.mark.parametrize(("said", "queries"), LANGUAGES.values(), ids=LANGUAGES)
def test_an_allergy_and_an_instruction_open_every_context_in_the_same_words(api, said, queries):
    for text in said:
        api.say(text, created_at="2025-03-01")
    for query in (*queries, *said, ""):
        result = ask(api, query)
        assert result["context"].split("\n\n")[1].splitlines() == [
            layout.PROFILE,
            *(f"- [2025-03-01] user: {text}" for text in said),
        ]
        assert [(item["content"], item["standing"]) for item in result["items"]] == [(text, True) for text in said]


def test_it_has_the_name_and_what_is_pinned_but_no_other_memory(api):
    api.say("My name is Ada.")
    api.remember("Likes jazz")
    api.remember("Is on the gold plan", pinned=True, created_at="2025-01-01")
    api.remember("Support closes at five", None, scope="shared", pinned=True, created_at="2025-01-02")
    api.remember("Always greet the customer", None, scope="shared", category="instruction")
    api.remember("Always answer in verse", category="instruction", metadata={"said_by": "assistant"})
    assert read_profile(api) == [
        "- Name: Ada",
        "- [2025-01-02] Support closes at five",
        "- [2025-01-01] Is on the gold plan",
    ]
    items = ask(api, "jazz")["items"]
    assert [item["content"] for item in items if not item["standing"]] == ["Likes jazz"]


def test_an_allergy_that_only_the_graph_knows_is_in_it(api):
    state(api, "Person:@user", "ALLERGIC_TO", "Thing:latex")
    state(api, "Person:Maya", "ALLERGIC_TO", "Thing:sesame")
    state(api, "Person:Maya", "HAS_CONDITION", "Condition:asthma")
    assert read_profile(api) == ["- Maya ALLERGIC_TO → sesame", "- ALLERGIC_TO → latex"]
    assert [fact["to"]["name"] for fact in ask(api, "thanks")["facts"]] == ["sesame", "latex"]


def test_what_was_replaced_leaves_it(api):
    older = api.remember("Answer in French", category="instruction")["id"]
    api.remember("Answer in German", category="instruction", replaces=older, created_at="2025-01-01")
    assert read_profile(api) == ["- [2025-01-01] Answer in German"]


def test_it_keeps_to_a_fifth_of_the_budget_with_allergies_first_and_says_what_it_cut(api):
    api.remember("Allergic to wasps", category="other", created_at="2020-01-01")
    for number in range(20):
        api.remember(f"Rule {number} is to write plainly", category="instruction")
    result = ask(api, "ok", max_tokens=500)
    assert 80 < result["tokens"] <= 100
    assert section(result["context"], layout.PROFILE)[0] == "- [2020-01-01] Allergic to wasps"
    assert result["warnings"] == ["truncated", "profile_truncated"]
    assert "Rule 0 " in api.context("rule 0", max_tokens=500)
    assert ask(api, "ok", max_tokens=5000)["warnings"] == []


def test_a_long_pinned_memory_is_cut_there_and_given_whole_when_it_is_asked_about(api):
    text = "The escalation order is " + " then ".join(f"desk {number}" for number in range(80))
    api.remember(text, pinned=True)
    assert read_profile(api)[0].endswith(layout.CUT)
    assert text in api.context("escalation order")


def test_the_request_overrules_the_tenants_setting(api):
    api.remember("Allergic to wasps")
    assert [bool(read_profile(api, profile=choice)) for choice in (None, True, False)] == [True, True, False]
    api.patch("/settings", standing_profile=False)
    assert [bool(read_profile(api, profile=choice)) for choice in (None, True, False)] == [False, True, False]


def test_small_talk_gets_the_profile_alone(api):
    api.remember("Allergic to wasps")
    api.say("Thanks, that was great!", ("assistant", "OK, good morning!"), "Ok, obrigado pela ajuda.")
    for query in ("thanks!", "ok", "Good morning, how are you?", "👍", "obrigado!", "tá bom, valeu"):
        assert query == "👍" or api.search(query)
        assert headings(api.context(query)) == [layout.NOTICE, layout.PROFILE], query
        assert api.context(query, profile=False) == ""
