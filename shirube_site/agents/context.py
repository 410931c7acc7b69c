"""The context builder: what an agent should know before it answers."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

from graphapp.context import RankedFact, find_facts
from memory.models import Memory
from memory.privacy.intake import scrub_for
from memory.recall.analysis import fold
from memory.recall.search import Filters, Hit, Recall, search
from memory.subjects import readable_subjects
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from shirube_site.agents import layout

PARTS = ("graph", "memories", "messages")
DEFAULT_TOKENS = 1000
# The graph goes first, but leaves the rest of the budget to what was said, if anything relevant was.
GRAPH_SHARE = 0.35
SHORTEST_LINE_TOKENS = 20


@dataclass
class Context:
    text: str = ""
    tokens: int = 0
    facts: list[RankedFact] = field(default_factory=list)
    items: list[Hit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def build_context(
    *,
    actor: Actor,
    user_id: str | None,
    query: str,
    max_tokens: int = DEFAULT_TOKENS,
    include: Collection[str] = PARTS,
    leave_out: Collection[UUID] = (),
) -> Context:
    """`leave_out` names messages that the model will be given anyway."""
    query = scrub_for(actor.tenant, query)
    kinds = [kind for part, kind in (("memories", "memory"), ("messages", "message")) if part in include]
    recall = Recall([], [])
    if kinds:
        limit = min(200, max(10, max_tokens // SHORTEST_LINE_TOKENS))
        recall = search(actor=actor, user_id=user_id, query=query, limit=limit, filters=Filters(kinds=kinds))
    facts = []
    if "graph" in include:
        with tenant_scope(actor.tenant.id):
            facts = find_facts(readable_subjects(user_id), query)
    hits = [hit for hit in recall.hits if hit.relevant and hit.source.id not in leave_out]
    context = _fit(facts, hits, max_tokens)
    context.warnings += recall.warnings
    return context


def _fit(facts: list[RankedFact], hits: list[Hit], max_tokens: int) -> Context:
    context, budget = Context(), layout.Budget(max_tokens)
    said: set[object] = set()
    lines: dict[UUID, tuple[str, str]] = {}

    def add_facts(until_spent: float) -> None:
        for fact in facts:
            heading, line = layout.fact_lines(fact)
            if (heading, line) not in said and budget.spent < until_spent and budget.take(line, layout.GRAPH, heading):
                said.add((heading, line))
                context.facts.append(fact)

    add_facts(GRAPH_SHARE * max_tokens)
    for hit in hits:
        heading, line = _hit_line(hit)
        if fold(_excerpt(hit)) in said:
            continue
        room = budget.room(heading)
        if not context.items and layout.count_tokens(line) > room >= SHORTEST_LINE_TOKENS:
            line = layout.shorten(line, room)
            context.warnings.append("truncated")
        if budget.take(line, heading):
            said.add(fold(_excerpt(hit)))
            lines[hit.source.id] = (heading, line)
            context.items.append(hit)
        else:
            context.warnings.append("truncated")
    add_facts(max_tokens)
    if any(layout.fact_lines(fact) not in said for fact in facts):
        context.warnings.append("truncated")

    sections = defaultdict(list, {layout.GRAPH: layout.graph_lines(context.facts)})
    for hit in sorted(context.items, key=_reading_order):
        heading, line = lines[hit.source.id]
        sections[heading].append(line)
    context.text, context.tokens = layout.join_sections(sections), budget.spent
    context.warnings = sorted(set(context.warnings))
    return context


def _reading_order(hit: Hit) -> tuple[float, int]:
    """Memories go best first, and messages as they were said."""
    source = hit.source
    return (-hit.score, 0) if isinstance(source, Memory) else (source.created_at.timestamp(), source.sequence)


def _excerpt(hit: Hit) -> str:
    content = hit.source.content
    return layout.one_line(f"{'… ' * (hit.start > 0)}{content[hit.start : hit.end]}{' …' * (hit.end < len(content))}")


def _hit_line(hit: Hit) -> tuple[str, str]:
    source = hit.source
    day = source.created_at.date().isoformat()
    if not isinstance(source, Memory):
        return layout.EXCERPTS, f"- [{day}] {layout.one_line(f'{source.name or source.role}:')} {_excerpt(hit)}"
    heading = layout.SHARED_MEMORIES if source.subject_id == source.tenant_id else layout.OWN_MEMORIES
    return heading, f"- [{day}] {_excerpt(hit)}" if source.type == Memory.Type.EPISODIC else f"- {_excerpt(hit)}"
