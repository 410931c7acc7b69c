"""Logging whose data staff see. A page hands over the rows that it shows, and each person behind them gets a row.

In the shared scope those people are the contributors. A list of user ids with counts is not a look at anyone's data.
"""

from collections.abc import Collection, Iterable
from datetime import timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Now

from graphapp.models import Assertion, Edge, Node
from memory.models import Memory, MemoryVersion, Message, Session, Subject
from memory.privacy.audit import Action, record_each, select_events
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.models import Run
from shirube_site.console.routing import ConsoleRequest

ONE_VISIT = timedelta(minutes=15)

Shown = Subject | Session | Message | Memory | MemoryVersion | Node | Edge | Assertion | Run


def record_views(request: ConsoleRequest, page: str, shown: Iterable[Shown], *, part: bool = False) -> None:
    """`part` is for the many reads that one open page makes: none goes unlogged, but they share a row."""
    actor = request.actor
    with tenant_scope(actor.tenant.id):
        people = _find_people(list(shown)) - {actor.tenant.id}
        if part and people:
            views = select_events(action=Action.SUBJECT_VIEWED).filter(actor=actor.label, details__page=page)
            recent = views.filter(subject__in=people, timestamp__gte=Now() - ONE_VISIT)
            people -= set(recent.values_list("subject", flat=True))
        record_each(actor, Action.SUBJECT_VIEWED, people, page=page)


def _find_people(shown: list[Shown]) -> set[UUID]:
    shown += [quoted for row in shown if isinstance(row, Run) for quoted in _find_quoted(row)]
    people = {person for row in shown for person in _list_owners(row)}
    shared = [row for row in shown if isinstance(row, Node | Edge) and row.subject_id == row.tenant_id]
    people |= _find_behind_edges([row.id for row in shared if isinstance(row, Edge)])
    people |= _find_behind_nodes([row.id for row in shared if isinstance(row, Node)])
    return {person for person in people if person}


def _list_owners(row: Shown) -> list[UUID | None]:
    if isinstance(row, Subject):
        return [row.id]
    return [getattr(row, column, None) for column in ("subject_id", "contributor_id", "person_id")]


def _find_behind_edges(edge_ids: Collection[UUID]) -> set[UUID | None]:
    """Whom these facts are about, and who stated them."""
    edges = Edge.objects.filter(id__in=edge_ids)
    about = {person for ends in edges.values_list("from_node__person", "to_node__person") for person in ends}
    same = edges.filter(from_node=OuterRef("from_node"), type=OuterRef("type"), to_node=OuterRef("to_node"))
    return {*about, *Assertion.objects.filter(Exists(same)).values_list("contributor", flat=True).distinct()}


def _find_behind_nodes(node_ids: Collection[UUID]) -> set[UUID | None]:
    naming = Assertion.objects.filter(Q(from_node__in=node_ids) | Q(to_node__in=node_ids))
    return set(naming.values_list("contributor", flat=True).distinct())


def _find_quoted(run: Run) -> list[Shown]:
    """In the shared scope."""
    ids = [*run.sources, *(run.grounds or ())] if run.quotes_shared else []
    return [row for model in (Message, Memory, Edge) for row in model.objects.filter(id__in=ids)]
