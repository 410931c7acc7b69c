"""The two ends of a run: reading what is remembered, and storing the exchange. `loop` is the part between them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import UUID

from django.db import DatabaseError, InterfaceError
from django.utils import timezone

from graphapp.models import Edge
from graphapp.query.subgraphs import list_grounds
from memory.content.messages import StoredMessages, store_messages
from memory.content.new_sources import NewMessage
from memory.content.questions import list_asked, read_stored_turns
from memory.content.sessions import find_client_session, read_short_term
from memory.jobs.backlog import check_backlog, exempt_from_quota
from memory.lib.disk import check_room
from memory.lib.errors import ProviderFailed, ShirubeError
from memory.lib.limits import MAX_TEXT_CHARS
from memory.lib.text import clean_text
from memory.models import Memory, Message, Subject
from memory.privacy.intake import scrub_for, scrub_json_for
from memory.privacy.placeholders import number_texts
from memory.privacy.scrubbing import ScrubError
from memory.privacy.scrubbing.results import seal_json
from memory.providers.async_chat import load_client
from memory.providers.services import find_service
from memory.providers.usage import check_token_quota, split_total
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.active_run import RECALL_ONLY, ActiveRun
from shirube_site.agents.definitions import find_agent
from shirube_site.agents.models import Run
from shirube_site.agents.records import SubjectErased, lock_run_subject, remove_text, start_record
from shirube_site.agents.tools import ToolResult, quote_context
from shirube_site.context.builder import build_context
from shirube_site.context.fitting import Placed
from shirube_site.context.reasons import note_placed

CANCELLATIONS = {
    "client_left": "The client left, or the server was stopped, before the answer was complete.",
    "repeated": "Another request with the same Idempotency-Key finished first.",
}


@contextmanager
def open_run(
    *, actor: Actor, agent_name: str, user_id: str, prompt: str, via: str, stream: bool, stores: bool
) -> Iterator[ActiveRun]:
    """Records that the run has begun. The block gathers what the model is told; if that fails, so does the run."""
    actor.require("read")
    tenant, now = actor.tenant, timezone.now()
    with tenant_scope(tenant.id):
        agent = find_agent(agent_name)
        if service := find_service(agent.provider):
            check_token_quota(tenant)
        if stores:
            check_room()
            check_backlog(tenant.id)
        run = Run(
            agent_name=agent.name,
            via=via,
            streamed=stream,
            provider=service.name if service else "",
            model=(agent.model or service.chat_model) if service else RECALL_ONLY,
            created_at=now,
            expires_at=tenant.default_expiry(Memory.Type.EPISODIC, now),
        )
        start_record(run, user_id)
    active = ActiveRun(actor, agent, run, user_id, prompt, service, stores=stores, offers_tools=agent.tools)
    try:
        yield active
        active.mark_time("context_ms")
        if service:
            load_client()
    except BaseException as error:
        abandon_run(active, error)
        raise


def recall_for(active: ActiveRun, *, session_id: str | None, leave_out: Collection[UUID] = ()) -> list[dict[str, Any]]:
    """Fills in the context. Returns the session's latest messages, if the agent and its model are to have them."""
    agent, tenant, history = active.agent, active.actor.tenant, []
    session_id = session_id if agent.sessions else None
    if session_id and active.service:
        with tenant_scope(tenant.id):
            recent = read_short_term(tenant, find_client_session(active.user_id, session_id))
        # Stored text must not come back with a system's authority, and a tool result is invalid without its call.
        history = [message for message in recent if message.role in (Message.Role.USER, Message.Role.ASSISTANT)]
    active.context = build_context(
        actor=active.actor,
        user_id=active.user_id,
        query=active.scrub_prompt() if active.asked else active.prompt,
        include=["graph"] * agent.graph + ["memories", "messages"] * agent.memory,
        session_id=None if active.service else session_id,
        leave_out={*leave_out, *(message.id for message in history)},
        counted=active.stores,
    )
    active.quote(quote_context(active.context))
    latest = [note_placed(message, Placed.SESSION) for message in history]
    active.quote(ToolResult({}, [message.id for message in history], recalled=latest))
    active.warn(*active.context.warnings)
    return [{"role": message.role, "content": message.content} for message in history]


def write_system_prompt(active: ActiveRun, callers: str = "") -> str:
    return "\n\n".join(filter(None, [active.agent.instructions, callers, active.context.text]))


def prepare_run(
    *,
    actor: Actor,
    agent_name: str,
    user_id: str,
    prompt: str,
    session_id: str | None = None,
    via: str = Run.Via.RUNS,
    stream: bool = False,
    stores: bool = True,
) -> ActiveRun:
    with open_run(
        actor=actor, agent_name=agent_name, user_id=user_id, prompt=prompt, via=via, stream=stream, stores=stores
    ) as active:
        history = _recall_for_prompt(active, session_id)
        live = active.scrub_prompt() if actor.tenant.scrub_model_input else clean_text(prompt)
        system = {"role": "system", "content": write_system_prompt(active)}
        active.request = {"messages": [system, *history, {"role": "user", "content": live}]}
    return active


def preview_run(*, actor: Actor, agent_name: str, user_id: str, prompt: str, session_id: str | None) -> ActiveRun:
    """What `prepare_run` would recall. Nothing is stored, and nothing counts as an access."""
    with tenant_scope(actor.tenant.id):
        agent = find_agent(agent_name)
        active = ActiveRun(actor, agent, Run(), user_id, prompt, find_service(agent.provider), stores=False)
    _recall_for_prompt(active, session_id)
    return active


