"""Chat completions for someone who is waiting. They run on the event loop, and cancelling one closes its connection.

Requests and replies stay plain JSON: they are passed on, and building the client's models would only cost time.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any
from uuid import UUID
from weakref import WeakKeyDictionary

from django.conf import settings

from memory.lib.errors import ProviderFailed
from memory.providers.answers import Answer, Json
from memory.providers.chat import PATH
from memory.providers.dialects import Wording
from memory.providers.failures import ProviderRefused, provider_errors
from memory.providers.services import Service

if TYPE_CHECKING:
    from openai import DefaultAsyncHttpxClient

MAX_ANSWER_CHARS = 4 * 1024 * 1024

# Connections belong to the loop that opened them.
_pools: "WeakKeyDictionary[asyncio.AbstractEventLoop, DefaultAsyncHttpxClient]" = WeakKeyDictionary()


def load_client() -> None:
    """Call it in a thread first. The import takes a second, which on the event loop would stall every request."""
    import memory.providers.clients  # noqa: F401


async def close_connections() -> None:
    if pool := _pools.pop(asyncio.get_running_loop(), None):
        await pool.aclose()


async def call_model(
    tenant_id: UUID,
    service: Service,
    request: Json,
    answer: Answer,
    on_chunk: Callable[[Json], Awaitable[None]] | None = None,
) -> None:
    """Fills in `answer`, so that the caller has what came even if the rest does not. With `on_chunk`, it streams.

    The time-out is for the whole of a plain reply, and for each silence in a stream.
    """
    timeout = settings.SHIRUBE_MODEL_TIMEOUT_SECONDS
    if on_chunk:
        request = request | {"stream": True}
        request["stream_options"] = request.get("stream_options", {}) | {"include_usage": True}
    wording = Wording(tenant_id, service, request)
    reply = await _post(service, timeout, wording, stream=bool(on_chunk))
    with provider_errors(timeout, service):
        if on_chunk:
            await _read_stream(reply, timeout, answer, on_chunk)
        else:
            answer.take_body(reply)
    wording.check_limit(answer.usage)


async def _read_stream(
    stream: Any, timeout: float, answer: Answer, on_chunk: Callable[[Json], Awaitable[None]]
) -> None:
    async with stream:
        while True:
            async with asyncio.timeout(timeout):
                chunk = await anext(stream, None)
            if chunk is None:
                break
            answer.take_chunk(chunk)
            if answer.characters > MAX_ANSWER_CHARS:
                raise ProviderFailed("The model provider's answer does not end.")
            await on_chunk(chunk)
    if 0 not in answer.finish_reasons:
        raise ProviderFailed("The model provider's stream ended before its answer did.")


async def _post(service: Service, timeout: float, wording: Wording, *, stream: bool) -> Any:
    import openai

    from memory.providers.clients import get_async_client

    loop = asyncio.get_running_loop()
    if loop not in _pools:
        _pools[loop] = openai.DefaultAsyncHttpxClient()
    client = get_async_client(service, timeout, _pools[loop])
    while True:
        try:
            with provider_errors(timeout, service):
                async with asyncio.timeout(timeout):
                    reply = await client.post(
                        PATH, cast_to=object, body=wording.request, stream=stream, stream_cls=openai.AsyncStream[Any]
                    )
            wording.remember()
            return reply
        except ProviderRefused as error:
            if not wording.reword(error):
                raise
