import pytest

from memory.privacy.scrubbing import ScrubError, ScrubPolicy, missing_name_model, names, scrub_json, scrub_text


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("Projeto Falcão", "o PROJETO  falcao atrasou", "o <DENIED_TERM> atrasou"),
        ("falcao", "Falca\u0303o, fal\u200bcão, falcaozinho", "<DENIED_TERM>, <DENIED_TERM>, falcaozinho"),
        ("C++", "C++ and C", "<DENIED_TERM> and C"),
        ("a.*b", "a.*b but not axxb", "<DENIED_TERM> but not axxb"),
        ("北京", "我住在北京。", "我住在<DENIED_TERM>。"),
        ("term", "term", "<DENIED_TERM>"),
    ],
)
def test_a_deny_term_goes_as_a_whole_word(term, text, expected):
    policy = ScrubPolicy(deny_terms=(term,))

    assert scrub_text(text, policy) == expected
    assert scrub_text(expected, policy) == expected


def test_an_allow_term_keeps_only_that_value():
    policy = ScrubPolicy(allow_terms=("help@example.org", "1 Mill Road, Leeds"))
    text = "Help@example.org, 1 Mill Road, Leeds; ada.help@example.org, help@example.org.uk, 11 Mill Road, Leeds"

    assert scrub_text(text, policy) == (
        "Help@example.org, 1 Mill Road, Leeds; <EMAIL_ADDRESS>, <EMAIL_ADDRESS>, <STREET_ADDRESS>, Leeds"
    )


def test_a_deny_term_outranks_an_allow_term_and_reaches_json():
    policy = ScrubPolicy(deny_terms=("kestrel",), allow_terms=("kestrel",))

    assert scrub_json({"kestrel": ["Kestrel"]}, policy) == {"<DENIED_TERM>": ["<DENIED_TERM>"]}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"enabled_types": frozenset({"SHOE_SIZE"})}, "Unknown types: SHOE_SIZE"),
        ({"enabled_types": frozenset({"PIN"}), "disabled_types": frozenset({"PIN"})}, "both"),
        ({"deny_terms": ("ok", " ")}, "deny term at position 2"),
        ({"allow_terms": ("a",) * 501}, "at most 500"),
    ],
)
def test_a_bad_policy_says_what_is_wrong(settings, message):
    with pytest.raises(ValueError, match=message):
        ScrubPolicy(**settings)


def test_names_without_a_model_fail_closed(monkeypatch):
    monkeypatch.setattr(names, "list_name_models", list)
    names.load_name_models.cache_clear()

    with pytest.raises(ScrubError, match="needs a spaCy model"):
        scrub_text("Hello", ScrubPolicy(enabled_types=frozenset({"PERSON"})))


@pytest.mark.skipif(missing_name_model() is not None, reason="No spaCy model is installed.")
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
