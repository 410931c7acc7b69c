"""The playground: chatting with an agent as a subject, the context that it gets, and the scrubber."""

import secrets
from typing import Any

from django.http import HttpResponse, JsonResponse
from rest_framework import serializers as s

from graphapp.query.subgraphs import read_latest_changes
from memory.api.errors import explain_exception, request_id
from memory.api.fields import Id, Input, Text
from memory.content.content_json import describe_hit
from memory.jobs.status import read_job
from memory.lib.errors import ProviderFailed
from memory.privacy.intake import scrub_for
from memory.providers.chat import has_provider
from memory.recall.search import EMBEDDING_PENDING, KEYWORDS_ONLY, Hit
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject
from shirube_site.agents.loop import carry_out
from shirube_site.agents.models import Agent, Run
from shirube_site.agents.runs import finish_run, prepare_run
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.pages.explorer import list_recent_subjects, render_part
from shirube_site.console.routing import ConsoleRequest, action, page, show
from shirube_site.console.viewing import Shown, record_views
from shirube_site.context.builder import build_context
from shirube_site.context.fitting import PROFILE_TRUNCATED, TRUNCATED, Context
from shirube_site.web.detached import detach

LATEST_FACTS = 8
WARNINGS = {
    TRUNCATED: "More was relevant than fits in the token budget.",
    PROFILE_TRUNCATED: "The standing profile did not fit in its fifth of the budget.",
    KEYWORDS_ONLY: "The embedding model did not answer, so only keywords were matched.",
    EMBEDDING_PENDING: "Some text is not embedded yet, and can be found only by its keywords.",
}


class ChatIn(Input):
    agent = s.CharField(max_length=100, source="agent_name")
    user_id = Id()
    prompt = Text()
    session_id = Id(default=None)


class ContextIn(Input):
    user_id = Id(default=None)
    prompt = Text(allow_blank=True, default="", source="query")


class FactsIn(Input):
    user_id = Id(default=None)
    job_id = s.UUIDField(default=None)


class ScrubIn(Input):
    text = Text(allow_blank=True, default="")


@page("playground/", "playground")
def show_playground(request: ConsoleRequest) -> HttpResponse:
    return show(
        request,
        "playground",
        "Playground",
        agents=list(Agent.objects.order_by("name")),
        recent=list_recent_subjects(),
        has_provider=has_provider(),
        session_id=f"playground-{secrets.token_hex(4)}",
    )


def _explain_hit(hit: Hit) -> dict[str, Any]:
    widest = max(map(abs, hit.parts.values()), default=0) or 1
    parts = [
        {"name": name, "value": value, "width": round(100 * abs(value) / widest)}
        for name, value in sorted(hit.parts.items(), key=lambda part: -part[1])
    ]
    return describe_hit(hit) | {"parts": parts, "sum": sum(hit.parts.values())}


def _show_context(
    request: ConsoleRequest, user_id: str | None, context: Context, agent: Agent | None = None, *others: Shown
) -> str:
    with tenant_scope(request.actor.tenant.id):
        subject = find_subject(user_id) if user_id else None
        shown = [subject, *(hit.source for hit in context.items), *(fact.edge for fact in context.facts), *others]
        record_views(request, "playground", filter(None, shown))
        return render_part(
            request,
            "playground_context",
            context=context,
            agent=agent,
            known=bool(subject),
            hits=[_explain_hit(hit) for hit in context.items],
            warnings=[WARNINGS.get(code, code) for code in context.warnings],
        )


@page("playground/context/", "playground_context", scoped=False)
def preview_context(request: ConsoleRequest) -> HttpResponse:
    asked = read_form(request.asked, ContextIn)
    context = build_context(actor=request.actor, counted=False, **asked)
    return JsonResponse({"context": _show_context(request, asked["user_id"], context)})


@action("playground/chat/", "playground_chat", Right.DATA)
def chat(request: ConsoleRequest) -> HttpResponse:
    asked = read_form(request.POST, ChatIn)
    active = prepare_run(actor=request.actor, via=Run.Via.PLAYGROUND, **asked)

    def finish() -> HttpResponse:
        stored = finish_run(active, session_id=asked["session_id"])
        turns = render_part(request, "playground_turns", active=active, said=stored.messages[0])
        with tenant_scope(request.actor.tenant.id):
            # The answer may repeat what the model's tools read, and the record has that.
            runs = list(Run.objects.filter(id=active.run.id))
        context = _show_context(request, active.user_id, active.context, active.agent, *runs)
        return JsonResponse({"turns": turns, "context": context, "job_id": stored.job_id})

    def explain(error: Exception) -> JsonResponse:
        problem = explain_exception(error, request_id(request))
        advice = " Nothing was stored. Send it again when that is mended." * isinstance(error, ProviderFailed)
        return JsonResponse({"error": problem.message + advice}, status=problem.status)

    return detach(request, lambda _: carry_out(active, finish), explain)


@page("playground/facts/", "playground_facts")
def watch_facts(request: ConsoleRequest) -> HttpResponse:
    asked = read_form(request.asked, FactsIn)
    # The job is read first: once it is done, its facts are there to be read.
    job = asked["job_id"] and read_job(actor=request.actor, ticket=asked["job_id"])
    pending, paused = bool(job and job.status in ("queued", "running")), request.actor.tenant.graph_paused
    if subject := asked["user_id"] and find_subject(asked["user_id"]):
        record_views(request, "playground", [subject], part=True)
    facts = read_latest_changes(subject, LATEST_FACTS) if subject else []
    html = render_part(
        request, "playground_facts", subject=subject, facts=facts, job=job, pending=pending, paused=paused
    )
    return JsonResponse({"html": html, "pending": pending and not paused})


@page("playground/scrub/", "playground_scrub", scoped=False)
def try_scrubber(request: ConsoleRequest) -> HttpResponse:
    text = read_form(request.asked, ScrubIn)["text"]
    scrubbed = scrub_for(request.actor.tenant, text)
    removed = [(finding, text[finding.start : finding.end]) for finding in scrubbed.findings]
    return JsonResponse({"html": render_part(request, "playground_scrub", scrubbed=scrubbed, removed=removed)})
