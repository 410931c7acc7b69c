"""Reading a request of the Responses protocol, and putting its options in the words of chat completions."""

from dataclasses import dataclass
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from memory.api.fields import Id, Input, Text
from memory.lib.errors import Invalid
from memory.lib.limits import MAX_BODY_BYTES
from memory.providers.answers import Json
from shirube_site.integrations.chat.parsing import Asking, Option, read_request
from shirube_site.integrations.responses.input_items import InputItems, pick, refuse

# Chat completions have these under the same names.
SAME_OPTIONS = (
    *("temperature", "top_p", "parallel_tool_calls", "service_tier"),
    *("prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"),
)
# Each with the values that ask for nothing, and what to do instead.
UNSERVED: dict[str, tuple[tuple[Any, ...], str]] = {
    "background": ((False,), "Wait for the answer, or stream it."),
    "conversation": ((), "Pass previous_response_id, or session_id."),
    "prompt": ((), "Pass instructions, or give them to the agent."),
    "context_management": (([],), "Shorten the input yourself."),
    "truncation": (("disabled",), "Shorten the input yourself."),
    "top_logprobs": ((0,), "Use chat completions."),
    "moderation": ((), "Use chat completions."),
}
# Those that the answer repeats, with what it says if they were not given.
ECHOED: Json = {
    **dict.fromkeys(["instructions", "max_output_tokens", "previous_response_id", "reasoning", "temperature", "top_p"]),
    "metadata": {},
    "parallel_tool_calls": True,
    "text": {"format": {"type": "text"}},
    "tool_choice": "auto",
    "tools": [],
}


