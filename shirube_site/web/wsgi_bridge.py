"""Calling Django's WSGI application from the event loop, with one hand-over to a thread and one back.

a2wsgi's own middleware streams both ways, and so waits for the loop at every read and write. Here the request's body
has already arrived, and a large answer is sent by `downloads`, so neither needs that.
"""

import asyncio
import io
from contextlib import closing
from contextvars import copy_context
from typing import Any

from a2wsgi.wsgi import build_environ

from shirube_site.web import thread_pool
from shirube_site.web.sending import Send, start_response


async def call_wsgi(application: Any, scope: Any, receive: Any, send: Send) -> None:
    """`receive` must give the whole body in its first message."""
    environ = build_environ(scope, io.BytesIO((await receive()).get("body", b"")))  # type: ignore[arg-type]
    start: dict[str, Any] = {}

    def keep_start(status: str, headers: list[tuple[str, str]], *_: object) -> None:
        start.update(start_response(int(status[:3]), headers))

    def answer() -> bytes:
        with closing(application(environ, keep_start)) as chunks:
            return b"".join(chunks)

    body = await asyncio.get_running_loop().run_in_executor(thread_pool.POOL, copy_context().run, answer)
    await send(start)
    await send({"type": "http.response.body", "body": body})
