"""The register of personal data. Every installed model is classed here, or the tests fail.

A model is erased with the subject, kept for a stated reason, or free of personal data. Each app classes its own models
when it loads. Preview, export, erasure and merging all work from these entries.
"""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.apps import apps
from django.db.models import Q, QuerySet

from memory.models import Subject
from memory.tenancy.tables import TenantModel


@dataclass(frozen=True)
class Store:
    """A table whose rows go when the subject is erased."""

    # What receipts call it.
    name: str
    model: type[TenantModel]
    # Lookups that lead from a row to the person whose row it is.
    owners: tuple[str, ...] = ("subject",)

    def rows(self, subject: Subject) -> QuerySet[Any]:
        return self.model.objects.filter(reduce(or_, (Q(**{owner: subject.id}) for owner in self.owners)))


STORES: dict[str, Store] = {}
KEPT: dict[str, str] = {}
IMPERSONAL: set[str] = set()


def register_store(store: Store) -> None:
    STORES[store.model._meta.label] = store


def register_kept(*labels: str, reason: str) -> None:
    KEPT.update(dict.fromkeys(labels, reason))


def register_impersonal(*labels: str) -> None:
    IMPERSONAL.update(labels)


def unclassed_models() -> set[str]:
    installed = {model._meta.label for model in apps.get_models(include_auto_created=True) if not model._meta.proxy}
    return installed - STORES.keys() - KEPT.keys() - IMPERSONAL
