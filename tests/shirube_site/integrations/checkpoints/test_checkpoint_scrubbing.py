import base64
import json
import pickle
import random
import string
import uuid

from memory.privacy.scrubbing import scrub_json
from shirube_site.integrations.checkpoints.blobs import MAX_DEPTH
from shirube_site.integrations.checkpoints.scrubbing import MAX_NEW_VALUES
from tests.shirube_site.integrations.checkpoints.helpers import describe, describe_write, read, read_values, save, write
from tests.support.database import tables_holding

EMAIL = "quokka@example.org"


def encode(data):
    return base64.b64encode(data).decode()


def refusal(api, body, path="/checkpoints"):
    response = api.request("POST", path, body)
    assert response.status_code == 400, response.content
    return response.json()["error"]


def count_scrubbings(api):
    return len(api.get("/audit", action="pii_anonymization")["results"])


def test_text_is_scrubbed_at_any_depth_audited_and_indexed(api):
    values = {"notes": [{"a": [{EMAIL: f"Mail {EMAIL}"}]}], "password": "hunter-two", "card": 4111111111111111}
    save(api, values=values, metadata={"who": EMAIL}, thread_id=EMAIL)
    write(api, {"to": EMAIL}, thread_id=EMAIL)

    (stored,) = read(api, thread_id=EMAIL)
    assert stored["checkpoint"]["channel_values"] == {
        "notes": [{"a": [{"<EMAIL_ADDRESS>": "Mail <EMAIL_ADDRESS>"}]}],
        "password": "<PASSWORD>",
        "card": "<CREDIT_CARD>",
    }
    assert (stored["thread_id"], stored["metadata"]) == (EMAIL, {"who": "<EMAIL_ADDRESS>"})
    assert stored["writes"][0]["value"] == {"to": "<EMAIL_ADDRESS>"}
    assert not tables_holding("quokka")
    assert count_scrubbings(api) == 2
    assert api.post("/users/lookup", identifier=EMAIL)["results"] == [{"user_id": "ada", "match": "mentioned"}]


def test_a_state_keeps_its_order_and_its_numbers(api):
    values = {"z": {"long_key": 1e20, "b": 1.0, "a": None}, "empty": [], "none": None, "nested": [[1], []], "é": "北京"}
    save(api, values=values)
    assert json.dumps(read_values(api)) == json.dumps(values)


def test_generated_ids_are_left_alone_whatever_their_digits(api):
    chance = random.Random(1)
    ids = [str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(20)] + ["41111111-1111-1111-8111-111111111111"]
    ids += [f"lc_run--{ids[0]}-0", "call_" + "".join(chance.choices(string.ascii_letters + string.digits, k=24))]
    values = {"pix": [{"id": one} for one in ids], "secret": [{"tool_call_id": one} for one in ids]}
    # Under this label, the scrubber would take an id for a key.
    values["api_key"] = [{"id": one} for one in ids]
    assert scrub_json(values)["api_key"] == [{"id": "<SECRET>"}] * len(ids)
    namespace, version = f"ask_password:{ids[20]}|inner_graph2:{ids[1]}", f"{3:032}.{chance.random():016}"
    header = {"channel_versions": {"pix": version}, "versions_seen": {"node": {"join:a+api_key:check_user1": 7}}}
    metadata = {"parents": {namespace: ids[20]}, "run_id": ids[20]}

    save(api, ids[20], values, header=header, checkpoint_ns=namespace, metadata=metadata)

    (stored,) = read(api, checkpoint_ns=namespace, checkpoint_id=ids[20])
    assert stored["checkpoint"].items() >= (header | {"channel_values": values}).items()
    assert stored["metadata"] == metadata
    assert count_scrubbings(api) == 0


def test_a_field_called_id_is_no_way_round_the_scrubber(api):
    ids = [EMAIL, f"other.{EMAIL}", "4111111111111111", f"call_{EMAIL}", "+1 202 555 0143", "plain-7"]
    values = {"messages": [{"id": one, "tool_call_id": one} for one in ids], "odd": {"$type": EMAIL, "id": [EMAIL]}}
    save(api, values=values)

    messages = read_values(api)["messages"]
    assert not tables_holding("quokka") | tables_holding("4111111111111111") | tables_holding("555 0143")
    assert all(message["id"] == message["tool_call_id"] for message in messages)
    assert len({message["id"] for message in messages}) == len(ids)
    assert messages[-1]["id"] == "plain-7"

    save(api, "c2", {"messages": messages})
    assert read_values(api)["messages"] == messages


