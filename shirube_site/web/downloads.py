"""Sending a large file from the event loop, after its view has returned: see `memory.api.downloads`.

Invariants:
- A thread is borrowed to make each chunk, and none is held while the client reads.
- The next chunk is made only when the client has taken the last, and none once it has left.
- A file that fails midway never gets HTTP's closing chunk. The connection is closed, which clients report as an error.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from memory.api.downloads import SLOT
from memory.lib.chunks import read_ahead
from memory.lib.log_fields import logging_with
from shirube_site.web.detached import wait_for_leaving
from shirube_site.web.thread_pool import run_in_thread

logger = logging.getLogger("shirube.downloads")

# More would be no faster, since threads share one interpreter, and would leave other requests waiting.
MAX_THREADS = 4
# A client that reads nothing for this long loses its download, which may be keeping a temporary file.
STALL_SECONDS = 300

_turns = asyncio.Semaphore(MAX_THREADS)


async def serve(django: Callable[..., Awaitable[None]], scope: dict[str, Any], receive: Any, send: Any) -> None:
    slot: list[tuple[str, Iterator[bytes]]] = []

    async def hold_back_body(message: dict[str, Any]) -> None:
        if message.get("status", 200) != 200 or scope["method"] == "HEAD":
            slot.clear()  # A middleware failed after the view, or no body is wanted.
        if not slot or message["type"] == "http.response.start":
            await send(message)

    await django(scope | {SLOT: slot}, receive, hold_back_body)
    if slot:
        request_id, chunks = slot.pop()
        with logging_with(request_id=request_id):
            try:
                await _send_file(chunks, receive, send)
            except TimeoutError:
                logger.warning("A download was cut off, because its client read nothing for %s s", STALL_SECONDS)
            except Exception:  # The request's boundary. Its own line has said 200.
                logger.exception("request %s failed in the middle of its file", request_id)


async def _send_file(chunks: Iterator[bytes], receive: Any, send: Any) -> None:
    left = asyncio.create_task(wait_for_leaving(receive))
    try:
        more = True
        while more and not left.done():
            async with _turns:
                body = await run_in_thread(partial(read_ahead, chunks))
            more = bool(body)
            async with asyncio.timeout(STALL_SECONDS):
                await send({"type": "http.response.body", "body": body, "more_body": more})
    finally:
        left.cancel()
