import pytest

from memory.privacy.scrubbing import ScrubError, ScrubPolicy, names, scrub_json, scrub_text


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


@pytest.mark.parametrize(
    ("term", "same", "other"),
    [
        ("(11) 3324-7781", ["+55 11 3324-7781", "tel 1133247781", "wa.me/551133247781"], "(21) 3324-7781"),
        ("+44 20 7946 0583", ["020 7946 0583", "+44 (0)20 7946-0583", "(020) 7946 0583"], "+33 20 7946 0583"),
        ("+351 212 345 678", ["ligue 212345678", "+351212345678"], "+351 212 345 679"),
        ("202-555-0143", ["+1 (202) 555 0143", "202.555.0143"], "202-555-0144"),
        ("0800 123 4567", ["ligue 08001234567", "0800-123-4567"], "0800 123 4568"),
        ("Help.Desk@example.org", ["HELP.DESK@Example.org", "help.desk [at] example.org"], "helpdesk@example.org"),
        ("CNPJ 11.222.333/0001-81", ["11222333000181", "cnpj 11 222 333 0001 81"], "11.222.333/0002-62"),
        ("52998224725", ["529.982.247-25"], "111.444.777-35"),
        ("GB82WEST12345698765432", ["gb82 west 1234 5698 7654 32"], "DE89370400440532013000"),
        ("4111111111111111", ["4111 1111 1111 1111", "4111-1111-1111-1111"], "4012 8888 8888 1881"),
        ("203.0.113.19", ["from 203.0.113.19"], "203.0.11.319 or 203.0.11.31"),
    ],
)
def test_an_allowed_value_stays_in_any_layout(term, same, other):
    policy = ScrubPolicy(allow_terms=(term,))

    for text in same:
        assert scrub_text(text) != text
        assert scrub_text(text, policy) == text
    assert scrub_text(other, policy) == scrub_text(other) != other


def test_a_labelled_type_can_be_turned_off_alone():
    text = "EIN 84-1937265, passport FZ123456, agência 1234 conta 56789-0"
    policy = ScrubPolicy(disabled_types=frozenset({"TAX_ID", "BANK_ACCOUNT"}))

    assert scrub_text(text) == "EIN <TAX_ID>, passport <PASSPORT>, agência <BANK_ACCOUNT> conta <BANK_ACCOUNT>"
    assert scrub_text(text, policy) == text.replace("FZ123456", "<PASSPORT>")
