"""The first worker: reads sources, and stores the nodes and assertions that they hold."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from graphapp.derive.assertions import Reading, resting_on, store_readings
from graphapp.extraction.llm.grounding import Findings
from graphapp.extraction.local import CONTEXT_TURNS
from graphapp.models import LLM, LOCAL, Assertion, GraphSettings
from graphapp.workers.excerpts import Excerpt, load_excerpts
from graphapp.workers.llm_call import LONGEST_SOURCE_CHARS, ask_model, build_question, choose_portion
from graphapp.workers.local_reading import LocalFindings, read_locally
from graphapp.workers.outages import get_outage
from memory.content.inference import save_inferred
from memory.jobs.queue import MAX_TRIES
from memory.jobs.stages import Batch, Commit, JobError, Postponed, Prepared
from memory.lib.errors import ProviderFailed
from memory.models import Message, Subject
from memory.providers.services import find_service
from memory.tenancy.scope import tenant_scope

NO_PROVIDER = "No model provider is set up."
TOO_LONG = f"A text of more than {LONGEST_SOURCE_CHARS} characters is not sent to the model."


def prepare_extraction(batch: Batch) -> Commit:
    with tenant_scope(batch.tenant.id):
        excerpts = load_excerpts(batch.source_ids)
        graph_settings = GraphSettings.load()
    if excerpts and graph_settings.llm_extraction:
        return _prepare_with_model(batch, excerpts, graph_settings)
    return partial(_commit_local, batch, read_locally(batch.tenant, excerpts))


def _prepare_with_model(batch: Batch, excerpts: list[Excerpt], graph_settings: GraphSettings) -> Prepared:
    """Makes one call at most. What does not fit in it waits for the tenant's next turn."""
    service = find_service()
    if service is None:
        return _fall_back(batch, excerpts, NO_PROVIDER)
    model = graph_settings.llm_model or service.chat_model
    outage = get_outage(batch.tenant.id, model)
    if pause := outage.seconds_left:
        if not outage.lasting:
            raise Postponed(pause)
        return _fall_back(batch, excerpts, outage.cause)
    portion = choose_portion(excerpts, batch.failed_tries)
    findings = Findings()
    if portion.asked:
        with tenant_scope(batch.tenant.id):
            question = build_question(batch, portion.asked, graph_settings.vocabulary_for(LLM, batch.tenant))
        try:
            findings = ask_model(batch.tenant, service, model, question)
        except ProviderFailed as error:
            outage.note_failure(error)
            if batch.failed_tries + 1 < MAX_TRIES and not outage.lasting:
                raise JobError(error.message, retry_after=outage.seconds_left) from None
            return _fall_back(batch, excerpts, error.message, failed=True)
        outage.end()
    local, readings = read_locally(batch.tenant, portion.too_long), []
    for at, excerpt in enumerate(portion.asked):
        readings += excerpt.share_out(
            (each for index in excerpt.wanted for each in findings.assertions[at, index]), LLM
        )

    def commit(subject: Subject) -> None:
        _commit_local(batch, local, subject)
        _commit(readings, subject)
        _commit_memories(batch, portion.asked, findings, subject)

    return Prepared(commit, portion.left, TOO_LONG if portion.too_long else "", dropped=findings.dropped)


def _fall_back(batch: Batch, excerpts: list[Excerpt], cause: str, *, failed: bool = False) -> Prepared:
    local = read_locally(batch.tenant, excerpts)

    def commit(subject: Subject) -> None:
        # A re-extraction that fails must not replace what the model found before.
        earlier = Assertion.objects.filter(resting_on([reading.source.id for reading in local.readings]), extractor=LLM)
        kept = {row.message_id or row.memory_id for row in earlier} if batch.bulk else set()
        readings = [reading for reading in local.readings if reading.source.id not in kept]
        _commit_local(batch, replace(local, readings=readings), subject)

    return Prepared(commit, fallback=cause, failed=failed)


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


def _commit_memories(batch: Batch, excerpts: Sequence[Excerpt], findings: Findings, subject: Subject) -> None:
    """If a turn or its context has gone during the call, its memories may quote that, and are not stored."""
    ids = [source.id for excerpt in excerpts for source in excerpt.sources]
    present = set(Message.objects.filter(id__in=ids).values_list("id", flat=True))
    by_message = {
        excerpt.sources[index].id: findings.memories[at, index]
        for at, excerpt in enumerate(excerpts)
        for index in excerpt.wanted
        if all(source.id in present for source in excerpt.sources[max(index - CONTEXT_TURNS, 0) : index + 1])
    }
    save_inferred(batch, subject, by_message, extractor=LLM)
