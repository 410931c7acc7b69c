"""The playground: chatting with an agent as a subject, the context that it gets, and the scrubber.

Its address names the subject, the agent and the session by their rows' ids, and the page is rebuilt from those.
"""

import secrets
from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse, JsonResponse
from rest_framework import serializers as s

from graphapp.query.subgraphs import read_latest_changes
from memory.api.errors import explain_exception, request_id
from memory.api.fields import Id, Input, Text
from memory.jobs.status import read_job
from memory.lib.errors import Invalid, ShirubeError
from memory.models import Message, Session, unexpired
from memory.privacy.intake import scrub_for
from memory.providers.chat import has_provider
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject, list_people
from shirube_site.agents.loop import carry_out
from shirube_site.agents.models import Agent, Run
from shirube_site.agents.records import select_runs
from shirube_site.agents.runs import finish_run, prepare_run, preview_run
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.pages.explorer import list_recent_subjects, render_part
from shirube_site.console.pages.recalled import Explainer
from shirube_site.console.pages.run_wording import explain_failure, list_warnings
from shirube_site.console.routing import ConsoleRequest, action, page, show
from shirube_site.console.user_ids import ask_about_stranger, trim_user_id
from shirube_site.console.viewing import record_views
from shirube_site.context.builder import build_context
from shirube_site.context.layout import count_tokens
from shirube_site.context.reasons import list_recalled
from shirube_site.web.detached import detach

LATEST_FACTS = 8
LATEST_TURNS = 100


class PlaceIn(Input):
    subject = s.UUIDField(default=None)
    agent = s.UUIDField(default=None)
    session = s.UUIDField(default=None)


class MessageIn(Input):
    user_id = Id(allow_blank=True, default="")
    agent = s.CharField(max_length=100, default="", source="agent_name")
    session_id = Id(default=None)
    prompt = Text(allow_blank=True, default="")


class ChatIn(MessageIn):
    prompt = Text()


class FactsIn(Input):
    user_id = Id(allow_blank=True, default="")
    job_id = s.UUIDField(default=None)


class ScrubIn(Input):
    text = Text(allow_blank=True, default="")


def read_typed(request: ConsoleRequest, serializer: type[Input]) -> dict[str, Any]:
    asked = read_form(request.asked, serializer)
    return asked | {"user_id": trim_user_id(request.actor.tenant, asked["user_id"])}


@page("playground/", "playground")
def show_playground(request: ConsoleRequest) -> HttpResponse:
    place = read_form(request.asked, PlaceIn)
    subject = list_people().filter(id=place["subject"]).first()
    session = subject and Session.objects.filter(id=place["session"], subject=subject).first()
    return show(
        request,
        "playground",
        "Playground",
        place=place,
        subject=subject,
        agents=list(Agent.objects.order_by("name")),
        recent=list_recent_subjects(),
        has_provider=has_provider(),
        session=session,
        **(_show_session(request, session) if session else {}),
    )


def _show_session(request: ConsoleRequest, session: Session) -> dict[str, str]:
    said = Message.objects.filter(unexpired(), session=session).order_by("-created_at", "-sequence")
    runs = select_runs().filter(subject=session.subject_id, session=session).order_by("-created_at")
    return _show_exchanges(request, list(said[:LATEST_TURNS])[::-1], list(runs[:LATEST_TURNS])[::-1])


def _show_exchanges(request: ConsoleRequest, said: Sequence[Message], runs: Sequence[Run]) -> dict[str, str]:
    """The turns, and the context of the last run. Both are read from what was stored, so a reload shows the same."""
    by_id = {str(run.id): run for run in runs}
    turns = [(message, by_id.get(str(message.metadata.get("run_id")))) for message in said]
    context = _show_context(request, runs[-1], stored=True) if runs else ""
    # An answer may repeat what the model's tools read, and its run has that.
    record_views(request, "playground", [*said, *runs], part=True)
    return {"turns": render_part(request, "playground_turns", turns=turns), "context": context}


