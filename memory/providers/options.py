"""Request options: the fields of a chat request that a provider, an agent or a caller sets. It needs no Django app."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from memory.lib.errors import Invalid

Json = dict[str, Any]

MAX_OPTIONS_BYTES = 4096
# Two names for one option.
TOKEN_LIMITS = ("max_completion_tokens", "max_tokens")
# Shirube or the caller sets these for each request.
OWNED = """function_call functions messages model n response_format safety_identifier stream stream_options tool_choice
tools user""".split()  # noqa: SIM905
# A list, and not whatever is sent: some gateways read a URL or a key from the body, and a tenant may set neither.
AGENT_OPTIONS = """chat_template_kwargs frequency_penalty logit_bias logprobs max_completion_tokens max_tokens min_p
parallel_tool_calls presence_penalty prompt_cache_key prompt_cache_options prompt_cache_retention reasoning
reasoning_effort repeat_last_n repeat_penalty repetition_penalty seed service_tier stop store temperature thinking top_k
top_logprobs top_p typical_p verbosity web_search_options""".split()  # noqa: SIM905
# Nor inside an option. With the last two, `chat_template_kwargs` can make a server run a template, or stall.
NEVER_INSIDE = ("api_base", "api_key", "base_url", "chat_template", "tokenize")


def read_options(given: Any) -> Json:
    """From an object, or its JSON as someone typed it. Raises ValueError, with a sentence for that person."""
    try:
        options = json.loads(given.strip() or "{}") if isinstance(given, str) else given
        text = json.dumps(options, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        options, text = None, b""
    if not isinstance(options, dict) or b"\\u0000" in text:
        raise ValueError('Give a JSON object, such as {"reasoning_effort": "none"}.')
    if len(text) > MAX_OPTIONS_BYTES or text.count(b"{") + text.count(b"[") > 100:
        raise ValueError("This is over the limit of 4 KiB, or of 100 lists and objects.")
    if owned := [name for name in OWNED if name in options]:
        raise ValueError(f"Leave out {', '.join(owned)}, which Shirube or the caller sets for each request.")
    return options


def read_provider_options(given: Any) -> Json:
    try:
        return read_options(given)
    except ValueError as error:
        raise Invalid.field("options", str(error)) from None


def read_environment_options(text: str) -> Json:
    try:
        return read_options(text)
    except ValueError as error:
        raise ImproperlyConfigured(f"SHIRUBE_CHAT_OPTIONS cannot be used. {error}") from None


def check_inside(option: Any) -> None:
    """For an option that a tenant gives. Raises ValueError."""
    if banned := sorted(set(_list_names(option)).intersection(NEVER_INSIDE)):
        raise ValueError(f"Only the instance's administrator can set {', '.join(banned)}.")


def _list_names(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _list_names(inner)


def add_options(request: Json, *layers: Json) -> Json:
    """An option of a later layer replaces that of an earlier one whole, or removes it if null. The request is last."""
    merged: Json = {}
    for layer in layers:
        # Ollama and DeepSeek know only this name, and ignore the other without a word. See `dialects` for the rest.
        merged |= {"max_tokens" if name in TOKEN_LIMITS else name: value for name, value in layer.items()}
    if any(name in request for name in TOKEN_LIMITS):
        merged.pop("max_tokens", None)
    merged |= request
    # OpenAI refuses it in a request without tools.
    if "tools" not in request and "parallel_tool_calls" not in request:
        merged.pop("parallel_tool_calls", None)
    return {name: value for name, value in merged.items() if value is not None}


def show_options(options: Json) -> str:
    return json.dumps(options, ensure_ascii=False) if options else ""
