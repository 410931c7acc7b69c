"""Which session each imported turn belongs to, and which turns it may repeat.

Turns have no ids, and may have no dates. So they are counted: the second "yes" of a conversation is a repeat only if
its session already holds two. A conversation with no id continues an imported session if it holds all of that
session's turns, so a file that has grown, or whose bad rows were mended, adds only what is new.
"""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from functools import partial
from uuid import UUID

from memory.content.new_sources import NewMessage, Turn
from memory.content.questions import MAX_REPLIES, SPOKEN, Said, list_asked, read_last_question
from memory.content.sessions import select_sessions
from memory.models import Message, Tenant
from memory.privacy.scrubbing import drop_numbers
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.scope import current_tenant_id
from shirube_site.integrations.transfer.rows import Owner, Row
from shirube_site.integrations.transfer.stored_turns import StoredTurns, identify_stored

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
    """Give each message its question, its `session_id`, and what it `repeats`. Call it in the tenant's scope."""
    conversations = defaultdict(list)
    for row, new in entries:
        conversations[_conversation_of(row)].append(new)
    named = {messages[0].session_id for messages in conversations.values()}
    sessions = [
        session
        for session in select_sessions(**owner._asdict())
        if session.client_id in named or (None in named and session.client_id.startswith(PREFIX))
    ]
    stored = StoredTurns(tenant, owner, sessions)
    for messages in conversations.values():
        _link_questions(stored, messages)
    stored.recognise(new for _, new in entries)
    imported = _ImportedSessions(stored)
    for messages in conversations.values():
        turns = [new.identify(tenant) for new in messages]
        session_id = messages[0].session_id or imported.take(turns)
        _pair_turns(stored, session_id, dict(zip(messages, turns, strict=True)))


def _pair_turns(stored: StoredTurns, session_id: str, turns: dict[NewMessage, Turn]) -> None:
    first = next(iter(turns))
    rows = {row.id: identify_stored(row, dated=bool(first.created_at)) for row in stored.by_session.get(session_id, ())}
    ours, theirs = stored.count(turns.values()), stored.count(rows.values())
    # The next part of a conversation: its "yes" is not the one that is there.
    is_next_part = first.session_id and not first.created_at and not (ours <= theirs or theirs <= ours)
    unpaired: dict[Turn, deque[UUID]] = defaultdict(deque)
    for row_id, turn in () if is_next_part else rows.items():
        unpaired[stored.key(turn)].append(row_id)
    seen = Counter(rows.values())
    for new, turn in turns.items():
        new.session_id = session_id
        if waiting := unpaired[stored.key(turn)]:
            new.repeats = waiting.popleft()
        else:
            new.twins = seen[turn]
            seen[turn] += 1


def _link_questions(stored: StoredTurns, messages: list[NewMessage]) -> None:
    turns = [(new.role, new.content) for new in messages]
    for new, asked in zip(messages, list_asked(turns, partial(_read_earlier, stored, messages)), strict=True):
        new.answer(asked)


def _read_earlier(stored: StoredTurns, messages: list[NewMessage]) -> list[Said]:
    """The stored turns before a conversation that goes on with a session.

    If it was imported before, the session has grown since. It must follow the same turns as it did then, or its opening
    answer would be scrubbed in another way, and be stored again with the value in it.
    """
    began_at, session = messages[0].created_at, stored.by_session.get(messages[0].session_id or "", ())
    rows = [row for row in session if row.role in SPOKEN and not (began_at and row.created_at > began_at)]
    rows.sort(key=lambda row: row.created_at)
    said = [(row.role, drop_numbers(row.content)) for row in rows]
    opening = [(new.role, new.content) for new in messages if new.role in SPOKEN][:MAX_REPLIES]
    for at, row in enumerate(rows):
        earlier = said[max(0, at - MAX_REPLIES) : at]
        if row.role == Message.Role.USER and read_last_question(earlier):
            questions = list_asked([*earlier, *opening])[len(earlier) :]
            if all(
                role == theirs.role and stored.has_text(theirs, NewMessage(role=role, content=text, asked=asked))
                for (role, text), asked, theirs in zip(opening, questions, rows[at:], strict=False)
            ):
                return earlier
    return said[-MAX_REPLIES:]


def _name_session(turns: Iterable[Turn]) -> str:
    """But for the number of its copy."""
    digest = keyed_hash(current_tenant_id(), "import", json.dumps(list(Counter(turns).items()), default=str))
    return f"{PREFIX}{digest[-24:]}"


class _ImportedSessions:
    def __init__(self, stored: StoredTurns) -> None:
        self.stored = stored
        self.worded = {
            name: [identify_stored(row, dated=row.created_at != row.stored_at) for row in rows]
            for name, rows in stored.by_session.items()
            if name.startswith(PREFIX)
        }
        # Those that no conversation has taken yet.
        self.turns = {name: stored.count(turns) for name, turns in self.worded.items()}
        self.holding = defaultdict(list)
        for name, turns in self.turns.items():
            for turn in turns:
                self.holding[turn].append(name)
        # Each is filed under its rarest turn, since thousands may share a system prompt.
        self.by_turn = defaultdict(list)
        for name, turns in self.turns.items():
            self.by_turn[self._find_rarest(turns)].append(name)
        self.copies = Counter[str]()

    def _find_rarest(self, turns: Iterable[Turn]) -> Turn:
        return min(turns, key=lambda turn: len(self.holding[turn]))

    def take(self, turns: list[Turn]) -> str:
        """The session that this conversation began or continues, or else a new id, the same for a parallel import."""
        name, own = _name_session(turns), self.stored.count(turns)
        self.copies[name] += 1
        session_id = f"{name}-{self.copies[name]}"
        if session_id not in self.turns:
            session_id = self._find_begun(own) or self._find_continued(own) or session_id
        self.turns.pop(session_id, None)
        return session_id

    def _find_begun(self, own: Counter[Turn]) -> str | None:
        """A session is named after the turns that it began with, as they were scrubbed then."""
        for name in self.holding[self._find_rarest(own)]:
            first = self.worded[name][: own.total()] if name in self.turns else []
            if first and own == self.stored.count(first) and name.startswith(_name_session(first)):
                return name
        return None

    def _find_continued(self, own: Counter[Turn]) -> str | None:
        untaken = (name for turn in own for name in self.by_turn.get(turn, ()) if name in self.turns)
        within = (name for name in untaken if self.turns[name] <= own)
        return max(within, key=lambda name: self.turns[name].total(), default=None)
