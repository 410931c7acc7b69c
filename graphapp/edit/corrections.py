"""Correcting, pinning and ending a fact. Undoing one of these takes back the assertions that it made."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from graphapp.derive.assertions import remove_assertions
from graphapp.derive.edges import trace_edge, triple_of
from graphapp.derive.nodes import recompute
from graphapp.derive.restatements import mark_restatements
from graphapp.derive.timeline import moment_of
from graphapp.edit.facts import assert_fact, reject_assertions, set_properties, settle, stating
from graphapp.extraction.drafts import Entity
from graphapp.models import OPERATOR, Assertion, Edge, Node
from memory.content.copies import drop_quotes
from memory.content.destinations import Destination, lock_editor, lock_row
from memory.content.guards import UNHELD
from memory.ledger.entries import note_change
from memory.ledger.lines import Kind
from memory.lib.errors import Conflict, Invalid
from memory.models import Subject
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


def change_fact(
    *,
    actor: Actor,
    edge_id: UUID,
    source: Entity | None = None,
    type: str | None = None,
    target: Entity | None = None,
    detail: str = "",
    pinned: bool | None = None,
    valid_to: datetime | None = None,
    properties: dict[str, Any] | None = None,
    user_id: str | None = None,
    shared: bool | None = None,
) -> Edge:
    """Changing an end or the type says that the fact was wrong: another edge, with its own id, takes its place.

    An edge with no mentions is gone: it rested on the pin that was taken out.
    """
    with tenant_scope(actor.tenant.id):
        contributor = lock_editor(actor, Edge.objects.all(), edge_id, user_id)
        subject, edge = lock_row(actor, Edge.objects.select_related("from_node", "to_node"), edge_id)
        if shared not in (None, subject.is_shared) or not (subject.is_shared or user_id in (None, subject.user_id)):
            raise Invalid("A fact cannot move to another subject or scope. Add a new one, and delete this.")
        destination = Destination(subject, contributor)
        mark_restatements([edge])
        if source or target or type:
            ends: dict[str, Entity | Node] = {"from": source or edge.from_node, "to": target or edge.to_node}
            edge = _correct(actor, destination, edge, ends, type or edge.type, detail)
        if detail and detail != edge.detail:
            edge = _correct_detail(actor, destination, edge, detail)
        if pinned and not edge.pinned:
            edge = _pin(actor, destination, edge)
        if valid_to:
            edge = _end(actor, destination, edge, valid_to)
        if properties is not None:
            set_properties(actor, destination, edge, properties)
        if pinned is False and edge.pinned:
            edge = _unpin(actor, subject, edge)
        record(actor, Action.FACT_CHANGED, destination.author, edge=edge_id, became=edge.id, pinned=edge.pinned)
    return edge


def _assert_about(actor: Actor, destination: Destination, edge: Edge, detail: str = "", **fields: Any) -> Edge:
    ends: dict[str, Entity | Node] = {"from": edge.from_node, "to": edge.to_node}
    assertion = assert_fact(actor, destination, ends, edge.type, detail, extractor=OPERATOR, **fields)
    return settle(destination.subject, assertion)


def _take_back(subject: Subject, rows: Iterable[Assertion]) -> None:
    remove_assertions(subject, Assertion.objects.filter(id__in=[row.id for row in rows]))


def _place_of(row: Assertion) -> dict[str, Any]:
    """All that decides where an assertion stands in the history."""
    return {name: getattr(row, name) for name in ("said_at", "happened_at", "sequence", "position", "start")}


def _correct(
    actor: Actor, destination: Destination, edge: Edge, ends: dict[str, Entity | Node], type: str, detail: str
) -> Edge:
    subject, history = destination.subject, trace_edge(edge)
    ending = Assertion.objects.get(id=history.ended_by) if history.ended_by else None
    detail = detail or (edge.detail if type == edge.type else "")
    right = assert_fact(actor, destination, ends, type, detail, extractor=OPERATOR, **_place_of(history.period[0]))
    if triple_of(right) == triple_of(edge):
        Assertion.objects.filter(id=right.id).update(restates=True)
        return settle(subject, right)
    reject_assertions(subject, stating(edge), [edge.id], by=destination.contributor)
    corrected = settle(subject, _restore_original(destination, right))
    if history.pinned:
        since = next(row for row in history.period if row.pinned)
        pin = _place_of(since) | {"position": since.position + 1, "pinned": True, "restates": True}
        return _assert_about(actor, destination, corrected, corrected.detail, **pin)
    if ending and not corrected.valid_to:
        return _assert_about(actor, destination, corrected, holds=False, **_place_of(ending))
    return corrected


def _restore_original(destination: Destination, correction: Assertion) -> Assertion:
    """A fact that is corrected back to what was said rests on its sources again, and not on the operator."""
    rejected = Assertion.objects.filter(stating(correction), rejected_by=destination.contributor)
    original = rejected.filter(rejected_at__isnull=False, **_place_of(correction)).first()
    if original is None:
        return correction
    rejected.filter(rejected_at=original.rejected_at).update(rejected_at=None, rejected_by=None)
    _take_back(destination.subject, [correction])
    return original


def _correct_detail(actor: Actor, destination: Destination, edge: Edge, detail: str) -> Edge:
    """The latest detail counts, so the fact is stated again, in place of the same author's earlier corrections."""
    if edge.valid_to:
        raise Conflict("This fact has ended. Add it again to change its detail.", code="fact_ended")
    later = Assertion.objects.filter(UNHELD, id__in=[row.id for row in trace_edge(edge).period[1:] if row.detail])
    _take_back(
        destination.subject, later.filter(extractor=OPERATOR, restates=False, contributor=destination.contributor)
    )
    edge = settle(destination.subject, trace_edge(edge).latest)
    return edge if edge.detail == detail else _assert_about(actor, destination, edge, detail)


