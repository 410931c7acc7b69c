"""Reads excerpts with no LLM, into assertions and into memories in the speaker's own words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from graphapp.derive.assertions import Reading
from graphapp.extraction.drafts import Turn
from graphapp.extraction.learned.statements import Statement
from graphapp.extraction.local import Extracted, extract_locally
from graphapp.extraction.sections import read_section
from graphapp.models import LOCAL
from graphapp.workers.excerpts import Excerpt
from memory.content.inference import Inferred
from memory.jobs.stages import JobError
from memory.lib.categories import Category
from memory.lib.cores import map_on_cores
from memory.models import Memory, Message, Tenant
from memory.privacy.intake import scrub_for
from memory.reading.network import ENCODER
from memory.reading.sentences import find_question
from memory.recall.embedders import EmbedderError, fetch_model
from memory.recall.event_dates import find_event_date


@dataclass
class LocalFindings:
    readings: list[Reading] = field(default_factory=list)
    memories: dict[UUID, list[Inferred]] = field(default_factory=lambda: defaultdict(list))


def warm_up() -> None:
    fetch_model(ENCODER, progress=False)
    extract_locally([Turn("user", "I use Python.")])


def read_locally(tenant: Tenant, excerpts: Sequence[Excerpt]) -> LocalFindings:
    findings = LocalFindings()
    for excerpt, extracted in zip(excerpts, map_on_cores(_extract, excerpts), strict=True):
        findings.readings += excerpt.share_out(extracted.assertions, LOCAL)
        for statement in extracted.statements if tenant.infer_memories else ():
            source = excerpt.sources[statement.turn]
            if statement.turn in excerpt.wanted and isinstance(source, Message) and _has_a_speaker(source):
                findings.memories[source.id].append(_quote(tenant, statement, excerpt))
    return findings


def _extract(excerpt: Excerpt) -> Extracted:
    """It runs no query, so any thread can call it."""
    if excerpt.is_section:
        section = excerpt.sources[0]
        return Extracted(list(read_section(section.content, str(section.metadata.get(Memory.DOCUMENT, "")))))
    try:
        return extract_locally(excerpt.turns, first=min(excerpt.wanted))
    except EmbedderError as error:
        raise JobError(str(error)) from error


def _has_a_speaker(message: Message) -> bool:
    """In the shared scope, a message may come from nobody in particular. Its "I" then means nothing to a reader."""
    return bool(message.subject_id != message.tenant_id or message.contributor_id or message.name)


def _quote(tenant: Tenant, statement: Statement, excerpt: Excerpt) -> Inferred:
    message = excerpt.sources[statement.turn]
    said = statement.span.of(message.content)
    asker = excerpt.sources[statement.turn - 1] if statement.answers and statement.turn else None
    question = find_question(asker.content) if asker else ""
    category, *others = statement.categories
    return Inferred(
        Memory.Type.EPISODIC if category == Category.EVENT else Memory.Type.LONG_TERM,
        scrub_for(tenant, f"“{question}” {said}" if question else said),
        category,
        also_about=others,
        event_date=find_event_date(said, message.said_at.astimezone(tenant.zone)),
        also_from=[asker.id] if asker and question else [],
    )
