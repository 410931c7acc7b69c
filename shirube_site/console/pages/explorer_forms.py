"""The explorer's form for adding or correcting a fact: what it offers, and how it is read."""

from typing import Any

from django.http import QueryDict
from rest_framework import serializers as s

from graphapp.edit.facts import MAX_NAME_CHARS
from graphapp.extraction.drafts import Entity
from graphapp.extraction.relations import find_relation
from graphapp.extraction.vocabulary import NODE_TYPES, PERSON, Vocabulary
from graphapp.models import Edge, GraphSettings, Node
from graphapp.query.subgraphs import OWN_NODE
from memory.api.fields import Input, Text
from memory.lib.errors import Invalid
from shirube_site.console.forms import read_form

SUBJECT = Entity(PERSON, OWN_NODE)


class FactIn(Input):
    """Its inputs are named as the services name them in a refusal. For the subject, `from.type` is "@user"."""

    type = s.CharField(max_length=40)
    detail = Text(max_length=MAX_NAME_CHARS, default="")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            "from.type": s.CharField(source="source.type", max_length=40),
            "from.name": Text(source="source.name", max_length=MAX_NAME_CHARS, default=""),
            "to.type": s.CharField(source="target.type", max_length=40),
            "to.name": Text(source="target.name", max_length=MAX_NAME_CHARS),
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        source = SUBJECT if attrs["source"]["type"] == OWN_NODE else Entity(**attrs["source"])
        return attrs | {"source": source, "target": Entity(**attrs["target"])}


def read_correction(data: QueryDict, edge: Edge) -> dict[str, Any]:
    """Only what was changed, because a name is not enough to find a contributor's node again."""
    source = SUBJECT if edge.from_node.is_user else Entity(edge.from_node.type, edge.from_node.name)
    target = Entity(edge.to_node.type, edge.to_node.name)
    stored = {"source": source, "type": edge.type, "target": target, "detail": edge.detail}
    posted = read_form(data, FactIn)
    if all(value in ("", stored[name]) for name, value in posted.items()):
        raise Invalid("This is the fact as it stands. Change the part that is wrong.")
    return {name: value for name, value in posted.items() if value != stored[name] or name == "detail"}


def describe_state(row: Node | Edge) -> list[str]:
    """What a panel's form overwrites. Any other correction of a fact gives it another id."""
    return [row.name, row.type] if isinstance(row, Node) else [row.detail]


def list_relations(vocabulary: Vocabulary, edge: Edge | None = None) -> list[dict[str, Any]]:
    """A tenant's own types of node suit every relation. So do the ends of the fact that is corrected suit its own."""
    own = [type for type in vocabulary.node_types if type not in NODE_TYPES]
    relations = []
    for type in vocabulary.edge_types:
        relation = find_relation(type)
        ends = {"sources": [*relation.sources, *own], "targets": [*relation.targets, *own]}
        if edge and edge.type == type:
            ends["sources"].append(edge.from_node.type)
            ends["targets"].append(edge.to_node.type)
        suiting = {side: " ".join(dict.fromkeys(types)) for side, types in ends.items()}
        relations.append({"type": type, "words": relation.words, "detail": relation.detail} | suiting)
    return sorted(relations, key=lambda relation: relation["words"])


def offer_choices(edge: Edge | None = None) -> dict[str, Any]:
    vocabulary = GraphSettings.load().vocabulary
    return {
        "relations": list_relations(vocabulary, edge),
        "node_types": vocabulary.node_types,
        "longest_name": MAX_NAME_CHARS,
    }
