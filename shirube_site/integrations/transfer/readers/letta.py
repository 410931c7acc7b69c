"""A Letta agent file (.af): one agent with `core_memory` or, in later versions, lists of `agents` and `blocks`.

Only blocks and messages are read. The system prompt, tools and settings are the agent's, and can hold credentials.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from memory.lib.limits import MAX_ID_CHARS
from memory.privacy.scrubbing.policy import SECRET
from shirube_site.integrations.transfer.readers.json_text import locate
from shirube_site.integrations.transfer.readers.letta_notes import describe_note, split_block
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

Json = dict[str, Any]

# These answer in plain text. The text of any other agent is its inner monologue, and it answers with `send_message`.
PLAIN_SPEAKERS = ("letta_v1_agent", "react_agent")
EVENTS = ("heartbeat", "login", "system_alert")
NOT_THE_USER = ("[This is an automated system message", "[Incoming message from agent")
# Letta opens every conversation with this thought, and a greeting that no model wrote.
BOOT = "Bootup sequence complete."
# A shorter value is a setting, such as "true", and would be found in ordinary words.
MIN_SECRET_CHARS = 8

NO_PASSAGES = "An agent file does not hold archival memory. Only the passages that its messages saved were imported."
SEVERAL_AGENTS = "The file has several agents. All that they know of a person was taken to be about the same one."
_REMINDER = re.compile(r"<system-reminder>.*?(?:</system-reminder>|\Z)", re.DOTALL)


def _decode(value: Any) -> Json:
    """Letta packs objects into strings: events, arguments, and sometimes the whole file."""
    try:
        value = json.loads(value, strict=False) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _list(item: Json, key: str) -> list[Any]:
    return value if isinstance(value := item.get(key), list) else []


def is_agent_file(value: Any) -> bool:
    file = _decode(value)
    return isinstance(file.get("core_memory"), list) or (isinstance(file.get("agents"), list) and "blocks" in file)


def read_agent_file(contents: Contents, place: Place, value: Any) -> Contents:
    contents.format = "Letta agent file"
    _AgentFile(contents, place, _decode(value)).read()
    return contents


def _list_secrets(agents: list[Json]) -> Iterator[Any]:
    for agent in agents:
        for variables in (agent.get("tool_exec_environment_variables"), agent.get("secrets")):
            if isinstance(variables, dict):
                yield from variables.values()
            elif isinstance(variables, list):
                yield from (_decode(variable).get("value") for variable in variables)


def _read_text(message: Json) -> str:
    """Without images and reasoning."""
    parts = [_decode(part) for part in _list(message, "content")]
    texts = [part.get("text") for part in parts if part.get("type", "text") == "text"] or [message.get("content")]
    return "\n".join(
        _unpack(text) if message.get("role") == "user" else text for text in texts if isinstance(text, str)
    )


def _unpack(text: str) -> str:
    """What the person wrote, of a text that has the user's role."""
    packed = _decode(text)
    if packed.get("type") == "user_message":
        text = str(packed.get("message") or "")
    elif packed.get("type") in EVENTS or {"type", "time"} <= packed.keys():
        return ""
    return "" if text.startswith(NOT_THE_USER) else _REMINDER.sub("", text)


def _list_arguments(message: Json, tool: str, name: str) -> list[str]:
    functions = [_decode(_decode(call).get("function")) for call in _list(message, "tool_calls")]
    values = [_decode(function.get("arguments")).get(name) for function in functions if function.get("name") == tool]
    return [value for value in values if isinstance(value, str) and value.strip()]


class _AgentFile:
    def __init__(self, contents: Contents, place: Place, file: Json) -> None:
        self.contents, self.place, self.file = contents, place, file
        self.agents = [agent for _, agent in self._list_objects(file, "agents")] if "agents" in file else [file]
        secrets = {each for each in _list_secrets(self.agents) if isinstance(each, str)}
        self.secrets = sorted((each for each in secrets if len(each) >= MIN_SECRET_CHARS), key=len, reverse=True)
        # For blocks with no date. Not the file's own, or an export made after an erasure would bring the person back.
        dates = [_decode(each).get("created_at") for agent in self.agents for each in _list(agent, "messages")]
        self.last_active = max(filter(None, dates), key=str, default=None)

    def _list_objects(self, item: Json, key: str) -> Iterator[tuple[Place, Json]]:
        for number, value in enumerate(_list(item, key), 1):
            place = locate(value, f"{key} {number}", self.place)
            if isinstance(value, dict):
                yield place, value
            else:
                self.contents.refuse(place, "Expected a JSON object.")

    def _hide(self, text: str) -> str:
        """The scrubber knows a secret only by its shape or its label, and these may have neither."""
        for secret in self.secrets:
            text = text.replace(secret, f"<{SECRET}>")
        return text

    def read(self) -> None:
        self.contents.note(NO_PASSAGES)
        inline = [(agent, key) for agent in self.agents for key in ("core_memory", "memory_blocks")]
        for item, key in [(self.file, "blocks"), *inline]:
            for place, block in self._list_objects(item, key):
                self._read_block(place, block)
        # What these hear in the user's role comes from other agents.
        helpers = [each for group in _list(self.file, "groups") for each in _list(_decode(group), "agent_ids")]
        talking = [
            each.get("id") not in helpers and "sleeptime" not in str(each.get("agent_type")) for each in self.agents
        ]
        if sum(talking) > 1:
            self.contents.note(SEVERAL_AGENTS)
        for agent, talks in zip(self.agents, talking, strict=True):
            self._read_messages(agent, talks)

    def _read_block(self, place: Place, block: Json) -> None:
        if not isinstance(block.get("value"), str):
            return self.contents.refuse(place, "value: Expected some text.")
        memories = split_block(str(block.get("label") or "notes"), self._hide(block["value"]))
        if memories is None:
            self.contents.skipped["blocks that describe the agent, such as its persona"] += 1
        date = {"created_at": block.get("updated_at") or self.last_active}
        return self.contents.rows.extend(Row(Kind.MEMORY, place, memory | date) for memory in memories or ())

    def _read_messages(self, agent: Json, talks: bool) -> None:
        messages = list(self._list_objects(agent, "messages"))
        # With a name, "I" is the Person of that name, and not the subject.
        speakers = {str(each["name"]) for _, each in messages if each.get("role") == "user" and each.get("name")}
        session = {"session_id": f"letta-{agent.get('name') or 'agent'}"[:MAX_ID_CHARS]}
        for place, message in messages:
            date = {"created_at": message.get("created_at")}
            for passage in _list_arguments(message, "archival_memory_insert", "content"):
                self.contents.rows.append(Row(Kind.MEMORY, place, describe_note(self._hide(passage)) | date))
            if text := self._read_words(agent, message).strip() if talks else "":
                is_user = message.get("role") == "user"
                turn = {"role": "user" if is_user else "assistant", "content": self._hide(text)} | session | date
                name = {"name": message.get("name")} if is_user and len(speakers) > 1 else {}
                self.contents.rows.append(Row(Kind.MESSAGE, place, turn | name))
            else:
                self.contents.skipped["messages that are not conversation, such as heartbeats and calls of tools"] += 1

    @staticmethod
    def _read_words(agent: Json, message: Json) -> str:
        """What the person wrote, or was shown."""
        role, text = message.get("role"), _read_text(message)
        if role == "user":
            return text
        if role not in ("assistant", "approval") or text.startswith(BOOT):
            return ""
        sent = _list_arguments(message, "send_message", "message")
        return "\n".join(sent) or (text if agent.get("agent_type") in PLAIN_SPEAKERS else "")