def _pin(actor: Actor, destination: Destination, edge: Edge) -> Edge:
    """The operator vouches for it, so it does not depend on its sources until it is unpinned."""
    if edge.valid_to:
        raise Conflict("This fact has ended. Add it again to pin it.", code="fact_ended")
    said_at = max(timezone.now(), edge.valid_from)
    return _assert_about(actor, destination, edge, edge.detail, pinned=True, restates=True, said_at=said_at)


def _unpin(actor: Actor, subject: Subject, edge: Edge) -> Edge:
    pins, now = [row for row in trace_edge(edge).period if row.pinned], timezone.now()
    edge.former_pins += [[pin.said_at.isoformat(), now.isoformat(), bool(pin.restates)] for pin in pins]
    edge.save(update_fields=["former_pins"])
    Assertion.objects.filter(id__in=[pin.id for pin in pins]).update(pinned=False)
    _take_back(subject, [pin for pin in pins if pin.restates])
    recompute(subject, pins)
    if Edge.objects.filter(id=edge.id).exists():
        return settle(subject, trace_edge(edge).latest)
    drop_quotes(subject, [edge.id])
    note_change(actor, Kind.FACT, edge=edge.id)
    edge.pinned, edge.mentions, edge.confidence = False, 0, 0
    return edge


def find_earliest_end(edge: Edge) -> datetime:
    """A fact can be ended only after it was last known to be true. A pin says nothing of that."""
    first, *later = trace_edge(edge).period
    return max(map(moment_of, [first, *(row for row in later if not row.restates)]))


def _end(actor: Actor, destination: Destination, edge: Edge, at: datetime) -> Edge:
    if edge.valid_to:
        raise Invalid.field("valid_to", "This fact has already ended.")
    if not (earliest := find_earliest_end(edge)) < at <= timezone.now():
        problem = f"It was last said on {earliest.day} {earliest:%b %Y}. Choose a time between then and now."
        raise Invalid.field("valid_to", problem)
    # A later pin would bring it back.
    _take_back(destination.subject, [row for row in trace_edge(edge).period if moment_of(row) >= at])
    return _assert_about(actor, destination, edge, holds=False, said_at=at)
