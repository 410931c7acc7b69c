"""The middle of a run: asking the model, and answering its calls to the memory tools, for a bounded number of rounds.

It runs on the event loop. While it waits for the model it holds no thread, connection, transaction or lock.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar
from uuid import uuid4

from memory.content.idempotency import IdempotencyKey, Outcome
from memory.lib.errors import ProviderFailed, ProviderTimedOut, TooMany
from memory.lib.siblings import Slots
from memory.providers.answers import Answer, Json, make_sendable, read_call
from memory.providers.async_chat import call_model
from memory.providers.options import add_options
from memory.providers.refusals import note_refusal
from memory.providers.services import Service
from memory.providers.usage import check_token_quota
from shirube_site.agents.active_run import BETWEEN_ROUNDS, RECALL_ONLY, ActiveRun
from shirube_site.agents.records import longest_run_seconds
from shirube_site.agents.runs import abandon_run
from shirube_site.agents.toolbox import list_definitions, parse_arguments, use_tools
from shirube_site.context.layout import NOTICE
from shirube_site.web.thread_pool import run_in_thread

T = TypeVar("T")

MAX_TOOL_ROUNDS = 5
# For each tenant, in each web server. All tenants share the 1,000 connections of a process's client of the provider.
MAX_RUNS_AT_ONCE = 200

_under_way = Slots("runs", MAX_RUNS_AT_ONCE)


class Listener(Protocol):
    """Whoever streams the run."""

    async def hear_chunk(self, chunk: Json) -> None: ...

    async def hear_tool(self, call: Json) -> None: ...


async def carry_out(
    active: ActiveRun,
    finish: Callable[[], T],
    listener: Listener | None = None,
    on_cancel: Callable[[], None] | None = None,
) -> T:
    """Get the answer, and then call `finish` in a thread to store it. However it ends, the run is recorded."""

    def count_and_finish() -> T:
        active.count_calls()
        return finish()

    try:
        if active.service:
            await _converse_within_limits(active, active.service, listener)
        else:
            await _list_recalled(active, listener)
        return await _do_whole(count_and_finish)
    except asyncio.CancelledError:
        await _do_whole(on_cancel or partial(abandon_run, active, None))
        raise
    except Exception as error:
        await _do_whole(partial(abandon_run, active, error))
        raise


def finish_once(active: ActiveRun, key: IdempotencyKey | None, write: Callable[[], Outcome]) -> Outcome:
    outcome = key.run_once(write) if key else write()
    if outcome.replayed:
        abandon_run(active, None, code="repeated")
    return outcome


async def _do_whole(work: Callable[[], T]) -> T:
    """A thread cannot be cancelled. Waiting for it keeps whatever comes next from running beside it."""
    task = asyncio.ensure_future(run_in_thread(work))
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise


async def _list_recalled(active: ActiveRun, listener: Listener | None) -> None:
    recalled = active.context.text.removeprefix(NOTICE).strip()
    text = f"This is what I recall:\n\n{recalled}" if recalled else "I recall nothing about this."
    message = {"role": "assistant", "content": f"No model provider is set up for this agent. {text}", "refusal": None}
    choice = {"index": 0, "finish_reason": "stop", "logprobs": None}
    active.answers.append(answer := Answer(RECALL_ONLY))
    answer.take_body({"choices": [choice | {"message": message}]})
    if listener:
        await listener.hear_chunk({"choices": [choice | {"delta": message}]})


async def _converse_within_limits(active: ActiveRun, service: Service, listener: Listener | None) -> None:
    with _under_way.try_to_hold(active.actor.tenant.id) as has_room:
        if not has_room:
            message = f"This tenant is at its limit of {MAX_RUNS_AT_ONCE} runs at once."
            raise TooMany(message, retry_after=1, code="too_many_runs")
        longest = longest_run_seconds()
        try:
            async with asyncio.timeout(longest):
                await _converse(active, service, listener)
        except TimeoutError:
            raise ProviderTimedOut(f"The model provider did not finish within {longest:g} seconds.") from None


async def _converse(active: ActiveRun, service: Service, listener: Listener | None) -> None:
    for rounds_left in range(MAX_TOOL_ROUNDS, -1, -1):
        request = add_options(_offer_tools(active, last=not rounds_left), service.options, active.agent.options)
        answer = await _ask(active, service, request, listener)
        ours = [call for call in answer.calls.values() if not active.is_for_caller(call)]
        if not ours or not rounds_left:
            break
        if rounds_left == 1:
            active.warn("tool_limit")
        for call in ours:
            call.setdefault("id", f"call_{uuid4().hex}")
        with active.timing("tools_ms"):
            results = await _do_whole(partial(use_tools, active, ours))
        if listener:
            for used in active.tool_calls[-len(ours) :]:
                await listener.hear_tool(used)
        if active.calls_for_caller:
            break
        await _do_whole(partial(_check_quota, active))
        active.request["messages"] += map(make_sendable, [answer.as_turn(ours), *results])
    for name, arguments in map(read_call, active.calls_for_caller):
        active.tool_calls.append({"name": name[:100], "arguments": parse_arguments(arguments), "result": None})
    if answer.finish_reason == "length":
        active.warn("output_cut")
    if answer.refusal or answer.finish_reason == "content_filter":
        active.warn("refused")


def _check_quota(active: ActiveRun) -> None:
    active.count_calls()
    check_token_quota(active.actor.tenant)


def _offer_tools(active: ActiveRun, *, last: bool) -> Json:
    """In the last round the model has to answer, or turn to the caller's tools."""
    request = active.request | {"model": active.run.model}
    theirs = request.get("tools", [])
    if not active.offers_tools or (last and theirs):
        return request
    ours = [tool for tool in list_definitions(active) if not active.is_for_caller(tool)]
    return request | {"tools": [*theirs, *ours]} | ({"tool_choice": "none"} if last else {})


async def _ask(active: ActiveRun, service: Service, request: Json, listener: Listener | None) -> Answer:
    gap = BETWEEN_ROUNDS if active.content else ""

    async def pass_on(chunk: Json) -> None:
        nonlocal gap
        active.mark_time("first_chunk_ms")
        for choice in chunk["choices"]:
            if gap and choice["delta"].get("content"):
                choice["delta"]["content"], gap = gap + choice["delta"]["content"], ""
        if listener:
            await listener.hear_chunk(chunk)

    active.answers.append(answer := Answer(active.run.model))
    tenant_id, refused = active.actor.tenant.id, False
    try:
        with active.timing("model_ms"):
            await call_model(tenant_id, service, request, answer, pass_on if listener else None)
    except ProviderFailed as error:
        refused = not answer.characters and not isinstance(error, ProviderTimedOut)
        await _do_whole(partial(note_refusal, tenant_id, str(active.run.id), error, service, request))
        raise
    finally:
        active.note_call(answer, refused=refused)
    return answer