def test_a_name_that_holds_an_identifier_is_refused(api):
    bodies = [
        describe(EMAIL),
        describe(values={EMAIL: 1}),
        describe(checkpoint_ns=f"node:{EMAIL}"),
        describe(parent_id=EMAIL),
        describe(metadata={"parents": {"": EMAIL}}),
        describe(header={"channel_versions": {EMAIL: 1}}),
        describe(header={"channel_versions": {"a": EMAIL}}),
        describe(header={"versions_seen": {EMAIL: {}}}),
        describe(header={"versions_seen": {"node": {EMAIL: 1}}}),
        describe(header={"updated_channels": [EMAIL]}),
    ]
    errors = [refusal(api, body) for body in bodies]
    for field in ("checkpoint_id", "task_id", "task_path"):
        errors.append(refusal(api, describe_write(1, **{field: EMAIL}), "/checkpoints/writes"))
    assert all("EMAIL_ADDRESS" in error["message"] and EMAIL not in str(error) for error in errors)
    assert api.get("/users")["results"] == []


def test_the_parents_text_is_trusted_only_in_its_own_channel_and_under_its_policy(api):
    save(api, values={"messages": [f"Halvern has {EMAIL}"]})
    held = read_values(api)["messages"]
    save(api, "c2", {"messages": [*held, f"Again {EMAIL}"], "password": held[0]}, parent_id="c1")
    assert read_values(api) == {"messages": [*held, "Again <EMAIL_ADDRESS>"], "password": "<PASSWORD>"}

    api.patch("/settings", deny_terms=["Halvern"])
    save(api, "c3", {"messages": held}, parent_id="c2")
    assert read_values(api) == {"messages": ["<DENIED_TERM> has <EMAIL_ADDRESS>"]}


def test_a_blob_is_refused(api):
    noise = random.Random(1).randbytes(300)
    blobs = [
        encode(pickle.dumps({"a": 1})),
        encode(b"\x81\xa2to\xb2" + EMAIL.encode()),
        encode(noise),
        base64.encodebytes(noise).decode(),
        base64.urlsafe_b64encode(noise).decode(),
        f"See data:image/png;base64,{encode(noise[:30])}",
        {"$type": "msgpack", "value": "gQ=="},
        {"type": "reasoning", "encrypted_content": encode(noise + b" " + EMAIL.encode())},
        {encode(noise): 1},
    ]
    for blob in blobs:
        assert refusal(api, describe(values={"a": [{"b": blob}]}))["code"] == "unreadable_blob", blob
    assert refusal(api, describe_write(blobs[0]), "/checkpoints/writes")["code"] == "unreadable_blob"
    assert refusal(api, describe(metadata={"a": blobs[0]}))["code"] == "unreadable_blob"
    assert refusal(api, describe() | {"checkpoint": blobs[0]})["code"] == "unreadable_blob"
    assert refusal(api, describe(header={"channel_values": ["msgpack", blobs[1]]}))["code"] == "unreadable_blob"
    assert read(api) == []


def test_ordinary_long_words_and_a_models_signature_are_no_blobs(api):
    signature = encode(random.Random(2).randbytes(600))
    values = {
        "path": "src/main/java/com/example/" * 6 + "OrderService",
        "hash": "9f86d081884c7d65" * 8,
        "names": "Ada\nBruno\nCarla\n" * 12,
        "blocks": [{"type": "thinking", "signature": signature}, {"type": "reasoning", "encrypted_content": signature}],
    }
    save(api, values=values)
    assert read_values(api) == values


def test_size_and_depth_are_bounded(api):
    def nest(levels):
        return json.loads('{"a":' * levels + "1" + "}" * levels)

    save(api, values={"a": nest(MAX_DEPTH)})
    assert f"{MAX_DEPTH} levels" in refusal(api, describe(values={"a": nest(MAX_DEPTH + 1)}))["message"]
    assert "50,000" in refusal(api, describe(values={"a": [1] * MAX_NEW_VALUES}))["message"]
    assert "1500 bytes" in refusal(api, describe(checkpoint_ns="é" * 800))["message"]
    endless = json.dumps(describe(values={"a": 123456.5})).replace("123456.5", "1e999").encode()
    assert "out of range" in refusal(api, endless)["message"]


def test_characters_that_cannot_be_stored_are_cleaned_or_refused(api):
    save(api, values={"a": "x\0y\ud83d"})
    assert read_values(api) == {"a": "xy\ufffd"}
    for bad in ("a\0", "a\ud83d"):
        refusal(api, describe(values={bad: 1}))
        refusal(api, describe(header={"versions_seen": {bad: {}}}))
        query = {"user_id": "ada", "metadata": json.dumps({"a": bad})}
        assert api.request("GET", "/checkpoints", query=query).status_code == 400
