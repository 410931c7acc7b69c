"""Files in the shapes that ChatGPT, Claude and Claude Code write."""

import io
import json
from itertools import pairwise
from zipfile import ZIP_DEFLATED, ZipFile

WHEN, EPOCH = "2024-03-05T14:30:00Z", 1709649000.0
NO_PARENT = "00000000-0000-4000-8000-000000000000"


def build_zip(files, method=ZIP_DEFLATED):
    data = io.BytesIO()
    with ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes | str) else json.dumps(content))
    return data.getvalue()


def chatgpt_turn(role, *parts, kind="text", **fields):
    content = {"content_type": kind, "parts": list(parts)}
    turn = {"author": {"role": role, "name": None}, "create_time": EPOCH, "content": content}
    return turn | {"recipient": "all", "metadata": {}} | fields


def chatgpt_conversation(name, *turns):
    keys = ["root", *(f"n{number}" for number in range(len(turns)))]
    tree = {"root": {"id": "root", "message": None, "parent": None}}
    for (parent, key), turn in zip(pairwise(keys), turns, strict=True):
        tree[key] = {"id": key, "message": turn, "parent": parent}
    return {"title": None, "create_time": EPOCH, "mapping": tree, "current_node": keys[-1], "conversation_id": name}


def claude_turn(sender, text, **fields):
    turn = {"text": text, "content": [{"type": "text", "text": text}], "sender": sender, "created_at": WHEN}
    return turn | {"attachments": [], "files": []} | fields


def claude_conversation(name, *turns, account="a1"):
    keys = pairwise([NO_PARENT, *(f"m{number}" for number in range(len(turns)))])
    linked = [
        {"uuid": key, "parent_message_uuid": parent} | turn for (parent, key), turn in zip(keys, turns, strict=True)
    ]
    return {"uuid": name, "name": "A title", "created_at": WHEN, "account": {"uuid": account}, "chat_messages": linked}


def code_line(role, content, **fields):
    line = {"type": role, "isSidechain": False, "userType": "external", "cwd": "/app", "sessionId": "s1"}
    return line | {"timestamp": WHEN, "message": {"role": role, "content": content}} | fields


def link_lines(*lines):
    keys = pairwise([None, *(f"u{number}" for number in range(len(lines)))])
    return [{"parentUuid": parent, "uuid": key} | line for (parent, key), line in zip(keys, lines, strict=True)]