def _recall_for_prompt(active: ActiveRun, session_id: str | None) -> list[dict[str, Any]]:
    read_earlier = partial(read_stored_turns, active.actor.tenant, active.user_id, session_id)
    (active.asked,) = list_asked([(Message.Role.USER, active.prompt)], read_earlier)
    return recall_for(active, session_id=session_id)


def finish_run(active: ActiveRun, *, session_id: str | None) -> StoredMessages:
    if not active.output:
        raise ProviderFailed("The model provider returned an empty answer.")
    with tenant_scope(active.actor.tenant.id):
        stored = StoredMessages([], session_id or "")
        if active.stores:
            stored = store_turns(active, [active.prompt], with_answer=True, session_id=session_id)
        close_run(active, Run.Status.COMPLETED)
    return stored


def store_turns(active: ActiveRun, said: Sequence[str], *, with_answer: bool, session_id: str | None) -> StoredMessages:
    """Call it in the tenant's scope, and close the run in the same one."""
    turns = [(Message.Role.USER, text) for text in said]
    # A recall-only answer is a copy of other stored text. Stored, it would be recalled again, and outlive its sources.
    if with_answer and active.service and active.output:
        turns.append((Message.Role.ASSISTANT, _cut(active, active.output)))
    common: dict[str, Any] = {
        "session_id": session_id,
        "agent_id": active.agent.name,
        "feeds_graph": active.agent.graph,
        # Not scrubbed: now and then, the digits of an id pass for a card's number.
        "metadata": seal_json({"run_id": str(active.run.id)}, []),
    }
    messages = [NewMessage(role=role, content=text, **common) for role, text in turns]
    for new in messages:
        new.answer(active.asked if new.role == Message.Role.USER else ())
        new.scrub(active.actor.tenant, active.scrubbed)
    # The backlog was checked before the model was paid for.
    with exempt_from_quota():
        stored = store_messages(actor=active.actor, user_id=active.lock_user_id(), messages=messages)
    for message in filter(None, stored.messages):
        active.run.session_id = message.session_id
        active.sources.add(message.id)
    return stored


def _cut(active: ActiveRun, text: str) -> str:
    if len(text) <= MAX_TEXT_CHARS:
        return text
    active.warn("stored_answer_cut")
    # Scrubbed first: half of an identifier would not be recognised.
    return active.scrub(text)[:MAX_TEXT_CHARS]


def close_run(active: ActiveRun, status: str, *, code: str = "", message: str = "", with_text: bool = True) -> None:
    """Call it in the tenant's scope. Afterwards `active.run.text_removed_at` says whether its text is gone."""
    run, usage = active.run, active.usage
    row = Run.objects.filter(id=run.id, status=Run.Status.RUNNING)
    if with_text and active.stores and (subject := lock_run_subject(run, active.user_id)):
        _write_text(active, subject)
        row.update(session=run.session_id, marks=run.marks, thread=run.thread)
    else:
        row.update(quotes_shared=False, withdrawn=[])
    active.mark_time("total_ms")
    row.update(
        status=status,
        error_code=code,
        error=message,
        model=active.model,
        warnings=active.warnings,
        model_calls=len(active.answers) if active.service else 0,
        tool_calls=len(active.tool_calls),
        timings=dict(active.timings),
        **split_total(usage),
    )


def _write_text(active: ActiveRun, subject: Subject) -> None:
    run, tenant = active.run, active.actor.tenant
    row = Run.objects.filter(id=run.id, status=Run.Status.RUNNING, text_removed_at=None)
    # Locked first, so that a deletion in the shared scope has either been noted on the row, or will find its text.
    withdrawn = row.select_for_update(no_key=True).values_list("withdrawn", flat=True).first()
    run.grounds = list(list_grounds(active.edges, name_of=subject.id if active.quotes_name else None))
    # What a fact rested on can no longer be told once that is gone.
    lost_fact = bool(withdrawn) and Edge.objects.filter(id__in=active.edges).count() < len(active.edges)
    is_stale = withdrawn is None or lost_fact or not active.quoted.isdisjoint(withdrawn)
    row.update(
        prompt=number_texts(tenant, subject, [active.scrub_prompt()])[0],
        context=scrub_for(tenant, active.context.text),
        output=active.scrub(_cut(active, active.output)),
        tools=scrub_json_for(tenant, {"calls": active.tool_calls}),
        turns=run.turns,
        sources=list(active.sources),
        grounds=run.grounds,
        recalled=active.recalled,
        quotes_shared=active.quotes_shared,
        withdrawn=(withdrawn or []) if is_stale else [],
    )
    run.text_removed_at = timezone.now() if is_stale else None
    if is_stale:
        remove_text(row)


def abandon_run(active: ActiveRun, error: BaseException | None, *, code: str = "client_left") -> None:
    """Records a run that failed or, with no error, was cancelled. If the database is away, the sweep closes it."""
    status, message = Run.Status.FAILED, "The server's log says what went wrong."
    if error is None:
        status, message = Run.Status.CANCELLED, CANCELLATIONS[code]
    elif isinstance(error, ShirubeError):
        code, message = error.code, error.message
    else:
        code = "scrub_failed" if isinstance(error, ScrubError) else "internal_error"
    # What a transaction that was rolled back noted on the run is not true.
    active.run.session_id, active.run.marks = None, []
    active.run.thread = active.run.turns = None
    with suppress(DatabaseError, InterfaceError):
        active.count_calls()
        try:
            with tenant_scope(active.actor.tenant.id):
                close_run(active, status, code=code, message=message)
        except (SubjectErased, ScrubError):
            with tenant_scope(active.actor.tenant.id):
                close_run(active, status, code=code, message=message, with_text=False)
