"""What lists share: pages, counts for each row, the names of actors, and CSV files."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from memory.models import ApiKey

ROWS = 50
CSV = "text/csv; charset=utf-8"
# A spreadsheet runs a cell that starts with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def paginate(request: HttpRequest, rows: QuerySet[Any] | list[Any], size: int = ROWS) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def count_of(rows: QuerySet[Any], link: str) -> Subquery:
    """An annotation: how many of `rows` refer to the outer row through `link`."""
    counted = rows.filter(**{link: OuterRef("id")}).order_by()
    return Subquery(counted.values(count=Func("id", function="COUNT", output_field=IntegerField())))


def name_actors(labels: Iterable[str]) -> dict[str, str]:
    """From the ids that the audit log holds to the names of staff and keys, as far as those still exist."""
    names = {label: label for label in labels}
    users = [int(label.removeprefix("user:")) for label in names if label.startswith("user:")]
    keys = [UUID(label.removeprefix("key:")) for label in names if label.startswith("key:")]
    names |= {f"user:{user.pk}": user.username for user in User.objects.filter(pk__in=users)}
    # A bound key's label may well be its subject's address, which must stay out of the CSV files.
    found = ApiKey.objects.filter(id__in=keys)
    return names | {f"key:{key.id}": f"API key “{key.name if key.subject else key.label}”" for key in found}


def _as_text(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def encode_csv(header: Sequence[str], pages: Iterable[Iterable[Sequence[object]]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel misreads accents.
    for rows in chain([[header]], pages):
        text = io.StringIO()
        # Every cell is quoted, or a spreadsheet that splits at semicolons would find a formula in the middle of one.
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_as_text, row) for row in rows)
        yield text.getvalue().encode()