def _show_context(request: ConsoleRequest, run: Run, *, stored: bool) -> str:
    """A preview's run is never stored."""
    explainer = Explainer(request, run.subject, run.recalled or [], run.created_at)
    record_views(request, "playground", filter(None, [run.subject, *explainer.rows]))
    return render_part(
        request,
        "playground_context",
        run=run,
        stored=stored,
        tokens=sum(map(count_tokens, run.context.splitlines())),
        agent=Agent.objects.filter(name=run.agent_name).first(),
        groups=explainer.explain(run.prompt),
        warnings=list_warnings(run.warnings),
    )


def _explain_error(request: ConsoleRequest, error: Exception, outcome: str = "") -> JsonResponse:
    problem = explain_exception(error, request_id(request))
    return JsonResponse({"error": outcome + explain_failure(problem.code, problem.message)}, status=problem.status)


@page("playground/context/", "playground_context", scoped=False)
def preview_context(request: ConsoleRequest) -> HttpResponse:
    asked, actor = read_typed(request, MessageIn), request.actor
    if asked["agent_name"]:
        try:
            active = preview_run(actor=actor, **asked)
        except ShirubeError as error:
            return _explain_error(request, error)
        context, recalled = active.context, active.recalled
    else:
        context = build_context(actor=actor, user_id=asked["user_id"] or None, query=asked["prompt"], counted=False)
        recalled = list_recalled(context)
    run = Run(agent_name=asked["agent_name"], prompt=asked["prompt"], context=context.text, warnings=context.warnings)
    with tenant_scope(actor.tenant.id):
        run.subject, run.recalled = find_subject(asked["user_id"]), recalled
        return JsonResponse({"context": _show_context(request, run, stored=False)})


@action("playground/chat/", "playground_chat", Right.DATA)
def chat(request: ConsoleRequest) -> HttpResponse:
    asked = read_typed(request, ChatIn)
    if not asked["user_id"]:
        raise Invalid.field("user_id", "Give the user id of the person who says this.")
    if not asked["agent_name"]:
        raise Invalid.field("agent", "Choose one to send this to. Without one, you can only preview the context.")
    if question := ask_about_stranger(request, asked["user_id"]):
        return question
    session_id = asked["session_id"] = asked["session_id"] or f"playground-{secrets.token_hex(4)}"

    def explain(error: Exception) -> JsonResponse:
        return _explain_error(request, error, "Your message was not stored. ")

    try:
        active = prepare_run(actor=request.actor, via=Run.Via.PLAYGROUND, **asked)
    except ShirubeError as error:
        return explain(error)

    def finish() -> HttpResponse:
        stored = finish_run(active, session_id=session_id)
        with tenant_scope(request.actor.tenant.id):
            runs = list(select_runs().filter(id=active.run.id))
            shown = _show_exchanges(request, list(filter(None, stored.messages)), runs)
        return JsonResponse({**shown, "job_id": stored.job_id, "session_id": session_id})

    return detach(request, lambda _: carry_out(active, finish), explain)


@page("playground/facts/", "playground_facts")
def watch_facts(request: ConsoleRequest) -> HttpResponse:
    asked = read_typed(request, FactsIn)
    # The job is read first: once it is done, its facts are there to be read.
    job = asked["job_id"] and read_job(actor=request.actor, ticket=asked["job_id"])
    pending, paused = bool(job and job.status in ("queued", "running")), request.actor.tenant.graph_paused
    if subject := find_subject(asked["user_id"]):
        record_views(request, "playground", [subject], part=True)
    facts = read_latest_changes(subject, LATEST_FACTS) if subject else []
    html = render_part(
        request, "playground_facts", subject=subject, facts=facts, job=job, pending=pending, paused=paused
    )
    return JsonResponse({"html": html, "pending": pending and not paused, "held": bool(subject and subject.held_since)})


@page("playground/scrub/", "playground_scrub", scoped=False)
def try_scrubber(request: ConsoleRequest) -> HttpResponse:
    text = read_form(request.asked, ScrubIn)["text"]
    scrubbed = scrub_for(request.actor.tenant, text)
    removed = [(finding, text[finding.start : finding.end]) for finding in scrubbed.findings]
    return JsonResponse({"html": render_part(request, "playground_scrub", scrubbed=scrubbed, removed=removed)})
