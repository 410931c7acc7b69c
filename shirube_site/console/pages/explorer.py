"""The graph explorer: choosing a graph, and what its page asks for as it is used."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, time
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils import timezone
from rest_framework import serializers as s

from graphapp.edit.facts import MAX_NAME_CHARS
from graphapp.models import Assertion, Edge, GraphSettings
from graphapp.query.graph_json import describe_assertion, describe_edge, describe_node
from graphapp.query.past import has_ended, rewind_edges, rewind_nodes
from graphapp.query.people import find_people
from graphapp.query.subgraphs import (
    MAX_ASSERTIONS,
    Selection,
    find_beginning,
    read_assertions,
    search_nodes,
    visible_nodes,
)
from memory.api.fields import Input
from memory.lib.errors import found
from memory.models import Subject
from memory.tenancy.subjects import list_people
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import ROWS, count_of
from shirube_site.console.pages.explorer_forms import describe_state, list_relations, offer_choices
from shirube_site.console.pages.subject.origins import link_memory
from shirube_site.console.routing import ConsoleRequest, page, show, url_for
from shirube_site.console.user_ids import find_typed
from shirube_site.console.viewing import record_views

RECENT_SUBJECTS = 12
# Facts in the first drawing, and the most that "Show more" reaches. Past that a drawing cannot be read.
FIRST_DRAWN, MOST_DRAWN = 40, 320
MOST_EXPANSIONS = 20
MOST_MATCHES = 10
FACTS_IN_PANEL = 12


class FiltersIn(Input):
    day = s.DateField(required=False)
    history = s.BooleanField(default=False)
    least_confidence = s.FloatField(min_value=0, max_value=1, default=0)
    hidden_node_types = s.ListField(child=s.CharField(max_length=40), default=list)
    hidden_edge_types = s.ListField(child=s.CharField(max_length=40), default=list)


class PartIn(Input):
    limit = s.IntegerField(min_value=1, max_value=MOST_DRAWN, default=FIRST_DRAWN)
    expanded = s.ListField(child=s.UUIDField(), max_length=MOST_EXPANSIONS, default=list)


class SearchIn(Input):
    q = s.CharField(max_length=MAX_NAME_CHARS, allow_blank=True, default="")


def list_recent_subjects() -> list[Subject]:
    people = list_people().order_by("-last_active_at", "id")
    # They are chosen first, so that only their facts are counted.
    recent = people.filter(id__in=people.values("id")[:RECENT_SUBJECTS])
    return list(recent.annotate(facts=count_of(Edge.objects.filter(valid_to=None), "subject")))


def render_part(request: ConsoleRequest, template: str, **context: Any) -> str:
    """HTML for a page's script to put in place. The template escapes stored text."""
    return render_to_string(f"console/{template}.html", {"may_edit": Right.DATA in request.rights, **context}, request)


def _get_subject(subject_id: UUID) -> Subject:
    return found(Subject.objects.filter(id=subject_id).first(), "subject")


def _read_filters(request: ConsoleRequest) -> dict[str, Any]:
    """`as_of` is the end of the day that the page shows, or None for now."""
    filters = read_form(request.asked, FiltersIn)
    day = filters.pop("day", None)
    return filters | {"as_of": day and datetime.combine(day, time.max, UTC)}


def _select(request: ConsoleRequest, subject: Subject) -> tuple[Selection, datetime]:
    """The facts that the page's filters let through, and the moment that it shows."""
    selection = Selection(subject, **_read_filters(request))
    return selection, selection.as_of or timezone.now()


def _choose_opening(request: ConsoleRequest, subject: Subject) -> dict[str, Any]:
    """The panel that a link asks for, with `?fact=ID` or `?add=1`."""
    if request.asked.get("add") and Right.DATA in request.rights:
        return {"panel": url_for(request, "graph_new_fact", subject.id)}
    if "fact" not in request.asked:
        return {}
    with suppress(ValueError, Edge.DoesNotExist):
        edge = Edge.objects.get(subject=subject, id=UUID(request.asked.get("fact", "")))
        return {"panel": url_for(request, "graph_edge", edge.id), "ended": bool(edge.valid_to)}
    return {"gone": True}


@page("graph/", "explorer")
def choose_graph(request: ConsoleRequest) -> HttpResponse:
    wanted = request.asked.get("q", "")
    if subject := find_typed(wanted):
        return redirect(url_for(request, "graph", subject.id))
    found = find_people(wanted)
    record_views(request, "graph", [person.subject for person in found.people if person.name], part=True)
    return show(
        request,
        "explorer_start",
        "Graph explorer",
        wanted=wanted,
        found=found,
        recent=[] if found.people else list_recent_subjects(),
        shared=Edge.objects.filter(subject=request.actor.tenant.id, valid_to=None).count(),
    )


