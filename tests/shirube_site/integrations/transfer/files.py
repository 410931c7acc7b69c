"""The same content in each format."""

import json
import sqlite3
from contextlib import closing

from tests.shirube_site.integrations.transfer import app_files as apps

COLUMNS = "id, user_id, agent_id, memory_type, content, metadata, embedding, created_at, expires_at, access_count"


def build_sqlite(*rows, script=f"CREATE TABLE agent_memories ({COLUMNS})"):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        for row in rows:
            database.execute(f"INSERT INTO agent_memories ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
        database.commit()
        return database.serialize()


def build_export(user_id, content, created_at):
    memory = {"id": "1", "content": content, "scope": "user", "type": "long_term", "created_at": created_at}
    return {"format": "shirube-subject", "version": 1, "user_id": user_id, "provided": {"memories": [memory]}}


def turns(*contents, **fields):
    return [{"role": "user", "content": content} | fields for content in contents]


def as_lines(*values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


def counts(report):
    """Such as {"messages added": 2}, without the noughts."""
    return {f"{kind} {what}": n for kind, tally in report.counts.items() for what, n in tally.items() if n}


FORMATS = {
    "export": lambda user, text, date: json.dumps(build_export(user, text, date)).encode(),
    "mem0": lambda user, text, date: json.dumps(
        {"results": [{"id": "1", "memory": text, "user_id": user, "created_at": date}]}
    ).encode(),
    "chat": lambda user, text, date: as_lines({"user_id": user, "messages": turns(text, created_at=date)}).encode(),
    "csv": lambda user, text, date: f'user_id,content,created_at\n{user},"{text}",{date}\n'.encode(),
    "chatgpt": lambda user, text, date: apps.build_zip(
        {
            "conversations.json": [
                apps.chatgpt_conversation("c1", apps.chatgpt_turn("user", text, create_time=date)) | {"user_id": user}
            ]
        }
    ),
    "claude": lambda user, text, date: apps.build_zip(
        {
            "conversations.json": [
                apps.claude_conversation("c2", apps.claude_turn("human", text, created_at=date)) | {"user_id": user}
            ]
        }
    ),
    "claudecode": lambda user, text, date: as_lines(
        apps.code_line("user", text, timestamp=date, user_id=user)
    ).encode(),
    "sqlite": lambda user, text, date: build_sqlite({"user_id": user, "content": text, "created_at": date}),
}
