"""What has arrived since staff last saw what is held.

Only what was sent counts. What workers derive from it does not, or a busy queue would keep every request stale.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from memory.compliance.groups import group_counts, title_groups
from memory.compliance.lookup import Match, find_candidates
from memory.lib.errors import Conflict
from memory.models import PrivacyRequest, Subject
from memory.privacy.registry import STORES

# By subject and store: how many rows had been sent, and the time of the latest. With the count, no clock need be
# right. With the time, a row that has expired cannot hide a new one.
Stock = dict[str, dict[str, Any]]


class Stale(Conflict):
    code = "new_data"


def _list_sent(subject: Subject) -> Iterator[tuple[str, QuerySet[Any], str | None]]:
    for store in STORES.values():
        if store.sent is not None or store.sent_at:
            yield store.name, store.rows(subject.id).filter(store.sent or Q()), store.sent_at


def take_stock(subjects: Sequence[Subject]) -> Stock:
    stock: Stock = {}
    for subject in subjects:
        stock[str(subject.id)] = stores = {}
        for name, rows, column in _list_sent(subject):
            totals = rows.aggregate(count=Count("id"), **({"latest": Max(column)} if column else {}))
            if totals["count"]:
                stores[name] = [totals["count"], column and totals["latest"].isoformat()]
    return stock


def count_arrivals(request: PrivacyRequest, subjects: Sequence[Subject]) -> dict[str, int]:
    """By store, for those that have any."""
    arrivals: Counter[str] = Counter()
    unlisted = (None, _find_last_review(request)) if request.reviewed is None else (0, None)
    for subject in subjects:
        stores = (request.reviewed or {}).get(str(subject.id), {})
        for name, rows, column in _list_sent(subject):
            seen, latest = stores.get(name, unlisted)
            more = 0 if seen is None else rows.count() - seen
            later = rows.filter(**{f"{column}__gt": latest}).count() if column and latest else 0
            arrivals[name] += max(more, later)
    return dict(+arrivals)


def _find_last_review(request: PrivacyRequest) -> datetime | None:
    """For a request from a release that took no stock."""
    return request.steps.filter(step__in=["verified", "exported"]).aggregate(at=Max("at"))["at"]


def find_left_out(request: PrivacyRequest, subjects: Sequence[Subject]) -> list[Match]:
    return [match for match in find_candidates(request) if match.is_likely and match.subject not in subjects]


def find_new_matches(request: PrivacyRequest, subjects: Sequence[Subject]) -> list[Match]:
    """Those on whom nobody has decided."""
    return [match for match in find_left_out(request, subjects) if match.subject.id not in request.left_out]


def refuse_new_matches(request: PrivacyRequest, subjects: Sequence[Subject]) -> None:
    if find_new_matches(request, subjects):
        raise Stale(
            "Another subject has come to match this request. Verify it again, and say whom it covers.", code="new_match"
        )


def refuse_new_data(request: PrivacyRequest, subjects: Sequence[Subject]) -> None:
    if arrivals := count_arrivals(request, subjects):
        what = ", ".join(f"{title.lower()}: {count}" for title, count in title_groups(group_counts(arrivals)) if count)
        last, step = ("review", "Preview") if request.kind == PrivacyRequest.Kind.ERASURE else ("export", "Export")
        raise Stale(f"Data has arrived since the last {last} ({what}). {step} it again, or accept the changes.")
