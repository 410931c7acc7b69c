"""A tenant with a few invented people, put in the way that a client's data would be."""

from datetime import timedelta
from pathlib import Path

import yaml
from django.db import transaction
from django.utils import timezone

from memory.accounts.keys import create_key
from memory.accounts.tenants import create_tenant, find_alike_tenant
from memory.content.memories import save_memory
from memory.content.messages import store_messages
from memory.content.new_sources import NewMessage
from memory.models import Installation
from memory.tenancy.actors import system_actor
from shirube_site.agents.definitions import create_agent

DEMO_TENANT = "demo"


def load_demo_once() -> str | None:
    """The new tenant's API key. None if the tenant is there already, or was there and has been deleted."""
    if Installation.objects.filter(had_demo=True).exists() or find_alike_tenant(DEMO_TENANT):
        return None
    return load_demo()


def load_demo() -> str:
    """Returns the new tenant's API key."""
    demo = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    with transaction.atomic():
        actor = system_actor(create_tenant(name=DEMO_TENANT))
        Installation.objects.update(had_demo=True)
        create_agent(actor=actor, **demo["agent"])
        for conversation in demo["conversations"]:
            said = timezone.now() - timedelta(days=conversation.pop("days_ago"))
            turns = [turn for entry in conversation.pop("turns") for turn in entry.items()]
            common = {
                "created_at": said,
                "agent_id": demo["agent"]["name"],
                "session_id": conversation.pop("session_id"),
            }
            messages = [NewMessage(role=role, content=content, **common) for role, content in turns]
            store_messages(actor=actor, messages=messages, **conversation)
        for memory in demo["memories"]:
            save_memory(actor=actor, **memory)
        return create_key(actor=actor, name="demo")[1]
