"""Chat completions for someone who is waiting. They run on the event loop, and cancelling one closes its connection.

Requests and replies stay plain JSON: they are passed on, and building the client's models would only cost time.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from django.conf import settings

from memory.lib.errors import ProviderFailed
from memory.providers.answers import Answer, Json
from memory.providers.chat import provider_errors
from memory.providers.services import Service

if TYPE_CHECKING:
    from openai import DefaultAsyncHttpxClient

PATH = "/chat/completions"
MAX_ANSWER_CHARS = 4 * 1024 * 1024

# Connections belong to the loop that opened them.
_pools: "WeakKeyDictionary[asyncio.AbstractEventLoop, DefaultAsyncHttpxClient]" = WeakKeyDictionary()


def load_client() -> None:
    """Call it in a thread first. The import takes a second, which on the event loop would stall every request."""
    import openai  # noqa: F401


async def close_connections() -> None:
    if pool := _pools.pop(asyncio.get_running_loop(), None):
        await pool.aclose()


async def call_model(
    service: Service, request: Json, answer: Answer, on_chunk: Callable[[Json], Awaitable[None]] | None = None
) -> None:
    """Fills in `answer`, so that the caller has what came even if the rest does not. With `on_chunk`, it streams.

    The time-out is for the whole of a plain reply, and for each silence in a stream.
    """
    import openai

    loop, timeout = asyncio.get_running_loop(), settings.SHIRUBE_MODEL_TIMEOUT_SECONDS
    if loop not in _pools:
        _pools[loop] = openai.DefaultAsyncHttpxClient()
    client = openai.AsyncOpenAI(
        base_url=service.base_url,
        api_key=service.api_key or "none",
        max_retries=0,
        timeout=timeout,
        http_client=_pools[loop],
    )
    with provider_errors(timeout, service):
        async with asyncio.timeout(timeout):
            if on_chunk is None:
                body: Any = await client.post(PATH, cast_to=object, body=request)
                answer.take_body(body)
                return
            request = request | {"stream": True}
            request["stream_options"] = request.get("stream_options", {}) | {"include_usage": True}
            stream = await client.post(
                PATH, cast_to=object, body=request, stream=True, stream_cls=openai.AsyncStream[Any]
            )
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
