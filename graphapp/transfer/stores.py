"""This app's entries in the register of personal data."""

from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from graphapp.derive.assertions import remove_assertions
from graphapp.derive.edges import triple_of
from graphapp.derive.nodes import merge_alike, merge_nodes, recompute, refresh_nodes
from graphapp.derive.properties import withdraw_annotations
from graphapp.models import DELIBERATE, Annotation, Assertion, Edge, Node, NodeVector
from graphapp.query import graph_json
from graphapp.query.subgraphs import ASSERTION_RELATED
from graphapp.transfer.exporting import export_assertion, export_node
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


def _withdraw_from_shared(subject: Subject) -> dict[str, int]:
    """A fact that someone else also stated stays, but with only their spelling, dates and counts.

    One that the person had corrected stands again.
    """
    shared = shared_scope()
    theirs = Q(contributor=subject) | Q(from_node__person=subject) | Q(to_node__person=subject)
    corrected = Assertion.objects.filter(rejected_by=subject).exclude(theirs)
    restored = list(corrected)
    corrected.update(rejected_at=None, rejected_by=None)
    recompute(shared, restored)
    remove_assertions(shared, Assertion.objects.filter(theirs, subject=shared))
    return {"facts_restored": len(set(map(triple_of, restored)))}


def _pass_on_corrections(subject: Subject, into: Subject) -> None:
    Assertion.objects.filter(rejected_by=subject).update(rejected_by=into)


def _describe_annotation(annotation: Annotation) -> dict[str, Any]:
    about = annotation.about
    label = about.name if isinstance(about, Node) else about.type
    return {"name": annotation.name, "value": annotation.value, "about": label}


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
            "annotations",
            Annotation,
            ("subject", "contributor"),
            describe=_describe_annotation,
            related=("node", "edge"),
            order=("position", "name"),
            origin=Origin.PROVIDED,
            sent=Q(),
            before_erase=withdraw_annotations,
        ),
        Store(
            "edges",
            Edge,
            ("subject", "from_node__person", "to_node__person"),
            also=_edges_only_theirs,
            describe=graph_json.describe_fact,
            related=("from_node", "to_node"),
            order=("valid_from", "type"),
            quotable=True,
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
            quotable=True,
            before_erase=_withdraw_from_shared,
            before_merge=_pass_on_corrections,
        ),
    ):
        register_store(store)
