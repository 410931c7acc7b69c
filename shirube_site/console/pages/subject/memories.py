"""A subject's memories: finding them, and changing what the agent believes."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from rest_framework import serializers as s

from memory.api.fields import Input, Text
from memory.content.by_hand import add_memory, replace_memory
from memory.content.deletion import delete_source
from memory.content.destinations import lock_row
from memory.content.editing import edit_memory
from memory.content.memories import find_memory
from memory.content.new_sources import NewMemory
from memory.lib.categories import CATEGORIES
from memory.lib.errors import Conflict, Invalid
from memory.models import Memory, MemoryVersion, Subject, unexpired
from memory.privacy.intake import scrub_for
from memory.recall.search import search
from memory.recall.sources import Filters
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right
from shirube_site.console.conflicts import unchanged
from shirube_site.console.forms import read_form
from shirube_site.console.listing import ROWS, paginate
from shirube_site.console.pages.subject.origins import Origins, link_memory, select_memories
from shirube_site.console.pages.subject.tabs import BASE, get_subject, show_tab
from shirube_site.console.routing import ConsoleRequest, action, done, page
from shirube_site.console.viewing import Shown

STATES = {"current": Q(replaced_by=None), "pinned": Q(pinned=True), "replaced": Q(replaced_by__isnull=False)}
# A document's other sections would bury the memories. A search finds them, and they have a tab of their own.
LISTED = Q(document=None) | STATES["pinned"] | STATES["replaced"]


class FiltersIn(Input):
    q = s.CharField(max_length=1000, default="")
    category = s.ChoiceField(CATEGORIES, default=None)
    state = s.ChoiceField(list(STATES), default=None)
    memory = s.UUIDField(default=None)


class ReplacementIn(Input):
    content = Text()
    category = s.ChoiceField(CATEGORIES, default="")


class NewMemoryIn(ReplacementIn):
    pinned = s.BooleanField(default=False)


class EditIn(Input):
    content = Text()
    type = s.ChoiceField(Memory.Type.values, required=False)
    category = s.ChoiceField(CATEGORIES, required=False)


class PinIn(Input):
    pinned = s.BooleanField()


def _read_state(memory: Memory) -> dict[str, Any]:
    """What an edit or a replacement would overwrite. A pin is not among it, so it spoils no form that is open."""
    return {name: getattr(memory, name) for name in ("content", "type", "category", "replaced_by_id")}


def _lock_state(request: ConsoleRequest, memory_id: UUID) -> dict[str, Any]:
    return _read_state(lock_row(request.actor, Memory.objects.filter(unexpired()), memory_id)[1])


def _rank(request: ConsoleRequest, subject: Subject, query: str, category: str | None) -> list[UUID]:
    """This does not count as an access: staff are not the agent."""
    actor, filters = request.actor, Filters(kinds=["memory"], category=category)
    scrubbed = scrub_for(actor.tenant, query)
    recall = search(actor=actor, user_id=subject.user_id, query=scrubbed, limit=4 * ROWS, filters=filters)
    return [hit.source.id for hit in recall.hits if hit.relevant]


def _select(subject: Subject, asked: dict[str, Any]) -> QuerySet[Memory]:
    exact = {column: asked[name] for column, name in (("id", "memory"), ("category", "category")) if asked[name]}
    memories = select_memories(subject).filter(STATES.get(asked["state"], Q()), **exact)
    return memories if asked["q"] or asked["memory"] else memories.filter(LISTED)


def _describe(
    request: ConsoleRequest, subject: Subject, memories: Sequence[Memory]
) -> tuple[list[dict[str, Any]], list[Shown]]:
    """A card for each, and every row that the cards show."""
    origins = Origins(request, subject, memories)
    versions = list(MemoryVersion.objects.filter(memory__in=[row.id for row in memories]).order_by("-written_at"))
    linked_ids = [each for row in memories for each in (row.replaced_by_id, *row.replaced_ids) if each]
    linked = Memory.objects.filter(unexpired()).in_bulk(linked_ids)

    def link(*ids: UUID | None) -> list[tuple[str, str]]:
        return [(linked[each].content, link_memory(request, linked[each])) for each in ids if each in linked]

    cards = [
        {
            "memory": memory,
            "state": _read_state(memory),
            "origin": origins.trace(memory),
            "messages": origins.list_messages(memory),
            "versions": [version for version in versions if version.memory_id == memory.id],
            "newer": link(memory.replaced_by_id),
            "older": link(*memory.replaced_ids),
        }
        for memory in memories
    ]
    return cards, [*memories, *versions, *linked.values(), *origins.messages.values()]


@page(f"{BASE}memories/", "subject_memories", scoped=False)
def show_memories(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject, asked = get_subject(request, subject_id), read_form(request.asked, FiltersIn)
    ranked = _rank(request, subject, asked["q"], asked["category"]) if asked["q"] else None
    with tenant_scope(request.actor.tenant.id):
        memories = _select(subject, asked)
        if ranked is None:
            rows: Sequence[Memory] = paginate(request, memories.order_by("-created_at", "-sequence"))
        else:
            rows = sorted(memories.filter(id__in=ranked), key=lambda memory: ranked.index(memory.id))[:ROWS]
        cards, shown = _describe(request, subject, list(rows))
    choices = {"types": Memory.Type.values, "categories": CATEGORIES, "states": list(STATES)}
    filters = {"asked": asked, "is_filtered": any(asked.values())}
    return show_tab(request, subject, "memories", "memories", shown, rows=rows, cards=cards, **filters, **choices)


@action(f"{BASE}memories/add/", "add_memory", Right.DATA)
def add(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    new = NewMemory(**read_form(request.POST, NewMemoryIn))
    if add_memory(actor=request.actor, subject_id=subject_id, new=new).created:
        return done(request, "The memory is added.")
    return done(request, "A memory already had these words. That one is current, and no second one was added.")


@action("memories/<uuid:memory_id>/pin/", "pin_memory", Right.DATA)
def pin(request: ConsoleRequest, memory_id: UUID) -> HttpResponse:
    form = read_form(request.POST, PinIn)
    edit_memory(actor=request.actor, memory_id=memory_id, changes=form)
    return done(request, "The memory is pinned." if form["pinned"] else "The memory is no longer pinned.")


@action("memories/<uuid:memory_id>/replace/", "replace_memory", Right.DATA)
def replace(request: ConsoleRequest, memory_id: UUID) -> HttpResponse:
    form = read_form(request.POST, ReplacementIn)
    with unchanged(request, lambda: _lock_state(request, memory_id)):
        replace_memory(actor=request.actor, old=find_memory(memory_id), **form)
    return done(request, "The new memory stands. The old one is kept, marked as replaced.")


@action("memories/<uuid:memory_id>/edit/", "edit_memory", Right.DATA)
def edit(request: ConsoleRequest, memory_id: UUID) -> HttpResponse:
    form = read_form(request.POST, EditIn)
    try:
        with unchanged(request, lambda: _lock_state(request, memory_id)):
            edit_memory(actor=request.actor, memory_id=memory_id, changes=form)
    except Conflict as error:
        if error.code != "repeated_memory":
            raise
        raise Invalid.field(
            "content", "Another memory already says this. Use other words, or delete this one."
        ) from None
    return done(request, "The memory is saved.")


@action("memories/<uuid:memory_id>/delete/", "delete_memory", Right.DATA)
def remove(request: ConsoleRequest, memory_id: UUID) -> HttpResponse:
    delete_source(actor=request.actor, model=Memory, source_id=memory_id)
    return done(request, "The memory is deleted, with its history.")
