"""A chat completion as a run: adding memory to the caller's request, and storing what is new in it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from django.db import DatabaseError, InterfaceError

from memory.content.idempotency import Outcome
from memory.content.questions import read_stored_turns
from memory.content.sessions import find_client_session
from memory.lib.errors import ShirubeError
from memory.models import Subject
from memory.privacy.scrubbing import ScrubError
from memory.providers.answers import Json
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject
from shirube_site.agents.active_run import ActiveRun
from shirube_site.agents.models import Run
from shirube_site.agents.records import lock_run_subject
from shirube_site.agents.runs import (
    CANCELLATIONS,
    abandon_run,
    close_run,
    open_run,
    recall_for,
    store_turns,
    write_system_prompt,
)
from shirube_site.integrations.chat.new_turns import Conversation
from shirube_site.integrations.chat.parsing import Asking, scrub_request
from shirube_site.integrations.chat.replies import describe_completion, describe_for_retry


@dataclass(frozen=True, repr=False)
class Chat:
    asking: Asking
    active: ActiveRun
    conversation: Conversation


@dataclass(frozen=True, repr=False)
class Stored:
    """What became of a request's turns."""

    session_id: str | None
    job_id: UUID | None = None
    subject: Subject | None = None
    # The runs that had answered the same question before.
    earlier: Sequence[Run] = ()


def open_chat(actor: Actor, asking: Asking, *, via: str, stores: bool) -> AbstractContextManager[ActiveRun]:
    name, user_id, stream = asking.agent_name, asking.user_id, asking.stream
    return open_run(actor=actor, agent_name=name, user_id=user_id, prompt="", via=via, stream=stream, stores=stores)


def prepare_chat(*, actor: Actor, asking: Asking, stores: bool) -> Chat:
    with open_chat(actor, asking, via=Run.Via.CHAT, stores=stores) as active:
        chat = Chat(asking, active, Conversation(active.agent, asking.messages, asking.session_id))
        write_request(chat)
    return chat


def write_request(chat: Chat) -> None:
    """Recalls, and sets what the model is asked. Call it inside `open_chat`."""
    asking, active, conversation = chat.asking, chat.active, chat.conversation
    tenant, user_id = active.actor.tenant, asking.user_id
    # With a history, the session's last turns are among those that were sent, and do not come before them.
    session_id = None if conversation.has_history else asking.session_id
    active.asked = conversation.find_asked(partial(read_stored_turns, tenant, user_id, session_id))
    active.prompt = conversation.prompt
    active.offers_tools &= asking.allows_more_tools
    request = asking.options | {"messages": asking.messages}
    if tenant.scrub_model_input and active.service:
        request = scrub_request(tenant, request, active.asked)
    with tenant_scope(tenant.id):
        place = conversation.find_place(find_subject(user_id), tenant.session_idle_hours)
        session = find_client_session(user_id, asking.session_id) if asking.session_id else place.session
        leave_out = conversation.find_stored(session, place)
    history = recall_for(active, session_id=session_id, leave_out=leave_out)
    active.request = request | {"messages": _add_memory(active, request["messages"], history)}


def _add_memory(active: ActiveRun, messages: list[Json], history: list[Json]) -> list[Json]:
    """It joins the caller's system message, since many models' chat templates allow only one."""
    opening = next(
        (at for at, turn in enumerate(messages) if turn["role"] not in ("system", "developer")), len(messages)
    )
    prompts = messages[:opening]
    if prompts and isinstance(prompts[0]["content"], str):
        prompts[0] = prompts[0] | {"content": write_system_prompt(active, prompts[0]["content"])}
    elif ours := write_system_prompt(active):
        prompts.insert(0, {"role": "system", "content": ours})
    return [*prompts, *history, *messages[opening:]]


def store_what_is_new(chat: Chat, answer: str) -> Stored:
    """Call it in the tenant's scope, and close the run in the same one.

    The place is found again under the subject's lock, so that two equal requests at once store their turn once.
    """
    active, conversation = chat.active, chat.conversation
    if not active.stores:
        return Stored(chat.asking.session_id)
    subject = lock_run_subject(active.run, active.user_id, create=True)
    place = conversation.find_place(subject, active.actor.tenant.session_idle_hours)
    session_id = chat.asking.session_id or (place.session.client_id if place.session else None)
    active.run.session_id = place.session.id if place.session else None
    active.run.marks = conversation.list_marks(answer)
    is_new = bool(answer) and not any(conversation.mark_exchange(answer) in run.marks for run in place.earlier)
    stored = store_turns(active, place.said, with_answer=is_new, session_id=session_id)
    return Stored(stored.session_id if stored.job_id else session_id, stored.job_id, subject, place.earlier)


def describe_stored(active: ActiveRun, stored: Stored) -> Json:
    """An answer's `shirube` field."""
    job_id = stored.job_id and str(stored.job_id)
    return {
        "run_id": str(active.run.id),
        "session_id": stored.session_id,
        "job_id": job_id,
        "warnings": active.warnings,
    }


def finish_chat(chat: Chat) -> Outcome:
    """An answer with no text is passed on as it is: it can be a tool call, or all of the tokens spent on reasoning."""
    active = chat.active
    with tenant_scope(active.actor.tenant.id):
        stored = store_what_is_new(chat, active.output)
        close_run(active, Run.Status.COMPLETED)
    body = describe_completion(active) | {"shirube": describe_stored(active, stored)}
    return Outcome(200, body, stored.subject, active.quoted, replay_body=partial(describe_for_retry, active, body))


def cancel_chat(chat: Chat) -> None:
    """The person's turn is kept. They may have only pressed Stop, and it will be history in their next request."""
    active = chat.active
    failures = (ShirubeError, ScrubError, DatabaseError, InterfaceError)
    with suppress(*failures), tenant_scope(active.actor.tenant.id):
        if Run.objects.filter(id=active.run.id, status=Run.Status.RUNNING).exists():
            store_what_is_new(chat, "")
            close_run(active, Run.Status.CANCELLED, code="client_left", message=CANCELLATIONS["client_left"])
    abandon_run(active, None)
