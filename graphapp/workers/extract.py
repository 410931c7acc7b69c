"""The first worker: reads sources, and stores the nodes and assertions that they hold."""

from dataclasses import replace
from functools import partial
from uuid import UUID

from graphapp.derive.assertions import Reading, resting_on, store_readings
from graphapp.extraction.llm.grounding import Findings, ground_answer
from graphapp.extraction.llm.prompt import build_messages, build_schema
from graphapp.models import LLM, LOCAL, Assertion, GraphSettings
from graphapp.workers.asking import Unanswered, asking, start_again_if_changed
from graphapp.workers.excerpts import Excerpt, load_excerpts
from graphapp.workers.llm_call import LONGEST_SOURCE_CHARS, build_question, choose_portion
from graphapp.workers.local_reading import LocalFindings, read_locally
from graphapp.workers.related_memories import find_related_memories
from graphapp.workers.summaries import find_ended_sessions, prepare_summary, watch_sessions
from memory.content.inference import save_inferred
from memory.jobs.stages import Batch, Commit, Prepared
from memory.lib.causes import TOO_LONG
from memory.models import Subject
from memory.privacy.intake import scrub_for
from memory.tenancy.scope import tenant_scope

NOT_SENT = f"{TOO_LONG} {LONGEST_SOURCE_CHARS} characters is not sent to the model."


def prepare_extraction(batch: Batch) -> Commit:
    with tenant_scope(batch.tenant.id):
        excerpts = load_excerpts(batch.source_ids)
        graph_settings = GraphSettings.load()
        ended = find_ended_sessions(batch) if graph_settings.llm_extraction else []
    if ended or (graph_settings.llm_extraction and not all(excerpt.is_section for excerpt in excerpts)):
        return _prepare_with_model(batch, excerpts, ended, graph_settings)
    return partial(_commit_local, batch, read_locally(batch.tenant, excerpts))


def _prepare_with_model(
    batch: Batch, excerpts: list[Excerpt], ended: list[UUID], graph_settings: GraphSettings
) -> Prepared:
    """Makes one call at most. What does not fit in it waits for the tenant's next turn."""
    first, *others = batch.source_ids
    if first in ended:
        return replace(prepare_summary(batch, first, graph_settings), left=others)
    try:
        prepared = _read_with_model(batch, excerpts, graph_settings)
    except Unanswered as error:
        prepared = _fall_back(batch, excerpts, error.cause, failed=error.failed)

    def commit(subject: Subject) -> None:
        prepared.commit(subject)
        watch_sessions(batch, excerpts)

    return replace(prepared, commit=commit, left=[*prepared.left, *ended])


def _read_with_model(batch: Batch, excerpts: list[Excerpt], graph_settings: GraphSettings) -> Prepared:
    # A handbook would take hundreds of calls, and its tables say exactly what they mean.
    sections = [excerpt for excerpt in excerpts if excerpt.is_section]
    portion = choose_portion([excerpt for excerpt in excerpts if not excerpt.is_section], batch.failed_tries)
    findings, related = Findings(), []
    if portion.asked:
        with asking(batch, graph_settings) as ask:
            related = find_related_memories(batch, portion.asked)
            with tenant_scope(batch.tenant.id):
                question = build_question(batch, portion.asked, related, graph_settings)
            answer = ask(build_messages(question), build_schema(question))
            findings = ground_answer(question, answer, partial(scrub_for, batch.tenant))
    local = read_locally(batch.tenant, [*portion.too_long, *sections])
    readings: list[Reading] = []
    for at, excerpt in enumerate(portion.asked):
        assertions = (assertion for index in excerpt.wanted for assertion in findings.assertions[at, index])
        readings += excerpt.share_out(assertions, LLM)
    memories = {portion.asked[at].sources[index].id: found for (at, index), found in findings.memories.items()}

    def commit(subject: Subject) -> None:
        start_again_if_changed([*related, *(source for excerpt in portion.asked for source in excerpt.sources)])
        _commit_local(batch, local, subject)
        _commit(readings, subject)
        save_inferred(batch, subject, memories, extractor=LLM)

    return Prepared(commit, portion.left, NOT_SENT, _list_for_model(portion.too_long), dropped=findings.dropped)


def _fall_back(batch: Batch, excerpts: list[Excerpt], cause: str, *, failed: bool = False) -> Prepared:
    local = read_locally(batch.tenant, excerpts)

    def commit(subject: Subject) -> None:
        # A re-extraction that fails must not replace what the model found before.
        earlier = Assertion.objects.filter(resting_on([reading.source.id for reading in local.readings]), extractor=LLM)
        kept = {row.message_id or row.memory_id for row in earlier} if batch.bulk else set()
        readings = [reading for reading in local.readings if reading.source.id not in kept]
        _commit_local(batch, replace(local, readings=readings), subject)

    return Prepared(commit, fallback=cause, fallback_ids=_list_for_model(excerpts), failed=failed)


def _list_for_model(excerpts: list[Excerpt]) -> list[UUID]:
    return [each.sources[index].id for each in excerpts if not each.is_section for index in sorted(each.wanted)]


def _commit_local(batch: Batch, findings: LocalFindings, subject: Subject) -> None:
    _commit(findings.readings, subject)
    save_inferred(batch, subject, findings.memories, extractor=LOCAL)


def _commit(readings: list[Reading], subject: Subject) -> None:
    """The sources were read without the lock: drop those that have since been deleted, edited or moved."""
    if not readings:
        return
    ids, tables = [reading.source.id for reading in readings], {type(reading.source) for reading in readings}
    current = {
        row
        for table in tables
        for row in table.objects.filter(id__in=ids, subject=subject).values_list("id", "sequence")
    }
    contributors = {reading.contributor_id for reading in readings if reading.contributor_id}
    present = {None, *(contributors and Subject.objects.filter(id__in=contributors).values_list("id", flat=True))}
    store_readings(
        subject,
        [r for r in readings if (r.source.id, r.source.sequence) in current and r.contributor_id in present],
    )