@extend_schema_field(OpenApiTypes.OBJECT)
class FunctionTool(s.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Json:
        if not isinstance(data, dict):
            raise s.ValidationError("Expected an object.")
        if data.get("type") != "function":
            raise refuse("tool", data.get("type"), "function tools")
        if not isinstance(data.get("name"), str):
            raise s.ValidationError("Its name must be a string.")
        for name in ("async", "defer_loading"):
            if data.get(name):
                raise refuse("field", name, "functions that are offered at once, and answered in the next request")
        return data


@extend_schema_field({"oneOf": [{"type": "string", "enum": ["auto", "none", "required"]}, {"type": "object"}]})
class ToolChoice(s.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Any:
        match data:
            case "auto" | "none" | "required" | {"type": "function", "name": str()}:
                return data
            case {"type": "allowed_tools", "mode": "auto" | "required", "tools": list(tools)}:
                return data | {"tools": [FunctionTool().to_internal_value(tool) for tool in tools]}
        kind = data.get("type") if isinstance(data, dict) else data
        raise refuse("choice", kind, "auto, none, required, a function by its name, and allowed_tools")


class ReasoningIn(Input):
    effort = s.CharField(max_length=20, required=False)
    summary = s.ChoiceField(["auto", "concise", "detailed"], required=False, help_text="It changes nothing.")


class TextFormatIn(Input):
    type = s.ChoiceField(["text", "json_object", "json_schema"])
    name = s.CharField(required=False)
    description = s.CharField(required=False, allow_blank=True)
    schema = s.DictField(required=False)
    strict = s.BooleanField(required=False)


class TextIn(Input):
    format = TextFormatIn(required=False)
    verbosity = s.CharField(max_length=20, required=False)


class ResponseIn(Input):
    model = s.CharField(max_length=100, help_text="An agent's name.")
    input = InputItems(required=False)
    instructions = Text(max_length=MAX_BODY_BYTES, required=False, allow_blank=True)
    user = Id(required=False, help_text="The subject's user_id. It is not sent to the provider.")
    safety_identifier = Id(required=False, help_text="Read as `user` where that is missing.")
    session_id = Id(default=None, help_text="Without it, the session is that of the conversation that is continued.")
    previous_response_id = Id(required=False)
    store = s.BooleanField(
        default=True, help_text="Whether it can be continued by its id. Memory is stored either way."
    )
    stream = s.BooleanField(default=False)
    stream_options = s.DictField(required=False, help_text="It changes nothing.")
    tools = s.ListField(child=FunctionTool(), required=False)
    tool_choice = ToolChoice(required=False)
    parallel_tool_calls = s.BooleanField(required=False)
    max_tool_calls = s.IntegerField(required=False, help_text="It counts only hosted tools, so it changes nothing.")
    max_output_tokens = s.IntegerField(min_value=1, required=False)
    temperature = s.FloatField(required=False)
    top_p = s.FloatField(required=False)
    text = TextIn(required=False)
    reasoning = ReasoningIn(required=False)
    include = s.ListField(child=s.ChoiceField(["reasoning.encrypted_content"]), required=False)
    metadata = s.DictField(child=s.CharField(allow_blank=True), required=False, help_text="Repeated, and not stored.")

    def get_fields(self) -> dict[str, Any]:
        unserved = {name: Option(required=False, help_text="Not served: a 400.") for name in UNSERVED}
        return {name: Option(required=False) for name in SAME_OPTIONS} | unserved | super().get_fields()


@dataclass(frozen=True, repr=False)
class ResponseAsking(Asking):
    """Its `messages` are empty until `continuing` has made them from the rest."""

    instructions: str
    pieces: list[Json]
    previous_id: str | None
    continuable: bool
    tool_choice: Any
    echo: Json

    @property
    def allows_more_tools(self) -> bool:
        return self.tool_choice == "auto"


def read_response_asking(body: Json, *, user_id: str | None) -> ResponseAsking:
    user_id, data = read_request(ResponseIn, body, user_id=user_id)
    for name, (harmless, advice) in UNSERVED.items():
        if name in data and data[name] not in harmless:
            raise Invalid.field(name, f"Shirube cannot serve this. {advice}")
    if not data.get("input") and "previous_response_id" not in data:
        raise Invalid.field("input", "Give a string, or at least one item.")
    echo = ECHOED | pick(data, *ECHOED)
    return ResponseAsking(
        agent_name=data["model"],
        user_id=user_id,
        session_id=data["session_id"],
        messages=[],
        stream=data["stream"],
        wants_usage=True,
        options=_translate_options(data),
        instructions=data.get("instructions", ""),
        pieces=data.get("input", []),
        previous_id=echo["previous_response_id"],
        continuable=data["store"],
        tool_choice=echo["tool_choice"],
        echo=echo,
    )


def _translate_options(data: Json) -> Json:
    text, choice = data.get("text", {}), data.get("tool_choice")
    options = pick(data, *SAME_OPTIONS) | {
        "max_tokens": data.get("max_output_tokens"),
        "reasoning_effort": data.get("reasoning", {}).get("effort"),
        "verbosity": text.get("verbosity"),
        "response_format": _translate_format(text.get("format", {})),
    }
    if data.get("tools"):
        options |= {"tools": list(map(_translate_tool, data["tools"])), "tool_choice": _translate_choice(choice)}
    elif choice in (None, "auto", "none"):
        # Chat completions refuse it where there are no tools.
        options.pop("parallel_tool_calls", None)
    else:
        raise Invalid.field("tool_choice", "It asks for a call, and there are no tools.")
    return pick(options, *options)


def _translate_format(given: Json) -> Json | None:
    if given.get("type") == "json_schema":
        return {"type": "json_schema", "json_schema": pick(given, "name", "description", "schema", "strict")}
    return {"type": "json_object"} if given.get("type") == "json_object" else None


def _translate_tool(tool: Json) -> Json:
    return {"type": "function", "function": pick(tool, "name", "description", "parameters", "strict")}


def _translate_choice(choice: Any) -> Any:
    if not isinstance(choice, dict):
        return choice
    if choice["type"] == "function":
        return _translate_tool(choice)
    allowed = {"mode": choice["mode"], "tools": list(map(_translate_tool, choice["tools"]))}
    return {"type": "allowed_tools", "allowed_tools": allowed}
