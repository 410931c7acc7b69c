"""Scrubs a graph's state without breaking it.

Every key and value goes through the scrubber, with three exceptions, each known by its shape and never by its key
alone: generated ids, the client's type marks, and what a model's service has signed or encrypted.
Channel names are checked rather than rewritten.
"""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from memory.content.questions import Said
from memory.lib.errors import Invalid
from memory.models import Tenant
from memory.privacy.intake import Intake, scrub_for, scrub_json_for
from memory.privacy.scrubbing import Asked, Finding, ScrubbedJson
from memory.privacy.scrubbing.results import seal_json
from memory.tenancy.datakey import keyed_hash
from shirube_site.integrations.checkpoints.blobs import TYPE_KEY, count_values, is_signature, refuse_blobs
from shirube_site.integrations.checkpoints.ids import ID_KEYS, check_name, is_generated_id
from shirube_site.integrations.checkpoints.signatures import CALL_NOTES, drop_edited_reasoning
from shirube_site.integrations.checkpoints.turns import AnswerScrubber, read_conversation

# Each value costs a pass of the scrubber, however short it is.
MAX_NEW_VALUES = 50_000

_TYPE_NAME = re.compile(r"[A-Za-z_]{1,64}")
# Letters only, so that no later scrubbing reads a number in them.
_HEX_TO_LETTERS = str.maketrans("0123456789", "ghijklmnop")


def _is_kept(holder: dict[str, Any], key: str, under: str) -> bool:
    value = holder[key]
    if key == TYPE_KEY:
        return isinstance(value, str) and _TYPE_NAME.fullmatch(value) is not None
    return ((key in ID_KEYS or under in CALL_NOTES) and is_generated_id(value)) or is_signature(holder, key, under)


def _hide_kept(value: Any, under: str = "") -> Any:
    if isinstance(value, dict):
        return {key: None if _is_kept(value, key, under) else _hide_kept(item, key) for key, item in value.items()}
    return [_hide_kept(item) for item in value] if isinstance(value, list) else value


def _list_pieces(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class StateScrubber:
    """For one request."""

    def __init__(self, tenant: Tenant, thread_id: str, read_state: Callable[[], Any] = dict) -> None:
        """`read_state` gives the thread's latest state. It is called only if a message may answer a question there."""
        self.read_earlier: Callable[[], list[Said]] = cache(lambda: read_conversation(read_state()))
        self.tenant = tenant
        self.thread_id = thread_id
        self.values_left = MAX_NEW_VALUES

    def scrub_channels(
        self, field: str, channels: Mapping[str, Any], known: Mapping[str, Any] | None = None
    ) -> ScrubbedJson:
        """`known` is a state that this policy has scrubbed. What it holds, such as earlier messages, is not reread."""
        scrubbed: dict[str, Any] = {}
        findings: list[Finding] = []

        def scrub_answer(text: str, asked: Asked) -> str:
            answer = scrub_for(self.tenant, text, asked)
            findings.extend(answer.findings)
            return str(answer)

        for channel, value in channels.items():
            check_name(field, channel)
            count_values(field, value)
        answers = AnswerScrubber(scrub_answer, cache(lambda: read_conversation(channels) or self.read_earlier()))
        for channel, sent in channels.items():
            value = answers.scrub_value(sent, channel)
            clean = {json.dumps(piece) for piece in _list_pieces((known or {}).get(channel))}
            pieces = list(_list_pieces(value))
            new = {at: piece for at, piece in enumerate(pieces) if json.dumps(piece) not in clean}
            if new:
                # The channel's name is the label of its value: a channel called "password" holds one.
                result = self._scrub(field, {channel: list(new.values())})
                findings += result.findings
                for at, piece in zip(new, *result.values(), strict=True):
                    pieces[at] = piece
            scrubbed[channel] = pieces if isinstance(value, list) else pieces[0]
        return seal_json(scrubbed, findings)

    def scrub_metadata(self, metadata: dict[str, Any]) -> ScrubbedJson:
        """`parents` maps the namespace of each enclosing graph to its checkpoint's id."""
        parents = metadata.get("parents")
        if not isinstance(parents, dict) or not all(isinstance(parent, str) for parent in parents.values()):
            return self._scrub("metadata", metadata)
        for name in (*parents, *parents.values()):
            check_name("metadata.parents", name)
        scrubbed = self._scrub("metadata", metadata | {"parents": None})
        return seal_json({**scrubbed, "parents": parents}, scrubbed.findings)

    def describe_intake(self, original: Any, *parts: ScrubbedJson) -> Intake:
        """What `record_scrubbing` needs to know of one stored row."""
        blank = scrub_for(self.tenant, "")
        findings = [finding for part in parts for finding in part.findings]
        return Intake(json.dumps(original) if findings else "", blank, blank, blank, seal_json({}, findings))

    def _scrub(self, field: str, value: dict[str, Any]) -> ScrubbedJson:
        self.values_left -= count_values(field, value, depth=-2)
        if self.values_left < 0:
            raise Invalid.field(field, f"Over the limit of {MAX_NEW_VALUES:,} new values in one request.")
        scrubbed = scrub_json_for(self.tenant, _hide_kept(value))
        refuse_blobs(field, restored := self._restore_kept(value, scrubbed))
        return seal_json(restored, scrubbed.findings)

    def _restore_kept(self, original: Any, scrubbed: Any, key: str = "") -> Any:
        if isinstance(original, dict):
            restored = {}
            for (inner, before), (name, after) in zip(original.items(), scrubbed.items(), strict=True):
                name = inner if key in CALL_NOTES and is_generated_id(inner) else name
                restored[name] = before if _is_kept(original, inner, key) else self._restore_kept(before, after, inner)
            return drop_edited_reasoning(original, restored)
        if isinstance(original, list):
            return [self._restore_kept(*pair) for pair in zip(original, scrubbed, strict=True)]
        if key in ID_KEYS and scrubbed != original:
            # LangGraph takes two messages with one id for one message, so the placeholders must differ as the ids did.
            digest = keyed_hash(self.tenant.id, "scrubbed_id", json.dumps([self.thread_id, original]))
            return f"{scrubbed}#{digest[-12:].translate(_HEX_TO_LETTERS)}"
        return scrubbed
