"""Changing a tenant's own types, and whether an LLM extracts."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.db import transaction

from graphapp.extraction.drafts import NAMED
from graphapp.extraction.vocabulary import CORE_EDGE_TYPES, CORE_NODE_TYPES, EdgeType, Vocabulary
from graphapp.models import Assertion, GraphSettings, Node
from memory.jobs.queue import enqueue
from memory.lib.errors import Conflict, Invalid
from memory.models import Job
from memory.privacy.audit import Action, record
from memory.privacy.intake import scrub_for
from memory.providers.chat import has_provider
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject


def change_graph_settings(*, actor: Actor, changes: dict[str, Any]) -> GraphSettings:
    if changes.get("llm_extraction") and not has_provider():
        raise Invalid.field("llm_extraction", "No model provider is the default. Ask the administrator to set one up.")
    if "llm_model" in changes and scrub_for(actor.tenant, changes["llm_model"]).findings:
        raise Invalid.field("llm_model", "This looks like a personal identifier or a secret.")
    if "llm_instructions" in changes:
        changes = changes | {"llm_instructions": scrub_for(actor.tenant, changes["llm_instructions"])}
    if "edge_types" in changes:
        described = (
            own | {"description": scrub_for(actor.tenant, own.get("description", ""))} for own in changes["edge_types"]
        )
        changes = changes | {"edge_types": [EdgeType(**own).as_setting() for own in described]}
    with tenant_scope(actor.tenant.id):
        settings, _ = GraphSettings.objects.select_for_update().get_or_create()
        before = settings.vocabulary
        for name, value in changes.items():
            setattr(settings, name, value)
        after = _check_types(settings, before)
        settings.save()
        record(actor, Action.POLICY_CHANGED, graph=sorted(changes), llm_extraction=settings.llm_extraction)
        changed = [name for name, edge_type in before.edge_types.items() if edge_type != after.edge_type(name)]
        subject_ids = list(Assertion.objects.filter(type__in=changed).values_list("subject", flat=True).distinct())
        transaction.on_commit(lambda: _relate_again(actor, subject_ids, changed))
    return settings


def _relate_again(actor: Actor, subject_ids: list[UUID], types: list[str]) -> None:
    """Each subject in a transaction of its own, so that only one lock is held at a time."""
    for subject_id in subject_ids:
        with tenant_scope(actor.tenant.id):
            if subject := lock_subject(subject_id):
                Assertion.objects.filter(subject=subject, type__in=types).update(related=False)
                enqueue(subject, [], stages=["relate"], priority=Job.Priority.BULK)


def _check_types(settings: GraphSettings, before: Vocabulary) -> Vocabulary:
    own_edges = [own["name"] for own in settings.edge_types]
    for field, names in (
        ("node_types", [*CORE_NODE_TYPES, *settings.node_types]),
        ("edge_types", [NAMED, *CORE_EDGE_TYPES, *own_edges]),
    ):
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            problem = f"{twice[0]} is there already. List each of your own types once, and none that is built in."
            raise Invalid.field(field, problem)
    after = settings.vocabulary
    for name in own_edges:
        opposite = after.edge_types[name].contradicts
        if opposite and (opposite == name or after.edge_type(opposite).contradicts != name):
            raise Invalid.field("edge_types", f"{name} can only contradict another type that contradicts no third one.")
    in_use = {
        *Node.objects.filter(type__in=set(before.node_types) - set(after.node_types)).values_list("type", flat=True),
        *Assertion.objects.filter(type__in=before.edge_types.keys() - after.edge_types.keys()).values_list(
            "type", flat=True
        ),
    }
    if in_use:
        raise Conflict(f"These types are still in use: {', '.join(sorted(in_use))}.", code="type_in_use")
    return after
