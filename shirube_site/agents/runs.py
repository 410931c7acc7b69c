"""A run: read what is remembered, ask the model, and store the exchange. The two halves share no transaction."""

import uuid
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings

from memory.messages import NewMessage, StoredMessages, store_messages
from memory.models import Message
from memory.privacy.intake import scrub_for
from memory.providers.chat import Completion, complete_chat, has_provider
from memory.sessions import find_client_session, read_short_term
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.text import clean_text
from shirube_site.agents.context import build_context
from shirube_site.agents.definitions import find_agent
from shirube_site.agents.fitting import Context
from shirube_site.agents.layout import NOTICE
from shirube_site.agents.models import Agent

RECALL_ONLY = "recall-only"


@dataclass(frozen=True, repr=False)
class Run:
    id: UUID
    agent: Agent
    user_id: str
    session_id: str | None
    prompt: str
    context: Context
    completion: Completion


def answer_prompt(*, actor: Actor, agent_name: str, user_id: str, prompt: str, session_id: str | None = None) -> Run:
    actor.require("read")
    tenant = actor.tenant
    with tenant_scope(tenant.id):
        agent = find_agent(agent_name)
        history = _read_history(actor, user_id, session_id) if agent.sessions and session_id and has_provider() else []
    context = build_context(
        actor=actor,
        user_id=user_id,
        query=prompt,
        include=["graph"] * agent.graph + ["memories", "messages"] * agent.memory,
        session_id=session_id if agent.sessions and not has_provider() else None,
        leave_out={message.id for message in history},
    )
    if has_provider():
        messages = [
            {"role": "system", "content": "\n\n".join(filter(None, [agent.instructions, context.text]))},
            *({"role": message.role, "content": message.content} for message in history),
            {"role": "user", "content": _live_turn(actor, prompt)},
        ]
        completion = complete_chat(
            tenant_id=tenant.id, model=agent.model or settings.SHIRUBE_CHAT_MODEL, messages=messages
        )
    else:
        completion = _list_recalled(context)
    return Run(uuid.uuid4(), agent, user_id, session_id, prompt, context, completion)


def store_run(*, actor: Actor, run: Run) -> StoredMessages:
    messages = [NewMessage(Message.Role.USER, run.prompt, metadata={"run_id": str(run.id)})]
    # A recall-only answer is a copy of other stored text. Stored, it would be recalled again, and outlive its sources.
    if run.completion.model != RECALL_ONLY:
        messages.append(NewMessage(Message.Role.ASSISTANT, run.completion.text, metadata={"run_id": str(run.id)}))
    return store_messages(
        actor=actor,
        user_id=run.user_id,
        messages=messages,
        session_id=run.session_id,
        agent_id=run.agent.name,
        feed_graph=run.agent.graph,
    )


def _read_history(actor: Actor, user_id: str, session_id: str) -> list[Message]:
    recent = read_short_term(actor.tenant, find_client_session(user_id, session_id))
    # Stored text must not come back with a system's authority, and a tool result is invalid without its call.
    return [message for message in recent if message.role in (Message.Role.USER, Message.Role.ASSISTANT)]


def _live_turn(actor: Actor, prompt: str) -> str:
    return scrub_for(actor.tenant, prompt) if actor.tenant.scrub_model_input else clean_text(prompt)


def _list_recalled(context: Context) -> Completion:
    recalled = context.text.removeprefix(NOTICE).strip()
    text = f"This is what I recall:\n\n{recalled}" if recalled else "I recall nothing about this."
    usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    return Completion(f"No model provider is set up. {text}", RECALL_ONLY, "stop", usage)
