"""Confirmations that say what a change will do to a graph."""

from collections.abc import Callable, Iterator
from itertools import groupby
from uuid import UUID

from django.http import JsonResponse
from django.utils.text import Truncator

from graphapp.edit.preview import Consequence, Effect, preview_change
from graphapp.models import Edge, Node
from memory.models import Memory
from memory.tenancy.scope import tenant_scope
from shirube_site.console.routing import ConsoleRequest, ask
from shirube_site.console.viewing import Shown, record_views

# A browser cuts a long confirmation short.
MOST_LISTED, LONGEST_LINE = 5, 120
HEADINGS = {
    Effect.NODE_CHANGES: "Changes its name or type:",
    Effect.GOES: "Goes, also from the history:",
    Effect.ADDED: "Is added:",
    Effect.ADDED_AS_ENDED: "Is added to the history, as a fact that has ended:",
    Effect.REWORDED: "Changes:",
    Effect.JOINED: "Joins a fact that is already there:",
    Effect.ENDS: "Ends, and stays in the history:",
    Effect.RETURNS: "Had ended, and holds again:",
    Effect.REDATED: "Gets other dates:",
    Effect.MEMORY_REPLACED: "Memories that then count as replaced:",
    Effect.MEMORY_RETURNS: "Memories that were replaced, and count again:",
}


def ask_first(
    request: ConsoleRequest, subject_id: UUID, change: Callable[[], object], question: str, *, always: bool = True
) -> JsonResponse:
    """For a form that was sent with `preview`. Without `always`, merely adding or renaming needs no question."""
    consequences = preview_change(actor=request.actor, subject_id=subject_id, change=change)
    if not always and all(each.effect in (Effect.ADDED, Effect.NODE_CHANGES) for each in consequences):
        return ask("", preview="")
    groups = [list(group) for _, group in groupby(consequences, lambda each: each.effect)]
    _record_listed(request, [each.row_id for group in groups for each in group[:MOST_LISTED]])
    paragraphs = ["\n".join(_write_lines(group)) for group in groups] or ["No fact in the graph changes."]
    return ask("\n\n".join([question, *paragraphs]), preview="")


def _write_lines(group: list[Consequence]) -> Iterator[str]:
    yield HEADINGS[group[0].effect]
    for each in group[:MOST_LISTED]:
        yield f"• {Truncator(' '.join(each.text.split())).chars(LONGEST_LINE)}"
    if len(group) > MOST_LISTED:
        yield f"• and {len(group) - MOST_LISTED:,} more"


def _record_listed(request: ConsoleRequest, ids: list[UUID]) -> None:
    with tenant_scope(request.actor.tenant.id):
        shown: list[Shown] = [row for model in (Node, Edge, Memory) for row in model.objects.filter(id__in=ids)]
        record_views(request, "graph", shown, part=True)
