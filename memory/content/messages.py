"""The one writer of messages. `writing` lists its steps."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from uuid import UUID, uuid4

from django.db.models import Q

from memory.content.new_sources import NewMessage
from memory.content.questions import list_asked, read_stored_turns
from memory.content.sessions import date_session, find_or_draft_session, resume_session
from memory.content.writing import Write, add_sources, scrub_all
from memory.lib.prepared_sql import sending_ahead
from memory.models import Memory, Message, Session, Subject, Tenant
from memory.privacy.intake import record_scrubbing
from memory.privacy.scrubbing import PLACEHOLDER, drop_numbers
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


@dataclass(frozen=True)
class StoredMessages:
    # One for each that was sent: the new row or the one that it repeats. None if its author has since been erased.
    messages: list[Message | None]
    # That of the first message.
    session_id: str
    created: Sequence[Message] = ()
    job_id: UUID | None = None
    author: Subject | None = None


def scrub_messages(
    tenant: Tenant, user_id: str | None, messages: Sequence[NewMessage], *, shared: bool = False
) -> None:
    """Each with the question that it answers. A caller that takes a lock before it writes should call this first."""
    sessions = defaultdict(list)
    for new in messages if any(new.asked is None for new in messages) else ():
        sessions[new.session_id].append(new)
    for session_id, turns in sessions.items():
        read_earlier = partial(read_stored_turns, tenant, user_id, session_id, shared=shared, until=turns[0].created_at)
        for new, asked in zip(turns, list_asked(((new.role, new.content) for new in turns), read_earlier), strict=True):
            if new.asked is None:
                new.answer(asked)
    scrub_all(tenant, messages)


def store_messages(
    *,
    actor: Actor,
    user_id: str | None,
    messages: Sequence[NewMessage],
    shared: bool = False,
    imported: bool = False,
    resume: bool = True,
) -> StoredMessages:
    """Unless they `resume` their sessions, the turns are history, and become nobody's short-term memory."""
    tenant, new_session_id = actor.tenant, str(uuid4())
    scrub_messages(tenant, user_id, messages, shared=shared)
    first_session_id = (messages[0].session_id if messages else None) or new_session_id
    with tenant_scope(tenant.id):
        write = Write.begin(actor, user_id, messages, shared=shared, imported=imported)
        if write is None:
            return StoredMessages([None] * len(messages), first_session_id)
        names = {new: new.session_id or new_session_id for new in write.batch}
        known = {name: find_or_draft_session(write.destination, name, write.now) for name in set(names.values())}
        sessions = {new: known[name] for new, name in names.items()}
        repeated = _find_paired(write) | _find_repeated(tenant, sessions)
        created = {new: _draft_message(write, new, sessions[new]) for new in write.batch if new not in repeated}
        author, rows = write.destination.author, list(created.values())
        record_scrubbing(actor, author, "message", ((row.id, new.scrub(tenant)) for new, row in created.items()))
        with sending_ahead():
            _save_sessions(write, created, resume=resume)
            add_sources(write.destination.subject, rows)
            write.queue(list(created.items()))
    stored = [created.get(new) or repeated.get(new) for new in messages]
    return StoredMessages(stored, first_session_id, rows, write.job_id if rows else None, author)


def _draft_message(write: Write[NewMessage], new: NewMessage, session: Session) -> Message:
    return Message(
        session=session,
        role=new.role,
        name=new.scrub(write.actor.tenant).name,
        inferred_from=new.inferred_from,
        summarised=write.imported,
        **write.fill_columns(new, Memory.Type.EPISODIC),
    )


def _find_paired(write: Write[NewMessage]) -> dict[NewMessage, Message]:
    ids = [new.repeats for new in write.batch if new.repeats]
    rows = Message.objects.filter(subject=write.destination.subject).in_bulk(ids) if ids else {}
    return {new: rows[new.repeats] for new in write.batch if new.repeats in rows}


def _find_repeated(tenant: Tenant, sessions: Mapping[NewMessage, Session]) -> dict[NewMessage, Message]:
    """Only a turn that says how many `twins` it has can be a repeat. An undated one matches any date."""
    counted = {new: new.twins for new in sessions if new.twins is not None and not sessions[new]._state.adding}
    if not counted:
        return {}
    dates = [new.created_at for new in counted if new.created_at]
    undated = [str(new.scrub(tenant).content) for new in counted if not new.created_at]
    alike = Message.objects.filter(Q(created_at__in=dates) | Q(content__in=undated))
    if any(map(PLACEHOLDER.search, undated)):  # It may be stored with other numbers, or with none.
        alike |= Message.objects.filter(content__contains="<")
    stored = defaultdict(list)
    for row in alike.filter(session__in={sessions[new] for new in counted}).order_by("sequence"):
        for date in (row.created_at, None):
            stored[row.session_id, row.role, row.name, drop_numbers(row.content), date].append(row)
    twins = {new: stored[sessions[new].id, *new.identify(tenant)][count:] for new, count in counted.items()}
    return {new: rows[0] for new, rows in twins.items() if rows}


def _save_sessions(write: Write[NewMessage], created: Mapping[NewMessage, Message], *, resume: bool) -> None:
    by_session = defaultdict(list)
    for new, row in created.items():
        by_session[row.session].append(new)
    for session, turns in by_session.items():
        if resume:
            resume_session(write.actor.tenant, session, write.now)
        else:
            date_session(session, [created[new].said_at for new in turns], turns[0].session_dates)
