"""This app's entries in the register of personal data."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from graphapp.derive.assertions import remove_assertions
from graphapp.derive.nodes import merge_alike, merge_nodes, refresh_nodes
from graphapp.models import DELIBERATE, Assertion, Edge, Node, NodeVector
from graphapp.query import graph_json
from graphapp.query.subgraphs import ASSERTION_RELATED
from graphapp.transfer.exporting import export_assertion, export_node
from memory.content.idempotency import drop_quoting_responses
from memory.models import Subject
from memory.privacy.registry import Origin, Store, register_impersonal, register_store
from memory.tenancy.subjects import shared_scope


def _only_theirs(subject_id: UUID, about: Q) -> Q:
    """Shared rows that rest on this person's word and nobody else's."""
    assertions = Assertion.objects.filter(about)
    return Q(
        Exists(assertions.filter(contributor=subject_id)),
        ~Exists(assertions.exclude(contributor=subject_id)),
        subject=shared_scope(),
    )


def _nodes_only_theirs(subject_id: UUID) -> Q:
    return _only_theirs(subject_id, Q(from_node=OuterRef("id")) | Q(to_node=OuterRef("id")))


def _edges_only_theirs(subject_id: UUID) -> Q:
    same = Q(from_node=OuterRef("from_node"), type=OuterRef("type"), to_node=OuterRef("to_node"), holds=True)
    return _only_theirs(subject_id, same)


def _list_names(subject: Subject) -> list[str]:
    return [alias for node in Node.objects.filter(person=subject) for alias in node.aliases]


def _withdraw_from_shared(subject: Subject) -> None:
    """A fact that someone else also stated stays, but with only their spelling, dates and counts."""
    shared = shared_scope()
    theirs = Q(contributor=subject) | Q(from_node__person=subject) | Q(to_node__person=subject)
    assertions = Assertion.objects.filter(theirs, subject=shared)
    if assertions.exists():
        drop_quoting_responses(shared)
        remove_assertions(shared, assertions)


def _join_own_nodes(subject: Subject, into: Subject) -> None:
    """Each graph has one node for a person."""
    for scope, target_scope in ((subject, into), (shared_scope(), shared_scope())):
        node = Node.objects.filter(subject=scope, person=subject).first()
        target = Node.objects.filter(subject=target_scope, person=into).first()
        if node and target:
            merge_nodes(target_scope, node=node, into=target)


def _join_graphs(into: Subject) -> None:
    refresh_nodes(list(Node.objects.filter(person=into).values_list("id", flat=True)))
    merge_alike(into, Node.objects.filter(subject=into))


def register_stores() -> None:
    register_impersonal("graphapp.GraphSettings")
    for store in (
        Store(
            "nodes",
            Node,
            ("subject", "person"),
            also=_nodes_only_theirs,
            describe=export_node,
            order=("type", "name"),
            origin=Origin.INFERRED,
            text="name",
            names=_list_names,
            before_merge=_join_own_nodes,
            after_merge=_join_graphs,
        ),
        Store("node_vectors", NodeVector),
        Store(
            "edges",
            Edge,
            ("subject", "from_node__person", "to_node__person"),
            also=_edges_only_theirs,
            describe=graph_json.describe_fact,
            related=("from_node", "to_node"),
            order=("valid_from", "type"),
            origin=Origin.INFERRED,
        ),
        Store(
            "evidence",
            Assertion,
            ("subject", "contributor"),
            describe=export_assertion,
            related=ASSERTION_RELATED,
            sent_at="said_at",
            sent=Q(extractor__in=DELIBERATE),
            order=("said_at", "sequence", "position"),
            origin=Origin.INFERRED,
            before_erase=_withdraw_from_shared,
        ),
    ):
        register_store(store)
