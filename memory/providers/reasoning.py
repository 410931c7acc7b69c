"""A model's reasoning. Some providers refuse the next round of a tool call unless it comes back as they gave it.

It lives only as long as the run, unless a response is kept so that it can be continued.
"""

import re
from copy import deepcopy
from typing import Any

from memory.providers.options import Json

# Fields of a message: DeepSeek's, and that of OpenRouter, Ollama and vLLM.
TEXT_FIELDS = ("reasoning_content", "reasoning")
# Lists of blocks, which may be signed: OpenRouter's, and Anthropic's through LiteLLM.
BLOCK_FIELDS = ("reasoning_details", "thinking_blocks")
# Gemini's signature, on a message or on the first of its tool calls.
EXTRA = "extra_content"
# Parts of a message's content, as Mistral gives them.
THINKING_PARTS = ("thinking", "redacted_thinking")

_SIGNATURES = ("signature", "thought_signature", "thought_signatures")
_ENCRYPTED_BLOCKS = ("redacted_thinking", "reasoning.encrypted")
_ENCODED = re.compile(r"[A-Za-z0-9+/=_-]{20,}")


def gather_reasoning(gathered: Json, message: Json, *, streamed: bool) -> None:
    """Adds that of a message, or of a stream's delta. Empty text counts: DeepSeek wants even that back."""
    for name in TEXT_FIELDS:
        if isinstance(message.get(name), str):
            gathered[name] = gathered.get(name, "") + message[name]
    for name in BLOCK_FIELDS:
        if message.get(name):
            add_blocks(gathered.setdefault(name, []), message[name], streamed=streamed)
    if message.get(EXTRA):
        gathered[EXTRA] = message[EXTRA]


def add_blocks(blocks: list[Json], pieces: list[Json], *, streamed: bool) -> None:
    """A streamed block comes in pieces, with its signature last. That signature holds only for the whole."""
    for piece in deepcopy(pieces):
        if not (streamed and blocks and _continues(blocks[-1], piece)):
            blocks.append(piece)
            continue
        block = blocks[-1]
        for name, value in piece.items():
            if name == "thinking" and isinstance(value, list):
                add_blocks(block.setdefault(name, []), value, streamed=True)
            elif name in ("text", "summary", "thinking"):
                block[name] = (block.get(name) or "") + (value or "")
            elif value not in (None, ""):
                block[name] = value


def _continues(block: Json, piece: Json) -> bool:
    is_open = not block.get("signature") and block.get("type") not in (*_ENCRYPTED_BLOCKS, "reference")
    return is_open and all(block.get(name) == piece.get(name) for name in ("type", "index"))


def is_signed(block: Any) -> bool:
    return (
        isinstance(block, dict) and block.get("type") in ("thinking", "reasoning.text") and bool(block.get("signature"))
    )


def is_opaque(holder: Json, name: str) -> bool:
    """Whether this field is a signature or encrypted reasoning, which any change would break."""
    value: Any = holder[name]
    is_named = name in _SIGNATURES or (name == "data" and holder.get("type") in _ENCRYPTED_BLOCKS)
    values = value if isinstance(value, list) else [value]
    return is_named and all(isinstance(each, str) and _ENCODED.fullmatch(each) for each in values)
