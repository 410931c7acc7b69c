import copy
import json

import pytest

from memory.privacy.scrubbing import ScrubbedJson, ScrubError, scrub_json


def test_keys_and_values_are_scrubbed_at_any_depth():
    value = {"a": [{"ada@example.org": {"note": ["mail bo@example.org", None, True, 1.5]}}], "n\0ul": "\ud83d"}
    original = copy.deepcopy(value)

    scrubbed = scrub_json(value)

    assert json.loads(json.dumps(scrubbed)) == {
        "a": [{"<EMAIL_ADDRESS>": {"note": ["mail <EMAIL_ADDRESS>", None, True, 1.5]}}],
        "nul": "\ufffd",
    }
    assert [finding.value for finding in scrubbed.findings] == ["ada@example.org", "bo@example.org"]
    assert value == original


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"phone": "3456-7890"}, {"phone": "<PHONE_NUMBER>"}),
        ({"homePhone": 2025550143}, {"homePhone": "<PHONE_NUMBER>"}),
        ({"phone_e164": 2025550143.0}, {"phone_e164": "<PHONE_NUMBER>"}),
        ({"phones": ["555-0143", 5550144]}, {"phones": ["<PHONE_NUMBER>", "<PHONE_NUMBER>"]}),
        ({"phone": {"value": "5550143"}}, {"phone": {"value": "<PHONE_NUMBER>"}}),
        ({"phones": {"backup": "555-0143"}}, {"phones": {"backup": "<PHONE_NUMBER>"}}),
        ({"card": {"number": 4111111111111112}}, {"card": {"number": "<CREDIT_CARD>"}}),
        ({"x": 4111111111111111, "y": 52998224725}, {"x": "<CREDIT_CARD>", "y": "<BR_CPF>"}),
        ({"value": 4111111111111111}, {"value": "<CREDIT_CARD>"}),
        ({"order": {"buyer": "52998224725"}}, {"order": {"buyer": "<BR_CPF>"}}),
        ({"customer_id": "202-555-0143"}, {"customer_id": "<PHONE_NUMBER>"}),
        ({"db": {"password": "sunshine"}}, {"db": {"password": "<PASSWORD>"}}),
        ({"password": "not so wrong"}, {"password": "<PASSWORD>"}),
        ({"apiKey": "a1b2c3d4e5"}, {"apiKey": "<SECRET>"}),
        ({"pin": 4821, "birth_date": "1990-02-03"}, {"pin": "<PIN>", "birth_date": "<DATE_OF_BIRTH>"}),
        ({"passport": {"number": "X1234567"}}, {"passport": {"number": "<PASSPORT>"}}),
        ({"cpf": 1234567890}, {"cpf": "<BR_CPF>"}),
    ],
)
def test_numbers_are_scrubbed_and_the_key_is_their_context(value, expected):
    assert scrub_json(value) == expected


@pytest.mark.parametrize(
    "value",
    [
        {},
        {
            "run_id": "3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f0a9c37",
            "dia_id": "D12:3",
            "model": "gpt-4o-mini",
            "agent": "pin-bot",
        },
        {"sha": "9f86d081884c7d659a2feaa0c55ad015", "session_id": "a8Kd93LmQz7Xw2Pv", "key": "report-2025-03"},
        {"total_tokens": 1234567, "password_changed_at": "2025-03-14", "token": {"type": "bearer", "count": 123456}},
        {"order_id": 2025550143, "created": 1748503543012, "range": "3456-7890", "ratio": 0.4111111111111111},
        {"phone": {"id": 12345678, "verified_at": 1748503543, "model": "Pixel 8"}},
    ],
)
def test_other_values_keep_their_type(value):
    scrubbed = scrub_json(value)

    assert scrubbed == value
    assert scrubbed.findings == ()


def test_keys_that_scrub_alike_all_survive():
    scrubbed = scrub_json({"a@example.org": 1, "b@example.org": 2, "<EMAIL_ADDRESS> (2)": 3})

    assert scrubbed == {"<EMAIL_ADDRESS>": 1, "<EMAIL_ADDRESS> (3)": 2, "<EMAIL_ADDRESS> (2)": 3}
    assert scrub_json(scrubbed) == scrubbed


def test_a_repeated_value_is_found_each_time():
    assert len(scrub_json({"to": ["ada@example.org", "ada@example.org"]}).findings) == 2


def test_only_the_scrubber_makes_or_extends_scrubbed_json():
    with pytest.raises(TypeError):
        ScrubbedJson({"to": "ada@example.org"})
    with pytest.raises(TypeError):
        scrub_json({})["to"] = "ada@example.org"


def test_what_is_not_json_is_refused():
    endless = {}
    endless["again"] = endless

    with pytest.raises(ScrubError, match="bytes"):
        scrub_json({"blob": b"ada@example.org"})
    with pytest.raises(ScrubError, match="RecursionError"):
        scrub_json(endless)


def test_a_random_pix_key_goes_under_any_key_that_names_pix():
    key = "3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f0a9c37"
    named = {"pix": {"id": key, "key": key, "chave": key, "uuid": key}, "pix.id": key, "pixId": key}
    others = {"pix_transaction_id": key, "order": {"id": key}}

    assert scrub_json(named | others) == {
        "pix": dict.fromkeys(named["pix"], "<BR_PIX_KEY>"),
        "pix.id": "<BR_PIX_KEY>",
        "pixId": "<BR_PIX_KEY>",
        **others,
    }
