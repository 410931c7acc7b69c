"""The shapes are those of langchain-anthropic, langchain-google-genai, langchain-openai and langchain-aws."""

import base64
import random

import pytest
from langchain_core.messages import AIMessage
from shirube_client.langgraph.codec import Codec

from memory.privacy.scrubbing import scrub_text
from tests.shirube_site.integrations.checkpoints.helpers import describe, read_values, save
from tests.support.database import tables_holding

EMAIL = "quokka@example.org"
# Generated ids that happen to hold what the scrubber takes for a card's number.
CALL, ITEM = (f"{prefix}_cc4111111111111111abcdef" for prefix in ("call", "fc"))


def sign(size, content=b""):
    return base64.b64encode(random.Random(size).randbytes(size) + content).decode()


def answer(provider, *blocks, **fields):
    return AIMessage(list(blocks), response_metadata={"model_provider": provider}, **fields)


def list_answers(signature):
    page = {"url": "https://example.org/weather", "title": "Weather"}
    search = "srvtoolu_bdrk_01cc4111111111111111abcdef"
    citation = {"type": "web_search_result_location", "cited_text": "Sun", "encrypted_index": signature} | page
    found = {"type": "web_search_result", "encrypted_content": signature} | page
    return [
        answer(
            "anthropic",
            {"type": "thinking", "thinking": "I should look.", "signature": signature},
            {"type": "redacted_thinking", "data": signature},
            {"type": "server_tool_use", "id": search, "name": "web_search", "input": {"query": "weather"}},
            {"type": "web_search_tool_result", "tool_use_id": search, "content": [found]},
            {"type": "text", "text": "Sunny.", "citations": [citation]},
        ),
        answer(
            "google_genai",
            {"type": "thinking", "thinking": "I should look.", "signature": signature},
            {"type": "text", "text": "One moment.", "extras": {"signature": signature}},
            tool_calls=[{"name": "look", "args": {}, "id": CALL}],
            additional_kwargs={"__gemini_function_call_thought_signatures__": {CALL: signature}},
        ),
        answer(
            "openai",
            {"type": "reasoning", "summary": [], "encrypted_content": signature},
            {"type": "compaction", "encrypted_content": signature},
            additional_kwargs={"__openai_function_call_ids__": {CALL: ITEM}},
        ),
        answer(
            "bedrock_converse",
            {"type": "reasoning_content", "reasoning_content": {"text": "I should look.", "signature": signature}},
        ),
    ]


def in_standard_blocks(message):
    metadata = message.response_metadata | {"output_version": "v1"}
    return message.model_copy(update={"content": message.content_blocks, "response_metadata": metadata})


@pytest.mark.parametrize("size", [36, 900])
def test_a_models_answer_comes_back_as_it_was_in_its_own_blocks_and_in_langchains(api, size):
    assert all("<CREDIT_CARD>" in scrub_text(generated) for generated in (CALL, ITEM))
    answers = list_answers(sign(size))
    messages = Codec().encode([*answers, *map(in_standard_blocks, answers)])
    save(api, values={"messages": messages})
    assert read_values(api) == {"messages": messages}


@pytest.mark.parametrize("convert", [lambda message: message, in_standard_blocks], ids=["own", "standard"])
def test_reasoning_that_lost_an_identifier_is_left_out_only_where_its_text_is_signed(api, convert):
    signature = sign(300)
    thought = {"type": "thinking", "thinking": f"Write to {EMAIL}", "signature": signature}
    said = {"type": "text", "text": f"Sent to {EMAIL}"}
    answers = [convert(answer(provider, thought, said)) for provider in ("anthropic", "google_genai")]
    save(api, values={"messages": Codec().encode(answers)})

    claude, gemini = (message.content_blocks for message in Codec().decode(read_values(api)["messages"]))
    assert claude == [{"type": "text", "text": "Sent to <EMAIL_ADDRESS>"}]
    kept = {"type": "reasoning", "reasoning": "Write to <EMAIL_ADDRESS>", "extras": {"signature": signature}}
    assert gemini == [kept, *claude]
    assert not tables_holding("quokka")


def test_a_signatures_place_is_no_way_round_the_scrubber(api):
    notes = "__gemini_function_call_thought_signatures__"
    save(api, values={"block": {"type": "text", "extras": {"signature": EMAIL}}, notes: {EMAIL: EMAIL}})
    assert not tables_holding("quokka")

    scan, readable = sign(300), sign(300, f" {EMAIL} ".encode())
    save(api, "c2", values={"contract": {"type": "lease", "signature": scan}})
    assert read_values(api) == {"contract": {"type": "lease", "signature": "<SECRET>"}}
    for refused in ({"encrypted_content": scan}, {notes: {CALL: readable}}):
        response = api.request("POST", "/checkpoints", describe("c3", values={"a": refused}))
        assert (response.status_code, response.json()["error"]["code"]) == (400, "unreadable_blob"), refused
