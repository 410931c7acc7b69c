"""The context builder: gathers what an agent should know before it answers."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from graphapp.query.context_facts import find_facts, find_profile_facts
from graphapp.query.context_sql import survey_graph
from graphapp.query.questions import Question, read_question
from memory.content.sessions import find_client_session, read_short_term
from memory.models import Memory, Message, Subject, unexpired, with_links
from memory.privacy.intake import scrub_for
from memory.recall.access_counts import count_accesses
from memory.recall.search import Hit, look_up
from memory.recall.sources import Filters
from memory.tenancy.actors import Actor
from shirube_site.context.fitting import SHORTEST_LINE_TOKENS, Context, fit_context

PARTS = ("graph", "memories", "messages")
DEFAULT_TOKENS = 1000

# The relation of each fact that a source states, and whether it has ended.
Stated = list[tuple[str, bool]]


def build_context(
    *,
    actor: Actor,
    user_id: str | None,
    query: str,
    session_id: str | None = None,
    max_tokens: int = DEFAULT_TOKENS,
    include: Collection[str] = PARTS,
    leave_out: Collection[UUID] = (),
    counted: bool = True,
) -> Context:
    """With an empty query, the subject's standing profile.

    `leave_out` names messages that the model gets anyway. A look by staff is not `counted` as an access.
    """
    query = scrub_for(actor.tenant, query).strip()
    kinds = [kind for part, kind in (("memories", "memory"), ("messages", "message")) if part in include]
    limit = min(200, max(10, max_tokens // SHORTEST_LINE_TOKENS))
    facts, latest = [], []
    with look_up(actor, user_id, query or None, ranked=bool(kinds)) as lookup:
        subjects, question = lookup.subjects, read_question(query)
        hits = lookup.find_hits(limit, Filters(kinds=kinds), keep=lambda ranked: ranked.relevant)
        hits = [hit for hit in hits if hit.source.id not in leave_out and not _is_prompt(hit)]
        if "memories" in include and (question.about_all or not query):
            hits += _read_standing_memories(subjects, limit)
        graph = survey_graph(
            subjects,
            words=question.words,
            model=actor.tenant.embedding_model,
            vector=lookup.vector if "graph" in include else None,
            source_ids=[hit.source.id for hit in hits],
        )
        question = question.with_relations(graph.own_types)
        if "graph" in include:
            facts = find_facts(subjects, question, graph) if query else find_profile_facts(subjects, graph)
        ended = _share_with_quotes(graph.outdated, hits)
        replaced = [hit.source for hit in hits if isinstance(hit.source, Memory) and hit.source.replaced_by_id]
        outdated = {*ended, *(each for memory in replaced for each in (memory.id, *memory.source_ids))}
        hits = [hit for hit in hits if not (_is_past(hit, question) or _misleads(ended.get(hit.source.id), question))]
        if session_id:
            session = find_client_session(user_id, session_id, shared=user_id is None)
            latest = [_take_whole(message) for message in read_short_term(actor.tenant, session)]
    context = fit_context(facts=facts, hits=hits, latest=latest, outdated=outdated, max_tokens=max_tokens)
    context.warnings += lookup.warnings
    if counted:
        count_accesses(hit.source for hit in context.items)
    return context


def _is_prompt(hit: Hit) -> bool:
    """A stored system prompt is an old instruction, and nothing to remember."""
    return isinstance(hit.source, Message) and hit.source.role == Message.Role.SYSTEM


def _is_past(hit: Hit, question: Question) -> bool:
    """Whether it is a replaced memory. One whose facts merely ended still answers a question about the past."""
    if not (isinstance(hit.source, Memory) and hit.source.replaced_by_id):
        return False
    return not (question.about_past and hit.source.replacement_basis == Memory.Basis.FACTS)


def _share_with_quotes(outdated: Mapping[UUID, Stated], hits: Sequence[Hit]) -> dict[UUID, Stated]:
    """An inferred memory has no facts of its own. One that quotes a whole message is as outdated as that is."""
    texts = {hit.source.id: hit.source.content.strip() for hit in hits if hit.source.id in outdated}
    memories = [hit.source for hit in hits if isinstance(hit.source, Memory)]
    quotes = {
        memory.id: outdated[latest]
        for memory in memories
        for latest in memory.source_ids[-1:]
        if latest in texts and texts[latest] in memory.content
    }
    return quotes | dict(outdated)


def _misleads(facts: Stated | None, question: Question) -> bool:
    """Whether all that a source says of what is asked is no longer true, while the question is about the present."""
    answers = [ended for relation, ended in facts or [] if relation in question.relations or not question.words]
    return bool(answers) and all(answers) and not question.about_past


def _read_standing_memories(subjects: Sequence[Subject], limit: int) -> list[Hit]:
    """Newest first. Not most read first: this read counts too, so the first ones would stay first for ever."""
    own = [subject for subject in subjects if not subject.is_shared]
    memories = Memory.objects.filter(unexpired(), subject__in=own, type=Memory.Type.LONG_TERM, replaced_by=None)
    return [_take_whole(memory) for memory in with_links(memories).order_by("-created_at", "-sequence")[:limit]]


def _take_whole(source: Message | Memory) -> Hit:
    """Something that is there for what it is, not for how it matches."""
    return Hit(source=source, score=1.0, parts={}, start=0, end=len(source.content), relevant=True)
