"""Reading a chat completion request. Only what Shirube relies on is checked; the rest is the provider's to judge."""

import json
from dataclasses import dataclass
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from memory.api.fields import Id, Input
from memory.content.questions import list_asked
from memory.lib.errors import Invalid
from memory.lib.limits import MAX_MESSAGES, MAX_TEXT_CHARS
from memory.models import Tenant
from memory.privacy.intake import scrub_for, scrub_json_for
from memory.privacy.scrubbing import Asked
from memory.providers.answers import Json, make_sendable
from memory.providers.options import AGENT_OPTIONS, check_inside
from memory.providers.reasoning import THINKING_PARTS, is_opaque, is_signed
from shirube_site.agents.active_run import read_text
from shirube_site.agents.toolbox import parse_arguments

ROLES = ("system", "developer", "user", "assistant", "tool", "function")
# Beside those that an agent can have. No other field is passed on.
CALLERS_OPTIONS = "audio function_call functions metadata modalities moderation prediction response_format tool_choice"
# A gateway or a server hands the fields of these on as arguments.
OPEN_OPTIONS = ("chat_template_kwargs", "reasoning", "thinking")
# These can hold what a person wrote.
TEXT_OPTIONS = ("prediction", "metadata", "prompt_cache_key", *OPEN_OPTIONS)
# The protocol needs these as they are.
STRUCTURE = ("role", "type", "id", "tool_call_id")
MAX_DEPTH = 64


