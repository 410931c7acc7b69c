"""Offering the memory tools to a run's model, and carrying out its calls."""

import json
from collections.abc import Sequence
from typing import Any

from rest_framework import serializers as s

from memory.api.errors import summarise
from memory.api.fields import Input, Metadata, Text
from memory.lib.errors import Invalid, TooMany
from memory.models import Memory
from memory.privacy.intake import scrub_for
from memory.privacy.scrubbing import ScrubError
from memory.providers.answers import Json, read_call
from memory.reading.categories import categorise
from memory.tenancy.scope import tenant_scope
from shirube_site.agents import tools
from shirube_site.agents.active_run import ActiveRun
from shirube_site.context.layout import NOTICE

MAX_CALLS_PER_ROUND = 8


class RecallIn(Input):
    query = Text(max_length=2000, help_text="What to look for, as a question or some words.")


class SaveIn(Input):
    content = Text(max_length=2000, help_text="One statement that can be understood on its own.")
    type = s.ChoiceField(Memory.Type.values, required=False, help_text="long_term, unless it is a dated event.")


class GraphIn(Input):
    type = s.CharField(max_length=40, required=False, allow_blank=True, help_text="Such as WORKS_ON, USES or LIVES_IN.")
    depth = s.IntegerField(min_value=1, max_value=3, required=False, help_text="How many steps to follow, up to 3.")

    def get_fields(self) -> dict[str, Any]:
        about = 'A name, or "@user" for the user.'
        return super().get_fields() | {
            side: s.CharField(source=name, max_length=200, required=False, allow_blank=True, help_text=about)
            for side, name in (("from", "source"), ("to", "target"))
        }


TOOLS: dict[str, tuple[type[Input], str]] = {
    "recall_memory": (RecallIn, "Search what is remembered about the user, and the shared knowledge."),
    "save_memory": (SaveIn, "Remember something that the user said, for later conversations."),
    "query_graph": (GraphIn, "List the current facts that fit a pattern: from, type, to. Each part is optional."),
}


def _describe_type(field: Any) -> Json:
    match field:
        case s.BooleanField():
            return {"type": "boolean"}
        case s.IntegerField():
            return {"type": "integer", "minimum": field.min_value, "maximum": field.max_value}
        case s.ChoiceField():
            return {"type": "string", "enum": list(field.choices)}
        case s.ListField():
            return {"type": "array", "items": _describe_type(field.child)}
        case Metadata():
            return {"type": "object"}
    return {"type": "string"}


def describe_arguments(arguments: type[Input]) -> Json:
    """As a JSON schema."""
    fields = arguments().fields
    properties = {key: _describe_type(field) | {"description": field.help_text} for key, field in fields.items()}
    required = [key for key, field in fields.items() if field.required]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


DEFINITIONS = [
    {"type": "function", "function": {"name": name, "description": about, "parameters": describe_arguments(arguments)}}
    for name, (arguments, about) in TOOLS.items()
]


def _list_offered(active: ActiveRun) -> list[str]:
    return [name for name in TOOLS if active.stores or name != "save_memory"]


def list_definitions(active: ActiveRun) -> list[Json]:
    return [tool for tool in DEFINITIONS if read_call(tool)[0] in _list_offered(active)]


def parse_arguments(text: Any) -> Json | None:
    """None unless they are a JSON object within the limits of metadata."""
    try:
        return Metadata().to_internal_value(json.loads(text or "{}"))
    except (ValueError, TypeError, RecursionError, s.ValidationError):
        return None


def use_tools(active: ActiveRun, calls: Sequence[Json]) -> list[Json]:
    """A tool message for each call. A mistake is told to the model, which may try again."""
    messages = []
    for at, call in enumerate(calls):
        name, text = read_call(call)
        arguments = parse_arguments(text)
        try:
            if at >= MAX_CALLS_PER_ROUND:
                active.warn("tool_limit")
                raise Invalid(f"Only {MAX_CALLS_PER_ROUND} calls are carried out at once.")
            result = _use_tool(active, name, arguments)
        except s.ValidationError as error:
            result = {"error": summarise(error)}
        except (Invalid, TooMany, ScrubError) as error:
            result = {"error": str(error)}
        if "error" in result:
            active.warn("tool_failed")
        active.tool_calls.append({"name": name[:100], "arguments": arguments, "result": result})
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result, ensure_ascii=False)})
    return messages


def _use_tool(active: ActiveRun, name: str, arguments: Json | None) -> Json:
    if name not in (offered := _list_offered(active)):
        raise Invalid(f"There is no such tool. The memory tools are: {', '.join(offered)}.")
    if arguments is None:
        raise Invalid("The arguments must be one small JSON object.")
    given, actor, agent = TOOLS[name][0]().run_validation(arguments), active.actor, active.agent
    if name == "save_memory":
        # The writer would do this under the lock that is taken below.
        (given["category"],) = categorise([scrub_for(actor.tenant, given["content"])])
    with tenant_scope(actor.tenant.id):
        given |= {"actor": actor, "user_id": active.lock_user_id()}
        # Under the lock, so that it cannot bring back someone who has just been erased.
        if name == "save_memory":
            result = tools.save_memory(agent_id=agent.name, **given)
    # Outside it, because recall can call a hosted embedding model.
    if name == "recall_memory":
        include = ["graph"] * agent.graph + ["memories", "messages"]
        # The system prompt already has the profile.
        result = tools.recall_memory(include=include, profile=False if agent.memory else None, **given)
    elif name == "query_graph":
        result = tools.query_graph(**given)
    active.quote(result, call=len(active.tool_calls))
    return {"note": NOTICE, **result.data} if name == "query_graph" else result.data
