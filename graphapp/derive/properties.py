"""The properties of nodes and edges, which are derived from annotations. The caller holds the subject's lock.

Each value is its author's: it is held, exported and erased with them, and a value that it covered then shows again.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, JSONField, Max, QuerySet, Value

from graphapp.models import Annotation, Edge, Node
from memory.models import Subject

Row = Node | Edge


def _link_to(row: Row) -> dict[str, Row]:
    return {"node" if isinstance(row, Node) else "edge": row}


def _select_annotations(row: Row) -> QuerySet[Annotation]:
    """The first release made none, so its properties are given theirs here, with no author."""
    annotations = Annotation.objects.filter(**_link_to(row))
    if row.properties and not annotations.exists():
        _annotate(row, row.properties, None, position=0)
    return annotations


def _annotate(row: Row, values: dict[str, Any], contributor: Subject | None, *, position: int) -> None:
    common = {"subject_id": row.subject_id, "contributor": contributor, "position": position} | _link_to(row)
    Annotation.objects.bulk_create(Annotation(name=name, value=value, **common) for name, value in values.items())


def _find_last_position(annotations: QuerySet[Annotation]) -> int:
    return annotations.aggregate(last=Max("position", default=0))["last"]


def replace_properties(row: Row, properties: dict[str, Any], contributor: Subject | None = None) -> None:
    """They have been scrubbed. A value that is sent back unchanged stays its author's."""
    annotations = _select_annotations(row)
    changed = {name: value for name, value in properties.items() if (name, value) not in row.properties.items()}
    annotations.exclude(name__in=properties).delete()
    annotations.filter(name__in=changed, contributor=contributor).delete()
    _annotate(row, changed, contributor, position=_find_last_position(annotations) + 1)
    derive_properties([row])


def move_properties(row: Row, *, into: Row) -> None:
    """Where both have a property, the survivor's value counts."""
    if row.properties:
        moving, staying = _select_annotations(row), _select_annotations(into)
        staying.update(position=F("position") + _find_last_position(moving) + 1)
        moving.update(**_link_to(into))
        derive_properties([into])


def derive_properties(rows: Iterable[Row]) -> None:
    for row in rows:
        values = Annotation.objects.filter(**_link_to(row)).order_by("position").values_list("name", "value")
        row.properties = dict(values)
        type(row).objects.filter(id=row.id).update(properties=Value(row.properties, JSONField()))


def withdraw_annotations(contributor: Subject) -> None:
    annotations = Annotation.objects.filter(contributor=contributor)
    rows = {annotation.about for annotation in annotations.select_related("node", "edge")}
    annotations.delete()
    derive_properties(rows)