@page("graph/<uuid:subject_id>/", "graph")
def show_graph(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = _get_subject(subject_id)
    record_views(request, "graph", [subject])
    now, vocabulary = timezone.now(), GraphSettings.load().vocabulary
    return show(
        request,
        "explorer",
        "Graph explorer",
        subject=subject,
        node_types=vocabulary.node_types,
        relations=list_relations(vocabulary),
        opening=_choose_opening(request, subject),
        today=now.date(),
        days_back=max(1, (now.date() - (find_beginning(subject) or now).date()).days),
        limits={"first": FIRST_DRAWN, "most": MOST_DRAWN, "expansions": MOST_EXPANSIONS},
    )


@page("graph/<uuid:subject_id>/drawing/", "graph_drawing")
def read_drawing(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = _get_subject(subject_id)
    selection, moment = _select(request, subject)
    graph = selection.read_part(**read_form(request.asked, PartIn))
    drawn = Counter(end for edge in graph.edges for end in (edge.from_node_id, edge.to_node_id))
    alone = [node for node in graph.nodes if node.id not in drawn]
    record_views(request, "graph", [subject, *graph.edges, *alone], part=True)
    undrawn = selection.count_by_node(graph.nodes) - drawn
    nodes = [
        describe_node(node) | {"undrawn": undrawn[node.id], "panel": url_for(request, "graph_node", node.id)}
        for node in graph.nodes
    ]
    edges = [
        describe_edge(edge)
        | {"words": edge.relation, "ended": has_ended(edge, moment), "panel": url_for(request, "graph_edge", edge.id)}
        for edge in graph.edges
    ]
    counts = {"matching": selection.edges.count(), "total": selection.unfiltered.count()}
    return JsonResponse({"nodes": nodes, "edges": edges, **counts})


@page("graph/<uuid:subject_id>/table/", "graph_table")
def read_table(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = _get_subject(subject_id)
    selection, moment = _select(request, subject)
    edges = selection.edges.order_by("from_node__name", "type", "to_node__name", "id")
    rows = Paginator(edges.values_list("id", flat=True), ROWS).get_page(request.asked.get("page"))
    facts = selection.read(edges.filter(id__in=list(rows)))
    record_views(request, "graph", [subject, *facts], part=True)
    html = render_part(request, "explorer_table", rows=rows, facts=facts, moment=moment)
    counts = {"shown": len(facts), "matching": rows.paginator.count, "total": selection.unfiltered.count()}
    return JsonResponse({"html": html, **counts})


@page("graph/<uuid:subject_id>/search/", "graph_search")
def find_nodes(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = _get_subject(subject_id)
    nodes = search_nodes(subject, read_form(request.asked, SearchIn)["q"], MOST_MATCHES + 1)
    record_views(request, "graph", [subject, *nodes[:MOST_MATCHES]], part=True)
    matches = [describe_node(node) | {"panel": url_for(request, "graph_node", node.id)} for node in nodes]
    return JsonResponse({"nodes": matches[:MOST_MATCHES], "more": len(matches) > MOST_MATCHES})


def _describe_assertions(request: ConsoleRequest, edge: Edge, assertions: list[Assertion]) -> list[dict[str, Any]]:
    described = []
    for assertion in assertions:
        entry = describe_assertion(assertion) | {"said_at": assertion.said_at}
        if entry["source"] and assertion.message_id:
            entry["transcript"] = url_for(request, "turn", assertion.message_id)
        elif entry["source"] and (memory := assertion.memory):
            entry["memory"] = link_memory(request, memory)
        entry["had_source"] = assertion.end > 0
        entry["pinned"] = assertion.pinned
        entry["ends"] = not assertion.holds or (assertion.type, assertion.to_node_id) != (edge.type, edge.to_node_id)
        described.append(entry)
    return described


@page("graph/edges/<uuid:edge_id>/", "graph_edge")
def show_edge(request: ConsoleRequest, edge_id: UUID) -> HttpResponse:
    edge = found(Edge.objects.select_related("from_node", "to_node").filter(id=edge_id).first(), "fact")
    evidence = read_assertions(edge)
    record_views(request, "graph", [edge, *evidence], part=True)
    assertions = _describe_assertions(request, edge, evidence)
    as_of = _read_filters(request)["as_of"]
    then = rewind_edges(Edge.objects.filter(id=edge_id), as_of, history=True) if as_of else [edge]
    html = render_part(
        request,
        "explorer_edge",
        edge=then[0] if then else edge,
        begun=bool(then),
        ended=bool(then) and has_ended(then[0], as_of or timezone.now()),
        as_of=as_of,
        assertions=assertions,
        cut=len(assertions) == MAX_ASSERTIONS,
        shared=edge.subject_id == edge.tenant_id,
        state=describe_state(edge),
        today=timezone.now().date(),
        **offer_choices(edge),
    )
    return JsonResponse({"id": edge.id, "html": html})


@page("graph/<uuid:subject_id>/new/", "graph_new_fact", Right.DATA)
def show_new_fact(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = _get_subject(subject_id)
    html = render_part(request, "explorer_new", subject=subject, shared=subject.is_shared, **offer_choices())
    return JsonResponse({"html": html})


@page("graph/nodes/<uuid:node_id>/", "graph_node")
def show_node(request: ConsoleRequest, node_id: UUID) -> HttpResponse:
    node = found(visible_nodes().filter(id=node_id).first(), "node")
    selection, moment = _select(request, _get_subject(node.subject_id))
    around = selection.around([node.id])
    facts = selection.read(around[:FACTS_IN_PANEL])
    record_views(request, "graph", [node, *facts], part=True)
    rewind_nodes([node], selection.as_of)
    html = render_part(
        request,
        "explorer_node",
        node=node,
        other_names=[alias for alias in node.aliases if alias != node.name],
        facts=facts,
        count=around.count(),
        moment=moment,
        as_of=selection.as_of,
        state=describe_state(node),
        node_types=GraphSettings.load().vocabulary.node_types,
        longest_name=MAX_NAME_CHARS,
    )
    return JsonResponse({"id": node.id, "html": html})
