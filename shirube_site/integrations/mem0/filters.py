"""mem0's filters as a database condition. Whatever is not understood is refused, and no clause ever drops out."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum
from functools import partial, reduce
from operator import and_, or_
from typing import Any

from django.db.models import Q
from rest_framework import serializers as s

from memory.api.errors import summarise
from memory.api.fields import Id, Metadata, Text
from memory.content.bulk_deletion import check_matchable
from memory.lib.errors import Invalid
from memory.models import Tenant
from memory.privacy.intake import scrub_for, scrub_json_for
from shirube_site.integrations.mem0.entities import ID_FIELDS, WILDCARD, has_id, is_id
from shirube_site.integrations.mem0.fields import DAY, Timestamp, is_day

MAX_DEPTH = 8
MAX_VALUES = 1000
TIME_FIELDS = ("created_at", "updated_at", "timestamp")
KNOWN = ("AND", "OR", "NOT", *ID_FIELDS, *TIME_FIELDS, "metadata", "keywords", "memory_ids")
NOTHING = Q(id__in=[])


class Reach(IntEnum):
    """How far a filter says whose memories it is about."""

    UNSAID = 0
    ANYONE = 1
    NAMED = 2


@dataclass(frozen=True)
class Filter:
    condition: Q
    reach: Reach = Reach.UNSAID


def read_filter(tenant: Tenant, filters: Any, *others: dict[str, Any], deleting: bool = False) -> Q:
    """The memories that pass `filters` and all the `others`. Never those of the shared scope."""
    parts = [part for part in (filters, *others) if part not in (None, {})]
    if _count_values(parts, MAX_DEPTH * 2) > MAX_VALUES:
        raise Invalid.field("filters", f"Over the limit of {MAX_VALUES} values, or nested too deeply.")
    whole = _all_of([_read(tenant, part) for part in parts]) if parts else Filter(NOTHING)
    if whole.reach < (Reach.NAMED if deleting else Reach.ANYONE):
        hint = " A wildcard or a negation is not enough to delete by." if deleting else ""
        raise Invalid.field("filters", f"Name a user_id, agent_id, app_id or run_id, in every branch of an OR.{hint}")
    return whole.condition & ~Q(subject=tenant.id)


def _count_values(value: Any, levels: int) -> int:
    if not isinstance(value, dict | list):
        return 1
    if levels == 0:
        return MAX_VALUES + 1
    return sum(_count_values(inner, levels - 1) for inner in (value.values() if isinstance(value, dict) else value))


def _refuse(key: str, problem: str) -> Invalid:
    return Invalid.field(f"filters.{ascii(key[:100])[1:-1]}", problem)


def _all_of(filters: list[Filter]) -> Filter:
    return Filter(reduce(and_, (each.condition for each in filters)), max(each.reach for each in filters))


def _any_of(filters: list[Filter]) -> Filter:
    return Filter(reduce(or_, (each.condition for each in filters)), min(each.reach for each in filters))


def _read(tenant: Tenant, node: Any) -> Filter:
    if not isinstance(node, dict) or not node:
        raise Invalid.field("filters", 'Each filter must be an object that is not empty, such as {"user_id": "ada"}.')
    clauses = []
    for key, value in node.items():
        try:
            clauses.append(_read_clause(tenant, key, value))
        except s.ValidationError as error:
            raise _refuse(key, summarise(error).removeprefix("body: ")) from None
    return _all_of(clauses)


def _read_clause(tenant: Tenant, key: str, value: Any) -> Filter:
    if key in ("AND", "OR", "NOT"):
        nodes = [value] if key == "NOT" and isinstance(value, dict) else value
        if not isinstance(nodes, list) or not nodes:
            raise _refuse(key, "Give a list of one or more filters.")
        combined = (_all_of if key == "AND" else _any_of)([_read(tenant, node) for node in nodes])
        return Filter(~combined.condition) if key == "NOT" else combined
    if key in ID_FIELDS:
        return _compare(key, value, partial(_match_id, tenant, key), present=has_id(key))
    if key in TIME_FIELDS:
        operators = _read_operators(key, value, ("eq", "ne", "gt", "gte", "lt", "lte"))
        return _all_of([Filter(_match_time(key, *pair)) for pair in operators.items()])
    if key == "metadata":
        if not Metadata().run_validation(value):
            raise _refuse(key, "Give one or more keys.")
        return _all_of([_read_metadata(tenant, name, wanted) for name, wanted in value.items()])
    if key == "keywords":
        operators = _read_operators(key, value, ("icontains", "contains"))
        return _all_of([Filter(_match_text(tenant, *pair)) for pair in operators.items()])
    if key == "memory_ids":
        ids = _read_operators(key, value, ("in",))["in"]
        return Filter(Q(id__in=s.ListField(child=s.UUIDField()).run_validation(ids)), Reach.NAMED)
    raise _refuse(key, f"Unknown filter. The filters are: {', '.join(KNOWN)}.")


def _read_operators(key: str, value: Any, known: tuple[str, ...]) -> dict[str, Any]:
    """A bare value takes the first operator."""
    operators = value if isinstance(value, dict) else {known[0]: value}
    if not operators or not operators.keys() <= set(known):
        raise _refuse(key, f"The operators here are: {', '.join(known)}.")
    return operators


def _compare(key: str, value: Any, equals: Callable[[Any], Q], *, present: Q) -> Filter:
    def match(wanted: Any) -> Filter:
        return Filter(present, Reach.ANYONE) if wanted == WILDCARD else Filter(equals(wanted), Reach.NAMED)

    clauses = []
    for operator, operand in _read_operators(key, value, ("eq", "ne", "in")).items():
        if operator == "eq":
            clauses.append(match(operand))
        elif operator == "ne":
            clauses.append(Filter(~match(operand).condition, Reach.ANYONE))
        elif isinstance(operand, list):
            clauses.append(_any_of([Filter(NOTHING, Reach.NAMED), *map(match, operand)]))
        else:
            raise _refuse(key, "'in' takes a list.")
    return _all_of(clauses)


def _match_id(tenant: Tenant, field: str, given: Any) -> Q:
    if isinstance(given, list):
        raise _refuse(field, 'Write several ids as {"in": [...]}.')
    return is_id(tenant, field, Id().run_validation(given))


def _read_metadata(tenant: Tenant, name: str, value: Any) -> Filter:
    def contains(wanted: Any) -> Q:
        check_matchable("filters.metadata", {name: wanted}, scrubbed=scrub_json_for(tenant, {name: wanted}))
        return Q(metadata__contains={name: wanted})

    check_matchable("filters.metadata", name, scrubbed=scrub_for(tenant, name))
    return Filter(_compare("metadata", value, contains, present=Q(metadata__has_key=name)).condition)


def _match_text(tenant: Tenant, operator: str, given: Any) -> Q:
    text = Text().run_validation(given)
    check_matchable("filters.keywords", text, scrubbed=scrub_for(tenant, text))
    return Q(**{f"content__{operator}": text})


def _match_time(field: str, operator: str, given: Any) -> Q:
    """A date alone stands for its whole day, in UTC."""
    start = Timestamp().run_validation(given)
    end = start + (DAY if is_day(given) else timedelta(microseconds=1))

    def compare(column: str) -> Q:
        before, after = Q(**{f"{column}__lt": start}), Q(**{f"{column}__gte": end})
        by_operator = {"lt": before, "gte": ~before, "gt": after, "lte": ~after, "ne": before | after}
        return by_operator.get(operator, ~before & ~after)

    if field != "updated_at":
        return compare("created_at")
    return Q(updated_at__isnull=False) & compare("updated_at") | Q(updated_at=None) & compare("stored_at")
