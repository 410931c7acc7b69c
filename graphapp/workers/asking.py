"""What every call of the extract worker to a model has in common: the quota, retries, outages and stale answers."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from graphapp.extraction.llm.answer import Answer, parse_answer
from graphapp.extraction.llm.prompt import Brief
from graphapp.models import GraphSettings
from graphapp.workers.outages import OverQuota, get_outage
from memory.jobs.queue import MAX_TRIES
from memory.jobs.stages import Batch, JobError, Postponed
from memory.lib.errors import ProviderFailed, TooMany
from memory.models import Memory, Message, Tenant
from memory.providers.chat import complete_json
from memory.providers.services import Service, find_service
from memory.providers.usage import check_token_quota

ANSWER_TOKENS = 4096
NO_PROVIDER = "No model provider is set up."

# Takes the messages, and the schema of the answer.
Ask = Callable[[list[dict[str, str]], dict[str, Any]], Answer]


class Unanswered(Exception):
    """Another try would not help, so the job goes on without the model."""

    def __init__(self, cause: str, *, failed: bool = False) -> None:
        super().__init__(cause)
        # `failed`: the model was asked in this very try.
        self.cause, self.failed = cause, failed


def write_brief(batch: Batch, graph_settings: GraphSettings) -> Brief:
    return Brief(graph_settings.llm_instructions, batch.tenant.skip_categories, batch.subject_id == batch.tenant.id)


@contextmanager
def asking(batch: Batch, graph_settings: GraphSettings) -> Iterator[Ask]:
    """Ask once inside it, with no transaction open. A `ProviderFailed` from the block fails the try."""
    service = find_service()
    if service is None:
        raise Unanswered(NO_PROVIDER)
    model = graph_settings.llm_model or service.chat_model
    outage = get_outage(batch.tenant.id, model)
    if pause := outage.seconds_left:
        raise Unanswered(outage.cause) if outage.lasting else Postponed(pause)
    asked_at = time.monotonic()
    try:
        yield partial(_ask, batch.tenant, service, model)
    except ProviderFailed as error:
        outage.note_failure(error, asked_at=asked_at)
        if batch.failed_tries + 1 < MAX_TRIES and not outage.lasting:
            raise JobError(error.message, retry_after=outage.seconds_left) from None
        raise Unanswered(error.message, failed=True) from None
    outage.end()


def _ask(
    tenant: Tenant, service: Service, model: str, messages: list[dict[str, str]], schema: dict[str, Any]
) -> Answer:
    try:
        check_token_quota(tenant)
    except TooMany as error:
        raise OverQuota(error.message) from None
    completion = complete_json(
        tenant_id=tenant.id, service=service, model=model, messages=messages, schema=schema, max_tokens=ANSWER_TOKENS
    )
    return parse_answer(completion, schema)


def start_again_if_changed(shown: Collection[Message | Memory]) -> None:
    """Call it under the subject's lock. Any part of an answer may quote a text that was removed during the call."""
    ids = [source.id for source in shown]
    current = {
        row
        for table in {type(source) for source in shown}
        for row in table.objects.filter(id__in=ids).values_list("id", "content")
    }
    if any((source.id, source.content) not in current for source in shown):
        raise Postponed(0)
