"""Reading the items of a request's `input`. Each becomes a chat message, or a piece of an assistant's."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from memory.lib.limits import MAX_MESSAGES
from memory.providers.answers import Json
from shirube_site.integrations.chat.parsing import Turn

# One chat message can take several: its reasoning, its text and each of its calls.
MAX_ITEMS = 4 * MAX_MESSAGES
# Many providers do not know the role "developer", and OpenAI takes either.
ROLES = {"user": "user", "assistant": "assistant", "system": "system", "developer": "system"}


def refuse(what: str, kind: Any, served: str) -> s.ValidationError:
    return s.ValidationError(f"Shirube cannot serve the {what} {ascii(kind)[:60]}. It serves {served}.")


def pick(source: Json, *names: str) -> Json:
    return {name: source[name] for name in names if source.get(name) is not None}


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]})
class InputItems(s.Field[Any, Any, Any, Any]):
    """Beside messages it gives `{"reference": id}` and `{"sealed": text}`, which `earlier` turns into pieces."""

    def to_internal_value(self, data: Any) -> list[Json]:
        items = [{"role": "user", "content": data}] if isinstance(data, str) else data
        if not isinstance(items, list) or len(items) > MAX_ITEMS:
            raise s.ValidationError(f"Expected a string, or a list of at most {MAX_ITEMS} items.")
        pieces = []
        for at, item in enumerate(items):
            try:
                pieces.append(_read_item(item))
            except s.ValidationError as error:
                raise s.ValidationError({str(at): error.detail}) from None
        return pieces


def _read_item(item: Any) -> Json:
    if not isinstance(item, dict):
        raise s.ValidationError("Expected an object.")
    match item.get("type") or ("item_reference" if "id" in item and "role" not in item else "message"):
        case "message":
            if (role := ROLES.get(str(item.get("role")))) is None:
                raise s.ValidationError(f"Its role must be one of: {', '.join(ROLES)}.")
            content = _read_content(item.get("content"), text_only=role != "user")
            return Turn().to_internal_value({"role": role, "content": content})
        case "function_call":
            function = {name: _read_string(item, name) for name in ("name", "arguments")}
            call = {"id": _read_string(item, "call_id"), "type": "function", "function": function}
            return {"role": "assistant", "tool_calls": [call]}
        case "function_call_output":
            content = _read_content(item.get("output"), text_only=True)
            return {"role": "tool", "tool_call_id": _read_string(item, "call_id"), "content": content}
        case "reasoning":
            return {"sealed": str(item.get("encrypted_content") or "")}
        case "item_reference":
            return {"reference": _read_string(item, "id")}
        case other:
            raise refuse("item", other, "message, function_call, function_call_output, reasoning and item_reference")


def _read_string(holder: Json, name: str) -> str:
    if not isinstance(value := holder.get(name), str):
        raise s.ValidationError(f"Its {name} must be a string.")
    return value


def _read_content(content: Any, *, text_only: bool) -> str | list[Json]:
    """Text alone becomes a string, which every provider takes."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list) or not all(isinstance(part, dict) for part in content):
        raise s.ValidationError("Its content or output must be a string, or a list of parts.")
    parts = [_read_part(part, text_only=text_only) for part in content]
    return "\n".join(part["text"] for part in parts) if all(part["type"] == "text" for part in parts) else parts


def _read_part(part: Json, *, text_only: bool) -> Json:
    match part.get("type"):
        case "input_text" | "output_text":
            return {"type": "text", "text": _read_string(part, "text")}
        case "refusal":
            return {"type": "text", "text": _read_string(part, "refusal")}
        case other if text_only:
            raise refuse("part", other, "only text outside a user's message")
        case "input_image" if part.get("file_id"):
            raise refuse("field", "file_id", "an image by its image_url")
        case "input_image":
            return {"type": "image_url", "image_url": {"url": _read_string(part, "image_url"), **pick(part, "detail")}}
        case "input_file" if part.get("file_url"):
            raise refuse("field", "file_url", "a file by its file_data or file_id")
        case "input_file":
            return {"type": "file", "file": pick(part, "file_data", "file_id", "filename")}
        case other:
            raise refuse("part", other, "input_text, input_image and input_file")


def list_call_ids(turn: Json) -> set[str]:
    return {call["id"] for call in turn.get("tool_calls", [])}


def join_pieces(pieces: list[Json]) -> list[Json]:
    """The reasoning, the text and the calls that stand together are one chat message."""
    turns: list[Json] = []
    for piece in pieces:
        last = turns[-1] if turns else {}
        if piece["role"] != "assistant":
            turns.append(piece)
        elif last.get("role") != "assistant" or (last["content"] and piece.get("content")):
            turns.append({"content": None} | piece)
        else:
            calls = [*last.get("tool_calls", []), *piece.get("tool_calls", [])]
            last |= piece | ({"tool_calls": calls} if calls else {})
    for turn in turns:
        extras = turn.pop("call_extras", {})
        if "tool_calls" in turn:
            turn["tool_calls"] = [extras.get(call["id"], {}) | call for call in turn["tool_calls"]]
    return [turn for turn in turns if turn["role"] != "assistant" or turn["content"] or "tool_calls" in turn]
