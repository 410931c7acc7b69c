"""ChatGPT's conversations, as the person last saw them."""

import re
from typing import Any

from shirube_site.integrations.transfer.readers.branches import follow_branch
from shirube_site.integrations.transfer.readers.chats import join_parts
from shirube_site.integrations.transfer.readers.json_text import dig, rewrite
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

# The app shows these marks as links, cards and names. An entity's is ["kind", "name", ...].
_NAMED = re.compile(
    '\ue200(?:entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"|url\ue202([^\ue200-\ue202]*))[^\ue200\ue201]*\ue201'
)
_MARK = re.compile(" ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[^【】†]*†[^【】]*】")


def is_chatgpt(value: Any) -> bool:
    return isinstance(dig(value, "mapping"), dict) and (
        "current_node" in value or any(dig(node, "message") for node in value["mapping"].values())
    )


def read_conversation(contents: Contents, conversation: dict[str, Any]) -> dict[str, Any]:
    """As a plain transcript."""
    tree = conversation["mapping"]
    messages = {key: node["message"] for key, node in tree.items() if isinstance(dig(node, "message"), dict)}
    leaf = conversation.get("current_node")
    if not isinstance(leaf, str) or leaf not in tree:
        leaf = max(reversed(messages), key=lambda key: str(messages[key].get("create_time") or ""), default=None)
    turns = []
    for message in follow_branch(contents, messages, {key: dig(node, "parent") for key, node in tree.items()}, leaf):
        if not _is_shown(message):
            contents.skipped["turns that the app does not show, such as its reasoning and its use of tools"] += 1
            continue
        role, content = dig(message, "author", "role"), message.get("content")
        text = join_parts(contents, content)
        if text and role == "assistant":
            text = _MARK.sub("", _NAMED.sub(r"\1\2", text))
        turns.append(
            rewrite(
                message, role=role, content=content if text is None else text, created_at=message.get("create_time")
            )
        )
    return conversation | {"messages": turns}


def _is_shown(message: dict[str, Any]) -> bool:
    """An attachment's text comes as a tool's turn, or as a hidden one of the user's."""
    return (
        dig(message, "author", "role") not in ("system", "tool")
        and not dig(message, "metadata", "is_visually_hidden_from_conversation")
        and message.get("recipient") in (None, "", "all")
        and message.get("channel") != "analysis"
        and dig(message, "content", "content_type") in (None, "text", "multimodal_text")
    )


def read_profiles(contents: Contents, conversations: list[tuple[Place, dict[str, Any]]]) -> None:
    """What the person wrote about themselves in their custom instructions. Every conversation has a copy."""
    profiles = {}
    for place, conversation in sorted(conversations, key=lambda item: str(item[1].get("create_time") or "")):
        for node in conversation["mapping"].values():
            text = dig(node, "message", "metadata", "user_context_message_data", "about_user_message")
            if isinstance(text, str) and text.strip():
                data = {"content": text.strip(), "created_at": conversation.get("create_time")}
                profiles[text.strip()] = Row(Kind.MEMORY, place, data | {"user_id": conversation.get("user_id")})
    contents.rows += profiles.values()
