"""The context builder: gathers what an agent should know before it answers."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from graphapp.query import context_facts
from graphapp.query.context_sql import survey_graph
from graphapp.query.questions import read_question
from memory.content.sessions import find_client_session, read_short_term
from memory.models import Memory, Message, Subject, unexpired, with_links
from memory.privacy.intake import scrub_for
from memory.recall.access_counts import count_accesses
from memory.recall.search import Hit, Lookup, look_up
from memory.recall.sources import NO_FILTERS, Filters, read_standing_memories
from memory.tenancy.actors import Actor
from shirube_site.context.fitting import PROFILE_SHARE, SHORTEST_LINE_TOKENS, Context, Placed, Profile, fit_context
from shirube_site.context.intent import asks_for_recap, is_small_talk
from shirube_site.context.layout import Printer
from shirube_site.context.offers import SURROUNDED, take_opening
from shirube_site.context.outdated import Staleness, list_stating
from shirube_site.context.recap import read_recap

PARTS = ("graph", "memories", "messages")
DEFAULT_TOKENS = 1000


def build_context(
    *,
    actor: Actor,
    user_id: str | None,
    query: str,
    session_id: str | None = None,
    max_tokens: int = DEFAULT_TOKENS,
    include: Collection[str] = PARTS,
    profile: bool | None = None,
    filters: Filters = NO_FILTERS,
    now: datetime | None = None,
    leave_out: Collection[UUID] = (),
    counted: bool = True,
) -> Context:
    """With an empty query, an overview of the subject.

    Dates are read against `now`, and shown in its time zone. That and `profile` default to the tenant's settings.
    `leave_out` names messages that the model gets anyway. A look by staff is not `counted` as an access.
    """
    tenant, query = actor.tenant, scrub_for(actor.tenant, query).strip()
    now = now or timezone.localtime(timezone=tenant.zone)
    wants_profile = tenant.standing_profile if profile is None else profile
    kinds = [kind for part, kind in (("memories", "memory"), ("messages", "message")) if part in include]
    included, limit, wants_recap = replace(filters, kinds=kinds), count_places(max_tokens), asks_for_recap(query)
    searched = None if not query or wants_recap or is_small_talk(query) else query
    with look_up(actor, user_id, searched, ranked=bool(kinds), now=now) as lookup:
        subjects, question = lookup.subjects, read_question(searched or "")
        # These come first, because the query is still being embedded.
        session = find_client_session(user_id, session_id, shared=user_id is None) if session_id else None
        latest = read_short_term(tenant, session)
        known = _read_profile(subjects, include, filters, max_tokens) if wants_profile else Profile()
        hits = lookup.find_hits(limit, included, keep=lambda ranked: ranked.relevant, surrounded=SURROUNDED)
        if wants_recap and (user_id is None or not subjects[0].is_shared):
            present = [*leave_out, *(message.id for message in latest)]
            hits += map(take_opening, read_recap(tenant, subjects[0], included, now=now, present=present))
        if "memories" in include and (question.about_all or not query):
            hits += map(take_opening, _read_newest_memories(subjects, filters, limit))
        hits = [_leave_out(hit, leave_out) for hit in hits if hit.source.id not in leave_out and not _is_prompt(hit)]
        sources = [*known.memories, *latest, *(each for hit in hits for each in (hit.source, *hit.before, *hit.after))]
        graph = survey_graph(
            subjects,
            words=question.words,
            model=tenant.embedding_model,
            vector=lookup.vector if "graph" in include else None,
            source_ids=list_stating(sources),
        )
        question = question.with_relations(graph.own_types)
        facts = []
        if "graph" in include:
            if searched:
                facts = context_facts.find_facts(subjects, question, graph)
            elif not query:
                facts = context_facts.find_own_facts(subjects, graph)
            facts = context_facts.keep_passing(facts, filters)
            known = replace(known, name=context_facts.find_name(subjects, graph)) if wants_profile else known
    staleness = Staleness(sources, graph.outdated)
    context = fit_context(
        profile=known,
        facts=facts,
        hits=[hit for hit in hits if wants_recap or not staleness.misleads(hit.source, question)],
        latest=list(map(Hit.whole, latest)),
        printer=Printer(now, staleness.find_marks),
        max_tokens=max_tokens,
        dated=wants_recap or bool(lookup.evidence and lookup.evidence.query.is_about_time),
    )
    context.warnings += lookup.warnings
    context.unembedded = _find_unembedded(lookup, context.items)
    unscored = [hit.source.id for hit in context.items if not hit.parts]
    unscored += [fact.edge.id for fact in context.facts if not fact.reasons]
    context.placed = dict.fromkeys(unscored, Placed.RECAP if wants_recap else Placed.OVERVIEW) | context.placed
    if counted:
        count_accesses(hit.source for hit in context.items)
    return context


def count_places(tokens: float) -> int:
    """How many texts are worth reading for a budget."""
    return min(200, max(20, int(tokens) // SHORTEST_LINE_TOKENS))


def _find_unembedded(lookup: Lookup, hits: Sequence[Hit]) -> list[UUID]:
    if not (lookup.warnings and lookup.evidence):
        return []
    rows = lookup.evidence.rows
    waiting = set(rows["source"][~rows["embedded"]].tolist())
    return [hit.source.id for hit in hits if hit.source.id.bytes in waiting]


def _is_prompt(hit: Hit) -> bool:
    """A stored system prompt is an old instruction, and nothing to remember."""
    return isinstance(hit.source, Message) and hit.source.role == Message.Role.SYSTEM


def _leave_out(hit: Hit, unwanted: Collection[UUID]) -> Hit:
    before, after = ([turn for turn in side if turn.id not in unwanted] for side in (hit.before, hit.after))
    return replace(hit, before=before, after=after) if unwanted else hit


def _read_profile(subjects: Sequence[Subject], include: Collection[str], filters: Filters, max_tokens: int) -> Profile:
    """All but the name, which the survey of the graph brings."""
    limit = count_places(PROFILE_SHARE * max_tokens)
    memories = read_standing_memories(subjects, filters, limit=limit) if "memories" in include else []
    facts = context_facts.find_health_facts(subjects[0]) if "graph" in include else []
    return Profile(memories=memories, facts=context_facts.keep_passing(facts, filters))


def _read_newest_memories(subjects: Sequence[Subject], filters: Filters, limit: int) -> list[Memory]:
    """Not the most read: this read counts too, so the first ones would stay first for ever."""
    own = [subject for subject in subjects if not subject.is_shared]
    memories = Memory.objects.filter(unexpired(), filters.as_memory_condition(), subject__in=own)
    current = memories.filter(type=Memory.Type.LONG_TERM, replaced_by=None)
    return list(with_links(current).order_by("-created_at", "-sequence")[:limit])
