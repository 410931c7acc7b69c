"""Which session each imported turn belongs to, and which turns it may repeat.

Turns have no ids, and may have no dates. So they are counted: the second "yes" of a conversation is a repeat only if
its session already holds two. A conversation with no id continues an imported session if it holds all of that
session's turns, so a file that has grown, or whose bad rows were mended, adds only what is new.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from memory.content.new_sources import NewMessage, Turn
from memory.content.questions import MAX_REPLIES, SPOKEN, Said, list_asked, read_last_question
from memory.content.sessions import select_sessions
from memory.models import Message, Session, Tenant
from memory.privacy.intake import scrub_for
from memory.privacy.scrubbing import drop_numbers
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.scope import current_tenant_id
from shirube_site.integrations.transfer.rows import Owner, Row

PREFIX = "import-"


def _conversation_of(row: Row) -> tuple[object, ...]:
    return row.owner, row.data.get("session_id", row.conversation)


def fill_dates(rows: Iterable[Row]) -> None:
    """An undated turn keeps its place: it takes the date of the turn before it, or of the first, or of the whole."""
    conversations = defaultdict(list)
    for row in rows:
        conversations[_conversation_of(row)].append(row.data)
    for turns in conversations.values():
        latest = next((turn["created_at"] for turn in turns if "created_at" in turn), None)
        for turn in turns:
            if date := turn.get("created_at") or latest or turn.get("began_at"):
                turn["created_at"] = date
                latest = latest and date


def assign_sessions(tenant: Tenant, owner: Owner, entries: list[tuple[Row, NewMessage]]) -> None:
    """Give each message its question, `session_id` and `twins`. Call it in the tenant's scope."""
    conversations = defaultdict(list)
    for row, new in entries:
        conversations[_conversation_of(row)].append(new)
    sessions = {session.client_id: session for session in select_sessions(**owner._asdict())}
    imported = None
    for messages in conversations.values():
        _link_questions(tenant, messages, sessions.get(messages[0].session_id or ""))
        own, seen = Counter(new.identify(tenant) for new in messages), Counter[Turn]()
        session_id = messages[0].session_id
        if session_id is None:
            imported = imported or _ImportedSessions([row for name, row in sessions.items() if name.startswith(PREFIX)])
            session_id = imported.take(own)
        elif session_id in sessions and not messages[0].created_at:
            turns = Message.objects.filter(session=sessions[session_id]).values_list("role", "name", "content")
            stored = Counter[Turn]((role, name, drop_numbers(content), None) for role, name, content in turns)
            if not (own <= stored or stored <= own):
                seen = stored  # The next part of a conversation: its "yes" is not the one that is there.
        for new in messages:
            turn = new.identify(tenant)
            new.session_id, new.twins = session_id, seen[turn]
            seen[turn] += 1


def _link_questions(tenant: Tenant, messages: list[NewMessage], session: Session | None) -> None:
    turns = [(new.role, new.content) for new in messages]
    for new, asked in zip(messages, list_asked(turns, partial(_read_earlier, tenant, messages, session)), strict=True):
        new.answer(asked)


def _read_earlier(tenant: Tenant, messages: list[NewMessage], session: Session | None) -> list[Said]:
    """The stored turns before a conversation that goes on with a session.

    If it was imported before, the session has grown since. It must follow the same turns as it did then, or its opening
    answer would be scrubbed in another way, and be stored again with the value in it.
    """
    if session is None:
        return []
    rows = Message.objects.filter(session=session, role__in=SPOKEN).order_by("created_at", "sequence")
    if began_at := messages[0].created_at:
        rows = rows.filter(created_at__lte=began_at)
    stored = [(role, drop_numbers(content)) for role, content in rows.values_list("role", "content")]
    opening = [(new.role, new.content) for new in messages if new.role in SPOKEN][:MAX_REPLIES]
    for at, turn in enumerate(stored):
        earlier = stored[max(0, at - MAX_REPLIES) : at]
        if turn[0] == Message.Role.USER and read_last_question(earlier):
            questions = list_asked([*earlier, *opening])[len(earlier) :]
            again = [
                (role, drop_numbers(scrub_for(tenant, text, asked)))
                for (role, text), asked in zip(opening, questions, strict=True)
            ]
            if all(ours == theirs for ours, theirs in zip(again, stored[at:], strict=False)):
                return earlier
    return stored[-MAX_REPLIES:]


class _ImportedSessions:
    def __init__(self, sessions: list[Session]) -> None:
        names: dict[Any, str] = {session.id: session.client_id for session in sessions}
        self.turns: dict[str, Counter[Turn]] = defaultdict(Counter)
        messages = Message.objects.filter(session__in=names)
        for session, role, name, content, created_at, stored_at in messages.values_list(
            "session", "role", "name", "content", "created_at", "stored_at"
        ):
            date = None if created_at == stored_at else created_at
            self.turns[names[session]][role, name, drop_numbers(content), date] += 1
        # Each is filed under its rarest turn, since thousands may share a system prompt.
        uses = Counter(turn for turns in self.turns.values() for turn in turns)
        self.by_turn = defaultdict(list)
        for session_id, turns in self.turns.items():
            self.by_turn[min(turns, key=uses.__getitem__)].append(session_id)
        self.copies = Counter[str]()

    def take(self, own: Counter[Turn]) -> str:
        """The session that this conversation continues, or else a new id, which is the same for a parallel import."""
        digest = keyed_hash(current_tenant_id(), "import", json.dumps(list(own.items()), default=str))[-24:]
        self.copies[digest] += 1
        session_id = f"{PREFIX}{digest}-{self.copies[digest]}"
        if session_id not in self.turns:
            untaken = (name for turn in own for name in self.by_turn.get(turn, ()) if name in self.turns)
            within = (name for name in untaken if self.turns[name] <= own)
            session_id = max(within, key=lambda name: self.turns[name].total(), default=session_id)
        self.turns.pop(session_id, None)
        return session_id
