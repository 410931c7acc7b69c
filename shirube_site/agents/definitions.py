"""Creating, changing and deleting agents."""

from typing import Any

from django.db import IntegrityError

from memory.lib.errors import Conflict, Invalid, found
from memory.privacy.audit import Action, record
from memory.privacy.intake import record_scrubbing, scrub_for, scrub_json_for, take_in
from memory.providers.named import list_provider_names
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import shared_scope
from shirube_site.agents.models import Agent


def find_agent(name: str) -> Agent:
    return found(Agent.objects.filter(name=name).first() if name.isprintable() else None, "agent")


def create_agent(*, actor: Actor, **fields: Any) -> Agent:
    with tenant_scope(actor.tenant.id):
        return _save(actor, Agent(), fields, Action.AGENT_CREATED)


def change_agent(*, actor: Actor, name: str, changes: dict[str, Any]) -> Agent:
    with tenant_scope(actor.tenant.id):
        return _save(actor, find_agent(name), changes, Action.AGENT_CHANGED)


def delete_agent(*, actor: Actor, name: str) -> None:
    """What was said to the agent stays: it belongs to the subjects."""
    with tenant_scope(actor.tenant.id):
        agent = find_agent(name)
        record(actor, Action.AGENT_DELETED, agent=agent.id)
        agent.delete()


def _save(actor: Actor, agent: Agent, fields: dict[str, Any], action: Action) -> Agent:
    for name, value in fields.items():
        if name == "instructions":
            intake = take_in(actor.tenant, value)
            record_scrubbing(actor, shared_scope(), "definition", [(agent.id, intake)])
            value = intake.content
        elif name == "provider":
            if value and value not in (known := list_provider_names()):
                raise Invalid.field(name, f"No such provider. Those that are set up: {', '.join(known) or 'none'}.")
        elif isinstance(value, str | dict):
            value = scrub_for(actor.tenant, value) if isinstance(value, str) else scrub_json_for(actor.tenant, value)
            if value.findings:
                raise Invalid.field(name, "This looks like a personal identifier or a secret.")
        setattr(agent, name, value)
    try:
        agent.save(update_fields=None if action == Action.AGENT_CREATED else list(fields))
    except IntegrityError:
        raise Conflict("There is already an agent with this name.") from None
    record(actor, action, agent=agent.id, fields=sorted(fields))
    return agent
