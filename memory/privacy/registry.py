"""The register of personal data. Every installed model is classed here, or the tests fail.

A model is erased with the subject, kept for a stated reason, or free of personal data. Each app classes its own models
when it loads. Preview, export, erasure, merging and the deletion of a tenant all work from these entries.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Q, QuerySet

from memory.tenancy.models import Subject
from memory.tenancy.tables import TenantModel


class Origin(StrEnum):
    """The parts of an export."""

    PROVIDED = "provided"
    INFERRED = "inferred"
    RECORDS = "records"


@dataclass(frozen=True)
class Store:
    """A table whose rows go when the subject is erased. The hooks run with the subject and the shared scope locked."""

    # What previews, exports and receipts call it.
    name: str
    model: type[TenantModel]
    # Lookups that lead from a row to the person whose row it is.
    owners: tuple[str, ...] = ("subject",)
    # Further rows that exist only because of the person, such as a shared fact that nobody else stated.
    also: Callable[[UUID], Q] | None = None
    # A row as JSON for an export. Without it, the export gives a count.
    describe: Callable[[Any], dict[str, Any]] | None = None
    related: tuple[str, ...] = ()
    order: tuple[str, ...] = ("created_at",)
    origin: Origin | Callable[[Any], Origin] = Origin.RECORDS
    # The column in which other people's rows may name the person, and the names that this store knows them by.
    text: str | None = None
    names: Callable[[Subject], Iterable[str]] | None = None
    # The rows whose `text` may repeat what someone else wrote to the shared scope.
    may_quote: Q | None = None
    # Which rows were sent rather than derived, and the column that dates them. Give either, and new ones make a privacy
    # request stale.
    sent: Q | None = None
    sent_at: str | None = None
    # Whether a run or a stored response can quote its rows: see `memory.content.copies`.
    quotable: bool = False
    # Runs before any store's rows are deleted. It may return counts, by name, of other people's rows that it changed.
    before_erase: Callable[[Subject], Mapping[str, int] | None] | None = None
    # Called with (subject, into): before any rows move, to settle those that would clash, and after all have moved.
    before_merge: Callable[[Subject, Subject], None] | None = None
    after_merge: Callable[[Subject], None] | None = None

    def owned_by(self, subject_id: UUID) -> Q:
        return reduce(or_, (Q(**{owner: subject_id}) for owner in self.owners))

    def rows(self, subject_id: UUID) -> QuerySet[Any]:
        # A union, because an OR across joins would read the whole tenant.
        conditions = [Q(**{owner: subject_id}) for owner in self.owners] + (
            [self.also(subject_id)] if self.also else []
        )
        first, *others = (self.model.objects.filter(condition).values("id") for condition in conditions)
        return self.model.objects.filter(id__in=first.union(*others) if others else first)


STORES: dict[str, Store] = {}
KEPT: dict[str, str] = {}
IMPERSONAL: set[str] = set()


def register_store(store: Store) -> None:
    STORES[store.model._meta.label] = store


def register_kept(*labels: str, reason: str) -> None:
    KEPT.update(dict.fromkeys(labels, reason))


def register_impersonal(*labels: str) -> None:
    IMPERSONAL.update(labels)


def find_store(name: str) -> Store:
    return next(store for store in STORES.values() if store.name == name)


def count_rows(subject_id: UUID | None) -> dict[str, int]:
    return count_rows_of([subject_id] if subject_id else [])


def count_rows_of(subject_ids: Iterable[UUID]) -> dict[str, int]:
    ids = list(subject_ids)
    return {store.name: sum(store.rows(subject_id).count() for subject_id in ids) for store in STORES.values()}


def unclassed_models() -> set[str]:
    installed = {model._meta.label for model in apps.get_models(include_auto_created=True) if not model._meta.proxy}
    return installed - STORES.keys() - KEPT.keys() - IMPERSONAL
