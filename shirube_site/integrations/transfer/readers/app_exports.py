"""The data exports of ChatGPT and Claude: what their files hold, once parsed."""

from typing import Any

from shirube_site.integrations.transfer.readers import chatgpt, claude
from shirube_site.integrations.transfer.readers.chats import read_chats
from shirube_site.integrations.transfer.readers.json_text import dig
from shirube_site.integrations.transfer.rows import Contents, Place

Items = list[tuple[Place, Any]]


def is_from_app(value: Any) -> bool:
    return chatgpt.is_chatgpt(value) or claude.is_claude(value) or claude.is_notes(value)


def read_app_export(contents: Contents, items: Items) -> None:
    items = _keep_accounts_apart(contents, _drop_copies(contents, items))
    trees = [(place, value) for place, value in items if chatgpt.is_chatgpt(value)]
    contents.format = "ChatGPT export" if trees else "Claude export"
    chats = []
    for place, value in items:
        if claude.is_notes(value):
            claude.read_notes(contents, place, value)
        elif claude.is_claude(value):
            chats.append((place, claude.read_conversation(contents, value)))
        else:
            chats.append((place, chatgpt.read_conversation(contents, value) if chatgpt.is_chatgpt(value) else value))
    read_chats(contents, chats)
    chatgpt.read_profiles(contents, trees)


def _drop_copies(contents: Contents, items: Items) -> Items:
    """A folder can hold a ZIP beside what was unpacked from it, or two exports. The later copy of each is kept."""
    latest: dict[str, int] = {}
    for at in sorted(range(len(items)), key=lambda at: _read_first(items[at][1], "update_time", "updated_at")):
        latest[_read_first(items[at][1], "conversation_id", "id", "uuid") or f"item {at}"] = at
    if len(latest) < len(items):
        contents.skipped["copies of a conversation"] += len(items) - len(latest)
    return [items[at] for at in sorted(latest.values())]


def _keep_accounts_apart(contents: Contents, items: Items) -> Items:
    """The export of a Claude team holds all of its members, who must not become one person."""
    accounts = [_read_first(dig(value, "account"), "uuid") or _read_first(value, "account_uuid") for _, value in items]
    if len(set(filter(None, accounts))) < 2:
        return items
    contents.note("The export holds several people. Each has the id of their account, as in users.json.")
    return [
        (place, {"user_id": account} | value if account else value)
        for (place, value), account in zip(items, accounts, strict=True)
    ]


def _read_first(value: Any, *keys: str) -> str:
    return next((str(value[key]) for key in keys if dig(value, key)), "")
