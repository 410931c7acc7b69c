"""Facts that are written or deleted on purpose: through the API, or by an operator."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from graphapp.derive.edges import triple_of
from graphapp.derive.maintenance import maintain_now
from graphapp.derive.nodes import NodeFinder, recompute, refresh_nodes
from graphapp.derive.properties import replace_properties
from graphapp.extraction.drafts import Entity
from graphapp.extraction.vocabulary import PERSON, Vocabulary, built_in
from graphapp.models import API, DELIBERATE, DELIBERATE_CONFIDENCE, Assertion, Edge, GraphSettings, Node
from graphapp.query.subgraphs import OWN_NODE
from memory.content.copies import drop_quotes
from memory.content.destinations import Destination, lock_destination, lock_row
from memory.ledger.entries import note_change
from memory.ledger.lines import Kind
from memory.lib.errors import Invalid
from memory.models import Subject
from memory.privacy.audit import Action, record
from memory.privacy.intake import record_scrubbing, scrub_for, take_in
from memory.privacy.scrubbing import PLACEHOLDER
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

MAX_NAME_CHARS = 200


def check_name(actor: Actor, name: str, field: str) -> str:
    name = scrub_for(actor.tenant, " ".join(name.split()))
    if PLACEHOLDER.search(name) or not name:
        raise Invalid.field(field, "A name cannot be empty, or hold a personal identifier such as an e-mail address.")
    return name


def check_detail(actor: Actor, type: str, detail: str) -> str:
    if not detail:
        return ""
    if not built_in(type).detail:
        raise Invalid.field("detail", f"A fact of the type {type} has no detail.")
    detail = scrub_for(actor.tenant, " ".join(detail.split()))
    if PLACEHOLDER.search(detail):
        raise Invalid.field("detail", "A detail cannot hold a personal identifier.")
    return detail


def check_type(name: str, known: Any, field: str) -> str:
    if name not in known:
        raise Invalid.field(field, f"Choose one of {', '.join(known)}, or add your own at /graph/settings.")
    return name


def check_entity(actor: Actor, vocabulary: Vocabulary, entity: Entity, field: str) -> Entity:
    node_type = check_type(entity.type, vocabulary.node_types, f"{field}.type")
    return Entity(node_type, check_name(actor, entity.name, f"{field}.name"))


def reject_assertions(subject: Subject, which: Q, edge_ids: Iterable[UUID], *, by: Subject | None = None) -> None:
    """They are kept, marked, if an extractor could make them again or if a contributor rejects them. Others go."""
    assertions = Assertion.objects.filter(which, rejected_at=None)
    rejected = list(assertions)
    drop_quotes(subject, [*(row.id for row in rejected), *edge_ids])
    if by is None:
        assertions.filter(extractor__in=DELIBERATE).delete()
    assertions.update(rejected_at=timezone.now(), rejected_by=by)
    recompute(subject, rejected)


def set_properties(actor: Actor, destination: Destination, row: Node | Edge, properties: dict[str, Any]) -> None:
    if isinstance(row, Edge):
        # A copy of the detail would outlive the assertion that gave it.
        properties = {name: value for name, value in properties.items() if (name, value) not in row.details.items()}
    intake = take_in(actor.tenant, "", metadata=properties)
    record_scrubbing(actor, destination.author, type(row).__name__.lower(), [(row.id, intake)])
    replace_properties(row, intake.metadata, destination.contributor)


def assert_fact(
    actor: Actor, destination: Destination, ends: dict[str, Entity | Node], type: str, detail: str = "", **fields: Any
) -> Assertion:
    vocabulary, subject = GraphSettings.load().vocabulary, destination.subject
    check_type(type, vocabulary.edge_types, "type")
    named = {side: check_entity(actor, vocabulary, end, side) for side, end in ends.items() if isinstance(end, Entity)}
    finder = NodeFinder(subject, named.values())
    for side, end in ends.items():
        if isinstance(end, Node):
            fields |= {f"{side}_node": end, f"{side}_name": "" if end.person_id else end.name}
        elif end != Entity(PERSON, OWN_NODE):
            fields |= {f"{side}_node": finder.named(named[side]), f"{side}_name": named[side].name}
        elif destination.author.is_shared:
            raise Invalid.field(f"{side}.name", f"{OWN_NODE} needs a user_id.")
        else:
            fields[f"{side}_node"] = finder.own(destination.author.id)
    if fields["from_node"].id == fields["to_node"].id:
        raise Invalid.field("to", "A fact needs two different nodes.")
    made = finder.save()
    fields = {"said_at": timezone.now(), "restates": False} | fields
    assertion = Assertion.objects.create(
        subject=subject,
        contributor=destination.contributor,
        type=type,
        detail=check_detail(actor, type, detail),
        confidence=DELIBERATE_CONFIDENCE,
        related=True,
        **fields,
    )
    refresh_nodes(made)
    recompute(subject, [assertion])
    return assertion


def settle(subject: Subject, assertion: Assertion) -> Edge:
    """The assertion's edge. Maintenance may merge one of its nodes, and so move it."""
    maintain_now(subject)
    moved = Assertion.objects.filter(id=assertion.id).first()
    if moved is None:
        raise Invalid.field("to", "A fact needs two different nodes.")
    return Edge.objects.get(**triple_of(moved)._asdict())


def add_fact(
    *,
    actor: Actor,
    user_id: str | None,
    source: Entity,
    type: str,
    target: Entity,
    detail: str = "",
    pinned: bool = False,
    shared: bool = False,
) -> tuple[Edge, Subject]:
    """The edge, and whose word it is."""
    with tenant_scope(actor.tenant.id):
        destination = lock_destination(actor, user_id, shared=shared)
        ends: dict[str, Entity | Node] = {"from": source, "to": target}
        assertion = assert_fact(actor, destination, ends, type, detail, extractor=API, pinned=pinned)
        edge = settle(destination.subject, assertion)
        record(actor, Action.FACT_ADDED, destination.author, edge=edge.id, pinned=pinned)
    return edge, destination.author


def stating(row: Assertion | Edge) -> Q:
    return Q(**triple_of(row)._asdict(), holds=True)


def delete_fact(*, actor: Actor, edge_id: UUID) -> None:
    """The fact was wrong. It stays deleted through re-extraction, but not if someone says it anew."""
    with tenant_scope(actor.tenant.id):
        subject, edge = lock_row(actor, Edge.objects.all(), edge_id)
        reject_assertions(subject, stating(edge), [edge.id])
        record(actor, Action.FACT_DELETED, subject, edge=edge_id)
        note_change(actor, Kind.FACT, edge=edge_id)
