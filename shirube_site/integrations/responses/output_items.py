"""A run's answer as a response and its output items. A `reply` is the answer as a chat message."""

import json
import re
from uuid import uuid4

from cryptography.exceptions import InvalidTag

from memory.providers.answers import Json, make_sendable, read_call
from memory.providers.reasoning import TEXT_FIELDS
from memory.tenancy.datakey import seal, unseal
from shirube_site.agents.active_run import ActiveRun
from shirube_site.agents.models import Run
from shirube_site.integrations.responses.input_items import pick

# Every id names its run.
ID = re.compile(r"(?P<kind>resp|msg|rs|fc)_(?P<run>[0-9a-f]{32})(?:_(?P<call>\d{1,4}))?")
PREFIXES = {"message": "msg", "reasoning": "rs"}
# The rest of a message or of a call is the provider's own, such as its reasoning or a signature.
MESSAGE_FIELDS, CALL_FIELDS = ("role", "content", "refusal", "tool_calls"), ("id", "type", "function")
INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}


def read_reply(active: ActiveRun) -> Json:
    answer, calls = active.answers[-1], []
    for call in active.calls_for_caller:
        name, arguments = read_call(call)
        function = {"name": name, "arguments": arguments or "{}"}
        calls.append(
            call | {"id": str(call.get("id") or f"call_{uuid4().hex}"), "type": "function", "function": function}
        )
    said = {"role": "assistant", "content": active.content, "refusal": answer.refusal}
    return make_sendable(answer.reasoning | said | ({"tool_calls": calls} if calls else {}))


def read_reasoning_text(fields: Json) -> str:
    """Of a message, or of a stream's delta."""
    return next((text for name in TEXT_FIELDS if isinstance(text := fields.get(name), str) and text), "")


def read_providers_own(reply: Json) -> Json:
    """What some providers demand back, and the protocol has no place for. `join_pieces` puts it where it was."""
    own = {name: value for name, value in reply.items() if name not in MESSAGE_FIELDS}
    for call in reply.get("tool_calls", []):
        if extras := {name: value for name, value in call.items() if name not in CALL_FIELDS}:
            own.setdefault("call_extras", {})[call["id"]] = extras
    return own


def open_providers_own(run: Run, sealed: str) -> Json:
    """Another provider's is left out, since this run's may refuse it."""
    try:
        provider, own = json.loads(unseal(run.tenant_id, "reasoning", sealed))
    except (InvalidTag, ValueError):
        return {}
    return own if provider == run.provider else {}


def drop_providers_own(turn: Json) -> Json:
    kept = pick(turn, *MESSAGE_FIELDS, "tool_call_id")
    calls = [pick(call, *CALL_FIELDS) for call in turn.get("tool_calls", [])]
    return {"content": None} | kept | ({"tool_calls": calls} if calls else {})


def describe_part(kind: str, text: str) -> Json:
    if kind == "refusal":
        return {"type": kind, "refusal": text}
    return {"type": kind, "text": text} | ({"annotations": [], "logprobs": []} if kind == "output_text" else {})


def describe_item(run: Run, kind: str, parts: list[Json]) -> Json:
    """A message, or reasoning."""
    head = {"id": f"{PREFIXES[kind]}_{run.id.hex}", "type": kind}
    return head | (
        {"role": "assistant", "status": "in_progress", "content": parts} if kind == "message" else {"summary": parts}
    )


def _list_output(run: Run, reply: Json, status: str) -> list[Json]:
    items, calls = [], reply.get("tool_calls", [])
    if own := read_providers_own(reply):
        summary = [describe_part("summary_text", text) for text in [read_reasoning_text(own)] if text]
        sealed = seal(run.tenant_id, "reasoning", json.dumps([run.provider, own]))
        items.append(describe_item(run, "reasoning", summary) | {"encrypted_content": sealed})
    texts = {"output_text": reply.get("content"), "refusal": reply.get("refusal")}
    # Given no message and no call, an agent's loop would ask again and again.
    if (parts := [describe_part(kind, text) for kind, text in texts.items() if text]) or not calls:
        items.append(describe_item(run, "message", parts or [describe_part("output_text", "")]) | {"status": status})
    for at, call in enumerate(calls):
        head = {"id": f"fc_{run.id.hex}_{at}", "type": "function_call", "status": status}
        items.append(head | {"call_id": call["id"], **call["function"]})
    return items


def describe_begun(active: ActiveRun) -> Json:
    run = active.run
    head = {"id": f"resp_{run.id.hex}", "object": "response", "created_at": int(run.created_at.timestamp())}
    rest: Json = {"output": [], "usage": None, "error": None, "incomplete_details": None}
    return head | {"model": active.model, "status": "in_progress"} | rest


def describe_response(active: ActiveRun, reply: Json) -> Json:
    reason = INCOMPLETE.get(active.answers[-1].finish_reason)
    status = "incomplete" if reason else "completed"
    return describe_begun(active) | {
        "status": status,
        "incomplete_details": reason and {"reason": reason},
        "output": _list_output(active.run, reply, status),
        "usage": _describe_usage(active),
    }


def _describe_usage(active: ActiveRun) -> Json:
    def count(group: str, *names: str) -> dict[str, int]:
        details = [found for answer in active.answers if isinstance(found := answer.usage.get(group), dict)]
        return {name: sum(each[name] for each in details if isinstance(each.get(name), int)) for name in names}

    return {
        "input_tokens": active.usage["prompt_tokens"],
        "input_tokens_details": count("prompt_tokens_details", "cached_tokens", "cache_write_tokens"),
        "output_tokens": active.usage["completion_tokens"],
        "output_tokens_details": count("completion_tokens_details", "reasoning_tokens"),
        "total_tokens": active.usage["total_tokens"],
    }
