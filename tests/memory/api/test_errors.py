import base64
import json

import pytest
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from memory.lib.limits import Rate
from tests.support.routes import api_routes

HELLO = {"role": "user", "content": "Hello"}


def nested(levels):
    return {"k": nested(levels - 1)} if levels else "leaf"


@pytest.mark.parametrize(
    ("change", "field", "named"),
    [
        ({"colour": "red"}, "colour", "Unknown field"),
        ({"messages": [HELLO | {"speaker": "Ada"}]}, "messages.0.speaker", "Unknown field"),
        ({"messages": [HELLO, HELLO | {"role": "robot"}]}, "messages.1.role", "robot"),
        ({"messages": []}, "messages", "empty"),
        ({"messages": [HELLO] * 501}, "messages", "500"),
        ({"messages": [HELLO | {"content": "a" * 64_001}]}, "messages.0.content", "64000"),
        ({"messages": [HELLO | {"content": ["a"]}]}, "messages.0.content", "string"),
        ({"messages": [HELLO | {"metadata": {"k": "v" * 16_384}}]}, "messages.0.metadata", "16 KiB"),
        ({"messages": [HELLO | {"metadata": nested(9)}]}, "messages.0.metadata", "8 levels"),
        ({"messages": [HELLO | {"created_at": "yesterday"}]}, "messages.0.created_at", "format"),
        ({"messages": [HELLO | {"created_at": "0001-01-01T00:00:00Z"}]}, "messages.0.created_at", "1900"),
        ({"user_id": "u" * 256}, "user_id", "255"),
        ({"user_id": ""}, "user_id", "blank"),
        ({"user_id": None}, "user_id", "required"),
        ({"user_id": "a\0b"}, "user_id", "Null"),
        ({"session_id": "\ud83d"}, "session_id", "Surrogate"),
    ],
)
def test_bad_input_is_a_400_that_names_the_field_and_the_cause(api, change, field, named):
    response = api.request("POST", "/messages", {"user_id": "ada", "messages": [HELLO]} | change)
    body = response.json()
    assert response.status_code == 400
    assert body["request_id"] == response["X-Request-Id"]
    assert body["error"]["code"] == "invalid_request"
    assert named in body["error"]["fields"][field][0]
    assert field in body["error"]["message"]


def test_input_at_each_limit_is_taken(api):
    messages = [HELLO | {"content": "word " * 12_800, "metadata": nested(8)}, *[HELLO] * 499]
    assert len(api.post("/messages", user_id="u" * 255, messages=messages)["message_ids"]) == 500


@pytest.mark.parametrize(
    "body", [b"{", b'{"user_id": NaN}', b"\xff\xfe\xfd", b"[" * 100_000, b"[1]", b'"text"', b"null", b"0"]
)
def test_a_body_that_is_no_json_object_is_a_400(api, body):
    assert api.request("POST", "/messages", body).status_code == 400
    assert api.request("POST", "/graph/flush", body).status_code == 400


def test_a_body_over_the_limit_is_a_413(api):
    response = api.request("POST", "/messages", b" " * (4 * 1024 * 1024 + 1))
    assert response.status_code == 413
    assert "4 MiB" in response.json()["error"]["message"]


def test_nul_bytes_and_half_characters_are_cleaned_or_refused(api):
    odd = "tea\0 time \ud83d"
    sent = {"role": "user", "content": odd, "name": odd, "metadata": {odd: [odd]}}
    api.post("/messages", user_id="ada", messages=[sent])
    assert api.remember(odd, metadata={odd: odd})["content"] == "tea time \ufffd"
    assert api.search(odd, metadata={odd: odd}) == ["tea time \ufffd"]
    assert "tea time" in api.context(odd)
    for path, body in [("/search", {odd: 1}), ("/memories", {"user_id": "a", "content": "b", "type": odd})]:
        assert api.request("POST", path, body).status_code == 400
    assert api.request("GET", "/agents/a%00b").status_code == 404


@pytest.mark.parametrize(
    ("method", "path", "status"), [("GET", "/nowhere", 404), ("GET", "/jobs/7", 404), ("PUT", "/search", 405)]
)
def test_routing_errors_have_the_same_shape(api, method, path, status):
    response = api.request(method, path)
    assert response.status_code == status
    assert set(response.json()) == {"error", "request_id"}


def test_past_the_rate_a_key_gets_a_429_and_other_keys_do_not(api, settings):
    other = api.with_scopes("read")
    settings.SHIRUBE_RATE_LIMIT = Rate(2, 3600)
    responses = [api.request("GET", "/agents") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[-1]["Retry-After"]) <= 1800
    assert other.request("GET", "/agents").status_code == 200


def test_lists_are_paged(api):
    names = [f"agent-{n}" for n in range(5)]
    for name in names:
        api.post("/agents", name=name, instructions="")
    page, seen = api.get("/agents", limit=2), []
    while True:
        seen.append([agent["name"] for agent in page["results"]])
        if page["next"] is None:
            break
        page = api.get(page["next"])
    assert seen == [names[:2], names[2:4], names[4:]]
    assert api.request("GET", "/audit", query={"cursor": "nonsense"}).status_code == 400


@pytest.mark.parametrize(
    ("path", "position"),
    [
        ("/agents", ["a\0b"]),
        ("/agents", ["\ud800"]),
        ("/keys", ["0001-01-01T00:00:00+23:59", "0" * 32]),
        ("/keys", ["9999-12-31T23:59:59-23:59", "0" * 32]),
    ],
)
def test_an_edited_cursor_is_refused(api, path, position):
    cursor = base64.urlsafe_b64encode(json.dumps(position).encode()).decode()
    assert list(api.request("GET", path, query={"cursor": cursor}).json()["error"]["fields"]) == ["cursor"]


def test_the_schema_is_valid_and_describes_every_route(database):
    schema = json.loads(Client().get("/api/schema", {"format": "json"}, headers={"Accept": "application/json"}).content)
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert sum(map(len, schema["paths"].values())) == len(api_routes()) / 2
