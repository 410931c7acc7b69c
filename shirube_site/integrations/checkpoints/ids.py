"""Tells the ids that a thread needs in order to resume from text that only sits in a field called "id"."""

import re
from functools import lru_cache

from memory.lib.errors import Invalid
from memory.privacy.scrubbing import scrub_text

ID_KEYS = frozenset(
    {"id", "call_id", "checkpoint_id", "message_id", "run_id", "task_id", "tool_call_id", "tool_id", "tool_use_id"}
)

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# The prefixes are those of LangChain and of the model services' messages and tool calls.
_GENERATED_ID = re.compile(
    rf"(?:(?:lc_run|lc|run|call|msg|chatcmpl)[-_]{{1,2}})?{_UUID}(?:-\d{{1,3}})?"
    r"|[0-9a-f]{32}"
    r"|(?:call|chatcmpl|chatcmpl-tool|ci|cmp|cntr|container|ctc|fc|fs|mcp[lr]?|msg|resp|rs|(?:mcp|srv)?toolu|tooluse|ws)"
    r"(?:_bdrk|_vrtx)?[-_](?=\d*[A-Za-z])[A-Za-z0-9]{20,64}"
)
# What LangGraph puts into names: task ids, its savers' channel versions, and the padded positions of a task's path.
_GENERATED_PART = re.compile(rf"{_UUID}|\b0{{20}}\d{{12}}(?:\.[0-9a-f.]{{1,40}})?|\b0{{4}}\d{{6}}\b")


def is_generated_id(value: object) -> bool:
    """Its shape leaves no room for an address or a number of a person's, whatever its digits happen to look like."""
    return isinstance(value, str) and _GENERATED_ID.fullmatch(value) is not None


def check_name(field: str, name: str) -> None:
    """A name that a thread resumes by cannot be rewritten, so one that holds an identifier is refused."""
    if not is_generated_id(name):
        # A colon joins names here. Left in, it would make a node called "password" the label of the next one.
        _check_remainder(field, _GENERATED_PART.sub("x", name).replace(":", " x. "))


# A graph sends the same few names with every step. A refused one raises, and so is never kept here.
@lru_cache(maxsize=4096)
def _check_remainder(field: str, text: str) -> None:
    scrubbed = scrub_text(text)
    if scrubbed != text:
        cause = scrubbed.findings[0].type if scrubbed.findings else "a character that cannot be stored"
        raise Invalid.field(field, f"Names and ids are stored as they are, and this one holds {cause}.")
