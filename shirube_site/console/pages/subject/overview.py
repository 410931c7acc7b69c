"""What the agent believes about a subject, at a glance. Each part shows a few rows, and links to the rest."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Count, F, OuterRef, Q, Subquery, Window
from django.db.models.functions import Coalesce, RowNumber
from django.http import HttpResponse
from django.shortcuts import redirect

from graphapp.extraction.relations import find_relation
from graphapp.extraction.vocabulary import built_in
from graphapp.models import Assertion, Edge
from graphapp.query.context_facts import find_name
from graphapp.query.context_sql import survey_graph
from graphapp.query.subgraphs import ASSERTION_RELATED
from memory.lib.categories import CATEGORIES
from memory.models import Memory, Subject, unexpired
from shirube_site.console.pages.subject.origins import Origin, Origins, link_memory, select_memories, trace_assertion
from shirube_site.console.pages.subject.tabs import BASE, get_subject, show_tab
from shirube_site.console.routing import ConsoleRequest, page, url_for
from shirube_site.console.viewing import Shown
from shirube_site.context import layout
from shirube_site.context.builder import build_context
from shirube_site.context.fitting import PROFILE_TRUNCATED, Placed

IN_A_CATEGORY, FACTS, CHANGES = 3, 15, 5


@dataclass(frozen=True)
class Belief:
    """A memory or a fact. One with no text is the ending of a fact."""

    text: str
    origin: Origin | None
    url: str = ""
    pinned: bool = False


@dataclass(frozen=True)
class Change:
    at: datetime
    kind: str
    old: Belief
    new: Belief


def _word_fact(fact: Edge | Assertion) -> str:
    who = "" if fact.from_node.is_user else fact.from_node.name
    verb = find_relation(fact.type).words
    target = fact.to_node.name if fact.to_node else ""
    if fact.detail not in target:
        target += f" ({fact.detail})"
    return f"{who} {verb} {target}" if who else f"{verb.capitalize()} {target}"


class Overview:
    def __init__(self, request: ConsoleRequest, subject: Subject) -> None:
        self._request, self._subject = request, subject
        self.shown: list[Shown] = []
        self.changes: list[Change] = []

    def read_profile(self) -> dict[str, Any]:
        """From a whole context with an agent's budget, so that the two cannot differ."""
        actor, subject = self._request.actor, self._subject
        context = build_context(actor=actor, user_id=subject.user_id, query="", profile=True, counted=False)
        self.shown += [hit.source for hit in context.items if context.placed.get(hit.source.id) == Placed.STANDING]
        survey = survey_graph([subject], words=set(), model=actor.tenant.embedding_model, vector=None, source_ids=[])
        return {
            "name": find_name([subject], survey),
            "profile": next((part for part in context.text.split("\n\n") if part.startswith(layout.PROFILE)), ""),
            "profile_is_cut": PROFILE_TRUNCATED in context.warnings,
        }

    def read_memories(self) -> dict[str, Any]:
        memories = Memory.objects.filter(unexpired(), subject=self._subject)
        current = memories.filter(Q(document=None) | Q(pinned=True), replaced_by=None)
        order = [F("pinned").desc(), Coalesce("restated_at", "created_at").desc(), F("sequence").desc()]
        placed = current.annotate(place=Window(RowNumber(), "category", order), among=Window(Count("id"), "category"))
        counts = dict(placed.filter(place__lte=IN_A_CATEGORY).order_by("place").values_list("id", "among"))
        replaced = memories.filter(unexpired(prefix="replaced_by__"), replaced_by__isnull=False)
        latest = replaced.order_by(Coalesce("replaced_by__restated_at", "replaced_by__created_at").desc(), "-sequence")
        pairs = list(latest.values_list("id", "replaced_by")[:CHANGES])
        rows = select_memories(self._subject).in_bulk([*counts, *(each for pair in pairs for each in pair)])
        origins = Origins(self._request, self._subject, rows.values())
        self.shown += [*rows.values(), *origins.messages.values()]
        pinned = {row.id for row in rows.values() if row.pinned and not row.replaced_by_id}
        beliefs = {
            row.id: Belief(row.content, origins.trace(row), link_memory(self._request, row), row.id in pinned)
            for row in rows.values()
        }
        # A memory can be deleted between two of these queries.
        pairs = [(old, new) for old, new in pairs if old in rows and new in rows]
        self.changes += [Change(rows[new].said_at, "Memory", beliefs[old], beliefs[new]) for old, new in pairs]
        groups = {
            name: [each for each in counts if each in rows and rows[each].category == name] for name in CATEGORIES
        }
        return {
            "categories": [
                (name, counts[ids[0]], [beliefs[each] for each in ids]) for name, ids in groups.items() if ids
            ],
            "replaced_count": replaced.count(),
        }

    def read_facts(self) -> dict[str, Any]:
        edges = Edge.objects.filter(subject=self._subject)
        same = {name: OuterRef(name) for name in ("from_node", "type", "to_node")}
        # One with a sentence goes before one without, such as a pin.
        stating = Assertion.objects.filter(**same, holds=True, rejected_at=None)
        stating = stating.alias(bare=Q(message=None, memory=None)).order_by("bare", "-said_at", "-sequence")
        traced: Any = edges.select_related("from_node", "to_node").annotate(
            stated_by=Subquery(stating.values("id")[:1])
        )
        # Types take turns, or forty likes would crowd out a home and an allergy.
        place = Window(RowNumber(), "type", [F("from_node__person").asc(nulls_last=True), "-confidence", "id"])
        current = list(traced.filter(valid_to=None).order_by("-pinned", place, "-confidence", "id")[:FACTS])
        current.sort(key=lambda edge: (CATEGORIES.index(built_in(edge.type).category), edge.type))
        ended = list(traced.exclude(valid_to=None).order_by("-valid_to", "id")[:CHANGES])
        wanted = [edge.stated_by for edge in (*current, *ended)] + [edge.ended_by for edge in ended]
        assertions = Assertion.objects.select_related(*ASSERTION_RELATED).in_bulk(list(filter(None, wanted)))
        self.shown += [*current, *ended, *assertions.values()]
        origins = {row.id: trace_assertion(self._request, row) for row in assertions.values()}
        graph = url_for(self._request, "graph", self._subject.id)

        def describe(edge: Any) -> Belief:
            return Belief(_word_fact(edge), origins.get(edge.stated_by), f"{graph}?fact={edge.id}", edge.pinned)

        for edge in ended:
            ending = assertions.get(edge.ended_by)
            new = Belief(_word_fact(ending) if ending and ending.holds else "", origins.get(edge.ended_by))
            self.changes.append(Change(edge.valid_to, "Fact", describe(edge), new))
        counts = edges.aggregate(fact_count=Count("id", filter=Q(valid_to=None)), ended_count=Count("valid_to"))
        return {"facts": list(map(describe, current)), **counts}


@page("shared/", "shared")
def show_shared_scope(request: ConsoleRequest) -> HttpResponse:
    return redirect(url_for(request, "subject", request.actor.tenant.id))


@page(BASE, "subject")
def show_overview(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = get_subject(request, subject_id)
    overview = Overview(request, subject)
    parts = overview.read_profile() | overview.read_memories() | overview.read_facts()
    changes = sorted(overview.changes, key=lambda change: change.at, reverse=True)
    return show_tab(request, subject, "overview", "overview", overview.shown, changes=changes, **parts)
