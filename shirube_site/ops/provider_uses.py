"""What relies on a provider, in every tenant."""

from django.db.models import Q, QuerySet

from graphapp.models import GraphSettings
from memory.models import Provider, Tenant
from memory.providers.services import read_environment_service
from memory.recall.hosted_embedder import HOSTED
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.models import Agent

MOVES = "will send text to the provider in the environment instead, which may not have the same models."


def select_hosted_tenants() -> QuerySet[Tenant]:
    return Tenant.objects.filter(Q(embedding_model=HOSTED) | Q(next_embedding_model=HOSTED))


def foresee_removal(provider: Provider) -> dict[str, list[str]]:
    """By the name of each tenant that it affects, what will change. Call it outside any tenant's scope."""
    has_stand_in = bool(read_environment_service())
    # Hosted embeddings take the environment's provider before the default one.
    embedding = set(select_hosted_tenants()) if provider.is_default and not has_stand_in else set()
    effects = {}
    for tenant in Tenant.objects.order_by("name"):
        with tenant_scope(tenant.id):
            lines = _foresee_for_chat(provider, has_stand_in)
        if tenant in embedding:
            lines.append(
                "Embeddings will stop: search will match keywords only, and jobs that embed new text will die."
            )
        if lines:
            effects[tenant.name] = lines
    return effects


def _foresee_for_chat(provider: Provider, has_stand_in: bool) -> list[str]:
    lines = []
    for agent in Agent.objects.filter(provider__in=[provider.name, *[""] * provider.is_default]).order_by("name"):
        if agent.provider:
            fate = "will fail until it is given another provider."
        else:
            fate = MOVES if has_stand_in else "will only list what it recalls, with no model to answer."
        lines.append(f"The agent {agent.name} {fate}")
    if provider.is_default and GraphSettings.load().llm_extraction:
        fate = MOVES if has_stand_in else "will fall back to the local extractor, and sessions will get no summaries."
        lines.append(f"LLM extraction {fate}")
    return lines
