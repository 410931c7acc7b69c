"""A tenant's graph settings, and the vocabulary that its own types make with the built-in ones."""

from dataclasses import replace

from graphapp.extraction.vocabulary import EDGE_TYPES, NODE_TYPES, EdgeType, Vocabulary
from graphapp.models import GraphSettings


def load_settings() -> GraphSettings:
    return GraphSettings.objects.first() or GraphSettings()


def build_vocabulary(settings: GraphSettings) -> Vocabulary:
    edge_types = EDGE_TYPES | {own["name"]: EdgeType(**own) for own in settings.edge_types}
    for edge_type in list(edge_types.values()):
        if edge_type.contradicts in edge_types:
            opposite = edge_types[edge_type.contradicts]
            edge_types[opposite.name] = replace(opposite, contradicts=opposite.contradicts or edge_type.name)
    return Vocabulary((*NODE_TYPES, *settings.node_types), edge_types)


def load_vocabulary() -> Vocabulary:
    return build_vocabulary(load_settings())
