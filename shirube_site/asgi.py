"""The web application. Django runs as WSGI in a pool of threads, which is faster than its ASGI handler.

A request that waits for a model or for jobs gives its thread back first: see `web.detached` and `web.job_watcher`.
"""

import asyncio
import json
import logging
import os
import uuid
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from django.core.wsgi import get_wsgi_application

from shirube_site.runtime.backend.base import start_watchdog

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shirube_site.settings")

_django = get_wsgi_application()

from memory.api.body_limit import TOO_MANY_VALUES, has_too_many_values  # noqa: E402
from memory.api.errors import error_body  # noqa: E402
from memory.api.waiting import TAKE_OVER  # noqa: E402
from memory.lib.limits import BODY_TOO_LARGE, MAX_BODY_BYTES  # noqa: E402
from memory.privacy import scrubbing  # noqa: E402
from memory.providers.async_chat import close_connections  # noqa: E402
from memory.recall.access_counts import store_all_accesses  # noqa: E402
from memory.recall.embedders import EmbedderError, get_embedder  # noqa: E402
from shirube_site.console.uploads import CONSOLE_DOOR  # noqa: E402
from shirube_site.integrations.mcp import app as mcp  # noqa: E402
from shirube_site.web import detached, downloads, uploads  # noqa: E402
from shirube_site.web.job_watcher import JobWatcher  # noqa: E402
from shirube_site.web.sending import send_whole  # noqa: E402
from shirube_site.web.wsgi_bridge import call_wsgi  # noqa: E402

DOORS = (uploads.GRAPH_DOOR, CONSOLE_DOOR)
WATCHER = JobWatcher()
_views = partial(detached.serve, partial(downloads.serve, partial(call_wsgi, _django)))


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "lifespan":
        await _live(receive, send)
    elif scope["type"] == "http":
        await _serve(scope | {TAKE_OVER: WATCHER.take_over}, receive, send)


async def _live(receive: Any, send: Any) -> None:
    await receive()
    start_watchdog()
    WATCHER.stop_with_the_server()
    scrubbing.warm_up()
    try:
        get_embedder("english").embed(["warm up"])
    except EmbedderError as error:
        logging.getLogger("shirube").error("%s", error)
    async with mcp.lifespan():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await close_connections()
    await asyncio.to_thread(store_all_accesses)
    await send({"type": "lifespan.shutdown.complete"})


async def _serve(scope: Any, receive: Any, send: Any) -> None:
    """Reads the body before a thread is taken, so that a slow client holds none and a chunked body is limited too."""
    body, chunks = bytearray(), _read_chunks(receive)
    is_large = int(dict(scope["headers"]).get(b"content-length", 0)) > MAX_BODY_BYTES
    try:
        while not is_large and (chunk := await anext(chunks, None)) is not None:
            body += chunk
            is_large = len(body) > MAX_BODY_BYTES
    except uploads.ClientLeft:
        return None
    if is_large:
        door = next((door for door in DOORS if scope["method"] == "POST" and door.path.fullmatch(scope["path"])), None)
        return await (uploads.serve(door, scope, bytes(body), chunks, send) if door else _refuse_body(send))

    whole = bytes(body)
    if scope["path"].startswith(("/api/", "/compat/", "/mcp")) and has_too_many_values(whole):
        return await _refuse_body(send, TOO_MANY_VALUES)
    unread = [{"type": "http.request", "body": whole, "more_body": False}]

    async def receive_body() -> Any:
        return unread.pop() if unread else await receive()

    headers = [header for header in scope["headers"] if header[0] not in (b"content-length", b"transfer-encoding")]
    app = mcp.serve if scope["path"].rstrip("/") == "/mcp" else _views
    return await app(scope | {"headers": [*headers, (b"content-length", b"%d" % len(body))]}, receive_body, send)


async def _read_chunks(receive: Any) -> AsyncIterator[bytes]:
    more = True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise uploads.ClientLeft
        yield message.get("body", b"")
        more = message.get("more_body", False)


async def _refuse_body(send: Any, message: str = BODY_TOO_LARGE) -> None:
    body = json.dumps(error_body("too_large", message, uuid.uuid4().hex)).encode()
    await send_whole(send, 413, {"Content-Type": "application/json"}, body)