@extend_schema_field(OpenApiTypes.ANY)
class Option(s.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        try:
            if self.field_name in OPEN_OPTIONS:
                check_inside(data)
        except ValueError as error:
            raise s.ValidationError(str(error)) from None
        return super().to_internal_value(data)


@extend_schema_field(OpenApiTypes.OBJECT)
class Turn(s.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Json:
        if not isinstance(data, dict) or data.get("role") not in ROLES:
            raise s.ValidationError(f"Expected an object whose role is one of: {', '.join(ROLES)}.")
        content = data.get("content")
        if content is None and data["role"] in ("assistant", "function"):
            return data
        if not (isinstance(content, str) or (isinstance(content, list) and all(map(_is_part, content)))):
            raise s.ValidationError("Its content must be a string, or a list of parts that each have a type.")
        if data["role"] == "user" and len(read_text(data)) > MAX_TEXT_CHARS:
            raise s.ValidationError(f"Its text is over the limit of {MAX_TEXT_CHARS} characters.")
        return data


def _is_part(part: Any) -> bool:
    has_type = isinstance(part, dict) and isinstance(part.get("type"), str)
    return has_type and (part["type"] != "text" or isinstance(part.get("text"), str))


class ChatCompletionIn(Input):
    model = s.CharField(max_length=100, help_text="An agent's name.")
    messages = s.ListField(child=Turn(), allow_empty=False, max_length=MAX_MESSAGES)
    user = Id(required=False, help_text="The subject's user_id. It is not sent to the provider.")
    safety_identifier = Id(required=False, help_text="Read as `user` where that is missing.")
    session_id = Id(default=None, help_text="Without it, the session is found from the history that is sent.")
    stream = s.BooleanField(default=False)
    stream_options = s.DictField(child=s.BooleanField(allow_null=True), required=False)
    n = s.IntegerField(min_value=1, max_value=128, required=False, help_text="The first choice is the one stored.")
    tools = s.ListField(child=s.DictField(), required=False)

    def get_fields(self) -> dict[str, Any]:
        options = {name: Option(required=False) for name in sorted([*AGENT_OPTIONS, *CALLERS_OPTIONS.split()])}
        return super().get_fields() | options


@dataclass(frozen=True, repr=False)
class Asking:
    agent_name: str
    user_id: str
    session_id: str | None
    messages: list[Json]
    stream: bool
    wants_usage: bool
    options: Json

    @property
    def allows_more_tools(self) -> bool:
        """A caller who forces or forbids a call, or wants several answers, is not given the memory tools."""
        options = self.options
        return options.get("tool_choice", "auto") == "auto" and options.get("n", 1) == 1 and "functions" not in options


def read_request(shape: type[Input], body: Json, *, user_id: str | None) -> tuple[str, Json]:
    """Whom it is for, and its other fields. `user_id` is the header's, for clients that cannot send `user`."""
    _check_depth(body)
    data = shape().run_validation(body)
    named, fallback = data.pop("user", None), data.pop("safety_identifier", None)
    if user_id and named not in (None, user_id):
        raise Invalid.field("user", "This differs from the Shirube-User header.")
    if not (user_id := user_id or named or fallback):
        raise Invalid.field("user", "Say whose memory to use: pass `user`, or the header Shirube-User.")
    try:
        return user_id, make_sendable(data)
    except ValueError:
        raise Invalid("The body holds a number that is out of range.") from None


def read_asking(body: Json, *, user_id: str | None) -> Asking:
    user_id, data = read_request(ChatCompletionIn, body, user_id=user_id)
    stream, wants_usage = data.pop("stream"), bool(data.get("stream_options", {}).get("include_usage"))
    if not stream:
        data.pop("stream_options", None)
    return Asking(data.pop("model"), user_id, data.pop("session_id"), data.pop("messages"), stream, wants_usage, data)


def _check_depth(body: Json) -> None:
    level: list[Any] = [body]
    for _ in range(MAX_DEPTH):
        inside = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        level = [child for child in inside if isinstance(child, dict | list)]
    if level:
        raise Invalid(f"The body is nested deeper than the limit of {MAX_DEPTH} levels.")


def scrub_request(tenant: Tenant, request: Json, asked: Asked = ()) -> Json:
    """For a tenant with `scrub_model_input`. What cannot be scrubbed is refused rather than sent.

    `asked` is what the person's last turns answer. Its question may be in the stored session, and not in the request.
    """
    for at, message in enumerate(request["messages"]):
        parts = message["content"] if isinstance(message.get("content"), list) else []
        readable = ("text", "refusal", *(THINKING_PARTS if message["role"] == "assistant" else ()))
        if any(part["type"] not in readable for part in parts):
            problem = "This tenant scrubs what the model is sent, and an image, a sound or a file cannot be scrubbed."
            raise Invalid.field(f"messages.{at}.content", problem)
    turns = [(message["role"], read_text(message)) for message in request["messages"]]
    questions = list_asked(turns)
    if not any(role == "assistant" for role, _ in turns):
        questions = [asked if role == "user" else () for role, _ in turns]
    messages = [_scrub(tenant, message, asked=own) for message, own in zip(request["messages"], questions, strict=True)]
    options = {name: _scrub(tenant, request[name]) for name in TEXT_OPTIONS if name in request}
    return request | options | {"messages": messages}


def _scrub(tenant: Tenant, value: Any, key: str = "", asked: Asked = ()) -> Any:
    if isinstance(value, dict):
        return {
            name: inner if is_opaque(value, name) else _scrub(tenant, inner, name, asked)
            for name, inner in value.items()
        }
    if isinstance(value, list):
        # A provider refuses reasoning that no longer fits its signature, so such a block is left out.
        pairs = ((inner, _scrub(tenant, inner, asked=asked)) for inner in value)
        return [scrubbed for inner, scrubbed in pairs if scrubbed == inner or not is_signed(inner)]
    if not isinstance(value, str) or key in STRUCTURE:
        return value
    # Arguments and tool results are JSON in a string. Its escapes could hide a value, and it has to stay valid.
    if value.startswith("{") and (parsed := parse_arguments(value)):
        scrubbed = scrub_json_for(tenant, parsed)
        return json.dumps(scrubbed, ensure_ascii=False) if scrubbed.findings else value
    text = scrub_for(tenant, value, asked if key in ("content", "text") else ())
    # A placeholder's brackets are not allowed in a name.
    return text.replace("<", "").replace(">", "") if key == "name" else text
