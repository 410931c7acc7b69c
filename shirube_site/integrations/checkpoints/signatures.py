"""What a model's service signs or encrypts in its answer, and demands back unchanged with the next call."""

from typing import Any

# LangChain's notes on a message's tool calls, by the calls' ids.
CALL_NOTES = ("__gemini_function_call_thought_signatures__", "__openai_function_call_ids__")

# In any content block, or in the `extras` where LangChain 1 puts what its standard blocks have no field for.
_ANYWHERE = ("thought_signature", "encrypted_content", "encrypted_index", "encrypted_stdout")
# An app's own state can have a "signature" or "data" too. These count only in a block of this type, or under this key.
_ONLY_IN = {
    "signature": ("thinking", "reasoning", "reasoning.text", "reasoning_content", "function_call_signature", "extras"),
    "redacted_content": ("reasoning_content", "extras"),
    "data": ("redacted_thinking", "reasoning.encrypted"),
}
_REASONING_BLOCKS = ("thinking", "reasoning", "reasoning_content")
# These sign the text of the reasoning. Gemini and OpenAI encrypt a copy of their own, and take an edited summary.
_SIGNING_PROVIDERS = ("anthropic", "bedrock", "bedrock_converse")


def is_place_for_signature(holder: dict[str, Any], key: str, under: str) -> bool:
    """`under` is the key that `holder` stands under."""
    kind = holder.get("type")
    if key in _ANYWHERE:
        return isinstance(kind, str) or under == "extras"
    return under in CALL_NOTES or any(place in (kind, under) for place in _ONLY_IN.get(key, ()))


def drop_edited_reasoning(sent: dict[str, Any], scrubbed: dict[str, Any]) -> dict[str, Any]:
    """Claude takes a message without its reasoning, but refuses every later call if the reasoning was edited."""
    metadata, blocks = sent.get("response_metadata"), sent.get("content")
    is_signed = isinstance(metadata, dict) and metadata.get("model_provider") in _SIGNING_PROVIDERS
    if not (is_signed and isinstance(blocks, list) and "content" in scrubbed):
        return scrubbed
    pairs = zip(blocks, scrubbed["content"], strict=True)
    return scrubbed | {"content": [after for before, after in pairs if after == before or not _is_reasoning(before)]}


def _is_reasoning(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") in _REASONING_BLOCKS
