"""Finds the question that a user's turn answers, which is the label of a bare value in it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from memory.content.sessions import find_client_session
from memory.models import Message, Tenant
from memory.privacy.scrubbing import Asked, may_answer, read_question
from memory.tenancy.scope import tenant_scope

# A question stands for this many of the user's turns in a row, since people say "sure" first, or correct themselves.
MAX_REPLIES = 3
SPOKEN = (Message.Role.USER, Message.Role.ASSISTANT)

# A role and a text.
Said = tuple[str, str]


def list_asked(turns: Iterable[Said], read_earlier: Callable[[], Sequence[Said]] = list) -> list[Asked]:
    """What each turn of one conversation was asked for. The turns before them are read only if one may be needed."""
    spoken: list[Said] = []
    asked: list[Asked] = []
    earlier = None
    for role, text in turns:
        recent = spoken[-MAX_REPLIES:]
        is_opening = len(recent) < MAX_REPLIES and all(speaker == Message.Role.USER for speaker, _ in recent)
        if role == Message.Role.USER and may_answer(text):
            earlier = list(read_earlier()) if is_opening and earlier is None else earlier
            asked.append(read_last_question([*(earlier or ()), *recent]))
        else:
            asked.append(())
        if role in SPOKEN and text:  # A call to a tool has none, and does not end the question before it.
            spoken.append((role, text))
    return asked


def read_last_question(turns: Sequence[Said]) -> Asked:
    """`turns` are the user's and the assistant's, oldest first."""
    questions = [text for role, text in turns[-MAX_REPLIES:] if role == Message.Role.ASSISTANT]
    return read_question(questions[-1]) if questions else ()


def read_stored_turns(
    tenant: Tenant, user_id: str | None, session_id: str | None, *, shared: bool = False, until: datetime | None = None
) -> list[Said]:
    """The last few of a session, oldest first. It takes no lock."""
    if session_id is None:
        return []
    with tenant_scope(tenant.id):
        if (session := find_client_session(user_id, session_id, shared=shared)) is None:
            return []
        turns = Message.objects.filter(session=session, role__in=SPOKEN).order_by("-created_at", "-sequence")
        turns = turns.filter(created_at__lte=until) if until else turns
        return list(turns.values_list("role", "content")[:MAX_REPLIES])[::-1]
