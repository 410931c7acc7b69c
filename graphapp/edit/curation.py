"""Renaming, merging and deleting nodes by hand. Each outlasts re-extraction: old spellings still lead to the node."""

from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from graphapp.derive.maintenance import maintain_now
from graphapp.derive.nodes import merge_nodes, refresh_nodes
from graphapp.derive.properties import replace_properties
from graphapp.edit.facts import check_name, check_type, reject_assertions, set_properties
from graphapp.extraction.drafts import NAMED
from graphapp.extraction.names import loose_key
from graphapp.models import DELIBERATE_CONFIDENCE, OPERATOR, Assertion, Edge, GraphSettings, Node
from graphapp.query.subgraphs import visible_nodes
from memory.content.destinations import Destination, lock_editor, lock_row
from memory.ledger.entries import note_change
from memory.ledger.lines import Kind
from memory.lib.errors import Conflict, Invalid, found
from memory.models import Subject
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


def _give_name(node: Node, name: str, contributor: Subject | None = None) -> None:
    Assertion.objects.create(
        subject_id=node.subject_id,
        contributor=contributor,
        from_node=node,
        type=NAMED,
        to_name=name,
        confidence=DELIBERATE_CONFIDENCE,
        extractor=OPERATOR,
        said_at=timezone.now(),
        related=True,
    )


def change_node(
    *,
    actor: Actor,
    node_id: UUID,
    name: str | None = None,
    type: str | None = None,
    properties: dict[str, Any] | None = None,
    user_id: str | None = None,
) -> Node:
    with tenant_scope(actor.tenant.id):
        contributor = lock_editor(actor, visible_nodes(), node_id, user_id)
        subject, node = lock_row(actor, visible_nodes(), node_id)
        if not subject.is_shared and user_id not in (None, subject.user_id):
            raise Invalid.field("user_id", "This node is in another subject's graph.")
        if type not in (None, node.type):
            if node.person_id:
                raise Invalid.field("type", "A person's own node is always a Person.")
            node.former_types = sorted({node.type, *node.former_types} - {type})
            node.type = check_type(str(type), GraphSettings.load().vocabulary.node_types, "type")
            node.save(update_fields=["type", "former_types"])
        if name not in (None, node.name):
            node.name = check_name(actor, str(name), "name")
            _give_name(node, node.name, contributor)
        others = visible_nodes().filter(subject=subject, type=node.type).exclude(id=node.id)
        twin = others.filter(loose_keys__contains=[loose_key(node.type, node.name)]).first()
        if twin and (name or type) and not (subject.is_shared and (node.person_id or twin.person_id)):
            raise Conflict(f"Node {twin.id} already has this type and name. Merge the two instead.", code="node_exists")
        if properties is not None:
            set_properties(actor, Destination(subject, contributor), node, properties)
        refresh_nodes([node.id])
        maintain_now(subject)
        record(actor, Action.NODE_CHANGED, contributor or subject, node=node.id)
        return found(Node.objects.filter(id=node.id).first(), "node")


def merge_node(*, actor: Actor, node_id: UUID, into: UUID) -> Node:
    """The survivor keeps its name, and gains the other's spellings, edges and assertions."""
    with tenant_scope(actor.tenant.id):
        subject, node = lock_row(actor, visible_nodes(), node_id)
        survivor = found(visible_nodes().filter(subject=subject, id=into).first(), "node in the same graph")
        if node.id == survivor.id:
            raise Invalid.field("into", "A node cannot be merged into itself.")
        if node.is_user:
            raise Invalid.field("into", "The subject's own node must survive: merge the other node into it.")
        if subject.is_shared and (node.person_id or survivor.person_id):
            raise Invalid.field("into", "A contributor's own node cannot be merged: erasure must be able to remove it.")
        # The subject's own name stays theirs to change, so it is fixed only if the other's would displace it.
        contested = not survivor.is_user or Assertion.objects.filter(from_node=node, type=NAMED).exists()
        if survivor.aliases and contested:
            _give_name(survivor, survivor.name)
        merge_nodes(subject, node=node, into=survivor)
        maintain_now(subject)
        record(actor, Action.NODES_MERGED, subject, node=node_id, into=into)
        merged = Node.objects.filter(id=into).first()
        if merged is None:
            raise Conflict("All that is known of these two is a fact between them. Delete that instead.")
        return merged


def delete_node(*, actor: Actor, node_id: UUID) -> None:
    with tenant_scope(actor.tenant.id):
        subject, node = lock_row(actor, visible_nodes(), node_id)
        Node.objects.filter(id=node.id).update(rejected_at=timezone.now())
        replace_properties(node, {})
        touching = Q(from_node=node) | Q(to_node=node)
        reject_assertions(subject, touching, Edge.objects.filter(touching).values_list("id", flat=True))
        record(actor, Action.NODE_DELETED, subject, node=node_id)
        note_change(actor, Kind.NODE, node=node_id)
