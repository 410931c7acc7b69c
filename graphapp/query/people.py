"""Finding people by part of their user_id, or by what their own node is called. Call it in the tenant's scope.

Each search decrypts all of the tenant's ids. An index of their parts would show a reader of the database which ids are
alike, and a cache would have to follow erasures.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nsmallest
from uuid import UUID

from django.db.models import F, Func, Q, QuerySet, TextField, Value

from graphapp.extraction.names import fold
from graphapp.models import Node
from memory.lib.text import clean_text
from memory.models import Subject
from memory.tenancy.scope import current_tenant_id
from memory.tenancy.subjects import hash_user_id, list_people, read_user_ids

MAX_FOUND = 50
# What parts the words of a name, as in "Anne-Marie O'Neil". PostgreSQL reads it too.
_GAP = r"""[ '"(),._-]"""


@dataclass(frozen=True)
class Person:
    subject: Subject
    # Empty until they have said it.
    name: str
    id_matches: bool
    # Their name or an earlier one, if that is what matched.
    matching_name: str


@dataclass(frozen=True)
class Found:
    # The best match first.
    people: list[Person]
    has_more: bool


def read_names(subject_ids: Iterable[UUID]) -> dict[UUID, list[str]]:
    """For those who have said one, all their names. The first is the one that they go by."""
    nodes = _select_own_nodes().filter(subject__in=subject_ids).values_list("subject", "name", "aliases")
    return {person: sorted(aliases, key=name.__ne__) for person, name, aliases in nodes if aliases}


def find_people(text: str, *, limit: int = MAX_FOUND) -> Found:
    """Those whose id holds the text, or who have a name in which each of its words begins a word."""
    if not (wanted := fold(clean_text(text))):
        return Found([], has_more=False)
    beginnings = {word: f"(^|{_GAP}){re.escape(word)}" for word in re.split(_GAP, wanted) if word}
    hashes = [hash_user_id(current_tenant_id(), user_id) for user_id in _find_ids(wanted, limit + 1)]
    named = _find_named(wanted, beginnings, limit + 1) if beginnings else []
    subjects = list(list_people().filter(Q(id_hash__in=hashes) | Q(id__in=named)))
    names, people = defaultdict(list, read_names(subject.id for subject in subjects)), []
    for subject in subjects:
        own = names[subject.id]
        matching = (name for name in own if _has_beginnings(name, beginnings))
        person = Person(subject, next(iter(own), ""), wanted in fold(subject.user_id or ""), next(matching, ""))
        if person.id_matches or person.matching_name:
            people.append(person)
    people.sort(key=lambda person: _rank(person, wanted))
    return Found(people[:limit], has_more=len(subjects) > limit)


def _select_own_nodes() -> QuerySet[Node]:
    return Node.objects.filter(person__isnull=False, person=F("subject"))


def _find_ids(wanted: str, limit: int) -> list[str]:
    """The shortest, so that "u1" is not lost among "u10" to "u19999"."""
    return nsmallest(limit, (user_id for user_id in read_user_ids() if wanted in fold(user_id)), key=len)


def _find_named(wanted: str, beginnings: dict[str, str], limit: int) -> list[UUID]:
    """A node's keys are its names, folded."""
    keys = Func("keys", Value(" "), function="array_to_string", output_field=TextField())
    nodes = _select_own_nodes().alias(names=keys, is_whole=Q(keys__contains=[wanted]))
    for word, beginning in beginnings.items():
        # The first test is the quicker one, and passes over most rows.
        nodes = nodes.filter(names__contains=word).filter(names__regex=beginning)
    # Sorting reads every match, and a single letter has thousands.
    ordered = nodes.order_by("-is_whole") if len(wanted) > 1 else nodes
    return list(ordered.values_list("subject", flat=True)[:limit])


def _has_beginnings(name: str, beginnings: dict[str, str]) -> bool:
    return bool(beginnings) and all(re.search(beginning, fold(name)) for beginning in beginnings.values())


def _rank(person: Person, wanted: str) -> tuple[object, ...]:
    user_id = fold(person.subject.user_id or "")
    is_whole = wanted in (user_id, fold(person.matching_name))
    return not is_whole, not person.matching_name, not user_id.startswith(wanted), len(user_id), user_id
