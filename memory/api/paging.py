"""Lists come in pages, found by the last row seen, so that a late page costs what the first does."""

import base64
import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from memory.api.fields import Input
from memory.lib.errors import Invalid
from memory.lib.text import clean_text

NEWEST_FIRST = ("-created_at", "-id")


class PageQuery(Input):
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)
    cursor = serializers.CharField(default="", max_length=500, help_text="Follow `next` rather than setting this.")


def page_of(item: type[serializers.Serializer[Any]]) -> Any:
    fields = {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    return inline_serializer(f"{item.__name__}Page", fields)


def _read_position(rows: QuerySet[Any], name: str, text: Any) -> Any:
    """A client can edit a cursor, so what PostgreSQL would refuse is refused here."""
    if not isinstance(text, str) or clean_text(text) != text:
        raise ValueError
    value = rows.model._meta.get_field(name).to_python(text)
    return value.astimezone(UTC) if isinstance(value, datetime) else value


def _after(rows: QuerySet[Any], order: tuple[str, ...], cursor: str) -> QuerySet[Any]:
    try:
        later, same = Q(), Q()
        for key, text in zip(order, json.loads(base64.urlsafe_b64decode(cursor)), strict=True):
            name = key.lstrip("-")
            value = _read_position(rows, name, text)
            later |= same & Q(**{f"{name}__{'lt' if key != name else 'gt'}": value})
            same &= Q(**{name: value})
        return rows.filter(later)
    except (ValueError, TypeError, OverflowError, ValidationError):
        raise Invalid.field("cursor", "This is not a cursor from this list.") from None


def paginate(
    request: Request,
    query: dict[str, Any],
    rows: QuerySet[Any],
    describe: Callable[[Any], dict[str, Any]],
    order: tuple[str, ...] = NEWEST_FIRST,
) -> Response:
    """Call it inside the tenant's scope. The fields of `order` must together be unique."""
    if query["cursor"]:
        rows = _after(rows, order, query["cursor"])
    limit = query["limit"]
    page = list(rows.order_by(*order)[: limit + 1])
    next_url = None
    if len(page) > limit:
        position = json.dumps([str(getattr(page[limit - 1], key.lstrip("-"))) for key in order])
        cursor = base64.urlsafe_b64encode(position.encode()).decode()
        next_url = replace_query_param(request.build_absolute_uri(), "cursor", cursor)
    return Response({"results": [describe(row) for row in page[:limit]], "next": next_url})
