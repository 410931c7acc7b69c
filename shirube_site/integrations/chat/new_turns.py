"""Telling what is new in a conversation that its caller sends whole, again and again.

Only the person's last turns are ever stored. What comes before them is history: it was stored when it was new, or it
was never said here at all, as with examples in a prompt. So a trimmed or edited history adds nothing, and a message
that was deleted or erased does not come back with it.

That leaves two questions: whether the last turn is being asked again, and which session it belongs to. Both are
answered by marks, which are keyed hashes that each run's record keeps.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from memory.content.questions import Said, list_asked
from memory.lib.text import clean_text
from memory.models import Message, Session, Subject
from memory.privacy.scrubbing import Asked
from memory.providers.answers import Json
from memory.tenancy.datakey import keyed_hash
from shirube_site.agents.active_run import read_text
from shirube_site.agents.models import Agent, Run

# How many earlier exchanges are tried in looking for the session, and how many matching runs are read.
LINKS, MATCHES = 10, 50


@dataclass(frozen=True, repr=False)
class Place:
    """Where a request stands among the earlier ones."""

    session: Session | None = None
    # The person's turns that have not been stored.
    said: list[str] = field(default_factory=list)
    # The runs that have answered this very question before.
    earlier: list[Run] = field(default_factory=list)


class Conversation:
    def __init__(self, agent: Agent, messages: Sequence[Json], session_id: str | None, *, replayed: int = 0) -> None:
        """The first `replayed` turns were read from what is stored, so none of them is new."""
        self._agent, self._session_id = agent, session_id
        # System prompts are left out: they often hold the time.
        spoken = [message for message in messages if message["role"] not in ("system", "developer")]
        self._turns = [(message["role"], clean_text(read_text(message)).strip()) for message in spoken]
        roles = [role for role, _ in self._turns]
        self._end = self._start = max((at + 1 for at, role in enumerate(roles) if role == "user"), default=0)
        while self._start and roles[self._start - 1] == "user":
            self._start -= 1
        self.prompt = next((text for _, text in self._turns[self._start : self._end][::-1] if text), "")
        self._start = max(self._start, min(replayed, self._end))
        self._last = [text for _, text in self._turns[self._start : self._end] if text]
        # The caller has run its tools, and comes back with their results.
        self._is_resumed = bool({"tool", "function"} & set(roles[self._end :]))
        self._has_past = "user" in roles[: max(self._end - 1, 0)]
        self.has_history = "assistant" in roles[: self._start] or self._is_resumed or bool(replayed)
        self._asked = self._mark_question(self._end)

    def find_asked(self, read_earlier: Callable[[], Sequence[Said]]) -> Asked:
        """What the person's last turns were asked for. `read_earlier` is for a caller who leaves the history to us."""
        return next(filter(None, list_asked(self._turns[: self._end], read_earlier)[self._start :]), ())

    def _mark(self, *parts: object) -> str:
        value = json.dumps([str(self._agent.id), self._session_id, *parts])
        return keyed_hash(self._agent.tenant_id, "conversation", value)

    def _mark_question(self, end: int) -> str:
        return self._mark("asked", self._turns[:end])

    def mark_exchange(self, answer: str) -> str:
        return self._mark("exchange", self._turns[self._end - 1][1] if self._end else "", answer)

    def list_marks(self, answer: str) -> list[str]:
        answered = [self.mark_exchange(answer), self._mark("answer", answer)] if answer else []
        return [self._asked, *(self._mark("said", text) for text in self._last), *answered]

    def _list_links(self) -> list[str]:
        """The marks that an earlier run of this conversation may have, the surest first."""
        links = [self._mark("said", text) for text in (self._last if self._is_resumed else self._last[:-1])[::-1]]
        answers = [at for at, (role, text) in enumerate(self._turns[: self._start]) if role == "assistant" and text]
        for at in answers[::-1][:LINKS]:
            answer = self._turns[at][1]
            if end := max((before + 1 for before in range(at) if self._turns[before][0] == "user"), default=0):
                links += [self._mark_question(end), self._mark("exchange", self._turns[end - 1][1], answer)]
            else:
                links.append(self._mark("answer", answer))
        return links

    def find_place(self, subject: Subject | None, idle_hours: int) -> Place:
        """Call it in the tenant's scope."""
        if subject is None:
            return Place(said=[] if self._is_resumed else self._last)
        runs = Run.objects.filter(subject=subject).exclude(marks=[]).order_by("-created_at")
        runs = runs.select_related("session").only("marks", "created_at", "session")
        earlier = list(runs.filter(marks__contains=[self._asked])[:MATCHES])
        if earlier and not (self._has_past or self._is_resumed or self._is_retry(earlier[0], runs[0], idle_hours)):
            earlier = []
        session = next((run.session for run in earlier if run.session), None)
        for link in [] if session else self._list_links():
            if run := runs.filter(marks__contains=[link]).exclude(session=None).first():
                session = run.session
                break
        if earlier or self._is_resumed:
            return Place(session, [], earlier)
        # Several turns in a row are new together, or the first ones were sent before and got no answer.
        marks = {self._mark("said", text): text for text in self._last[:-1]}
        matched = runs.filter(marks__overlap=list(marks))[:MATCHES] if marks else []
        known = {marks.get(mark) for run in matched for mark in run.marks}
        return Place(session, [text for text in self._last[:-1] if text not in known] + self._last[-1:])

    def _is_retry(self, same: Run, latest: Run, idle_hours: int) -> bool:
        """A lone turn looks the same whenever it is said. It is a retry only if nothing has been said since."""
        if self._session_id and self._agent.sessions and not self.has_history:
            return False  # The caller leaves the history to us, and sends each turn once.
        return same == latest and timezone.now() - same.created_at < timedelta(hours=idle_hours)

    def find_stored(self, session: Session | None, place: Place) -> list[UUID]:
        """What the model must not be reminded of: the messages that it is sent anyway, and an answer being redone."""
        sent = Q(content__in=[text for _, text in self._turns])
        redone = Q(metadata__run_id__in=[str(run.id) for run in place.earlier])
        return (
            list(Message.objects.filter(sent | redone, session=session).values_list("id", flat=True)) if session else []
        )
