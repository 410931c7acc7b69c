from uuid import UUID

from django.conf import settings
from django.forms import model_to_dict
from django.http import HttpResponse

from memory.lib.errors import found
from memory.providers.named import list_provider_names
from memory.providers.options import show_options
from memory.providers.services import find_service
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.api.agents import AgentIn
from shirube_site.agents.definitions import change_agent, create_agent, delete_agent
from shirube_site.agents.models import Agent
from shirube_site.console.access import Right
from shirube_site.console.conflicts import unchanged
from shirube_site.console.forms import read_form
from shirube_site.console.listing import paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show, url_for


def _find(request: ConsoleRequest, agent_id: UUID) -> Agent:
    with tenant_scope(request.actor.tenant.id):
        return found(Agent.objects.filter(id=agent_id).first(), "agent")


@page("settings/agents/", "agents", Right.AGENTS)
def list_agents(request: ConsoleRequest) -> HttpResponse:
    default = find_service()
    return show(
        request,
        "settings/agents",
        "Agents",
        rows=paginate(request, Agent.objects.order_by("name")),
        default_model=default.chat_model if default else settings.SHIRUBE_CHAT_MODEL,
        has_provider=bool(default),
        providers=list_provider_names(),
    )


@page("settings/agents/new/", "new_agent", Right.AGENTS)
def show_new_agent(request: ConsoleRequest) -> HttpResponse:
    draft = {"graph": True, "memory": True, "sessions": True}
    return show(request, "settings/agent", "New agent", agent=draft, providers=list_provider_names())


@page("settings/agents/<uuid:agent_id>/", "agent", Right.AGENTS)
def show_agent(request: ConsoleRequest, agent_id: UUID) -> HttpResponse:
    agent = _find(request, agent_id)
    context = {"agent": agent, "saved": model_to_dict(agent), "providers": list_provider_names()}
    return show(request, "settings/agent", "Edit agent", options=show_options(agent.options), **context)


@action("settings/agents/create/", "create_agent", Right.AGENTS)
def create(request: ConsoleRequest) -> HttpResponse:
    create_agent(actor=request.actor, **read_form(request.POST, AgentIn))
    return done(request, "The agent is ready.", then=url_for(request, "agents"))


@action("settings/agents/<uuid:agent_id>/change/", "change_agent", Right.AGENTS)
def change(request: ConsoleRequest, agent_id: UUID) -> HttpResponse:
    changes = read_form(request.POST, AgentIn, partial=True)
    with unchanged(request, lambda: model_to_dict(_find(request, agent_id))):
        change_agent(actor=request.actor, name=_find(request, agent_id).name, changes=changes)
    return done(request, "The agent is saved.", then=url_for(request, "agents"))


@action("settings/agents/<uuid:agent_id>/delete/", "delete_agent", Right.AGENTS)
def delete(request: ConsoleRequest, agent_id: UUID) -> HttpResponse:
    delete_agent(actor=request.actor, name=_find(request, agent_id).name)
    return done(request, "The agent is deleted. What was said to it stays.", then=url_for(request, "agents"))
