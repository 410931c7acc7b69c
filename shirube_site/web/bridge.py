"""Calling Django, which runs as WSGI in the pool of threads, from the event loop."""

import asyncio
from contextvars import copy_context
from io import BytesIO
from typing import Any

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ

from shirube_site.web.thread_pool import POOL

API_PREFIXES = ("/api/v1/", "/compat/")


class Bridge:
    """`receive` must give the whole body in its first message.

    a2wsgi can stream, and so passes between thread and loop five times in a request. An API response is whole when its
    view returns, and needs to pass only once.
    """

    def __init__(self, wsgi: Any) -> None:
        self._wsgi = wsgi
        self._streaming = WSGIMiddleware(wsgi)
        self._streaming.executor = POOL

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not scope["path"].startswith(API_PREFIXES):
            await self._streaming(scope, receive, send)
            return
        body: Any = BytesIO((await receive())["body"])
        loop = asyncio.get_running_loop()
        for message in await loop.run_in_executor(POOL, copy_context().run, self._answer, build_environ(scope, body)):
            await send(message)

    def _answer(self, environ: Any) -> list[dict[str, Any]]:
        start: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [
                (name.lower().encode("latin1"), text.strip().encode("latin1")) for name, text in headers
            ]

        response = self._wsgi(environ, start_response)
        try:
            body = b"".join(response)
        finally:
            response.close()
        if body and not response.has_header("Content-Length"):
            start["headers"].append((b"content-length", b"%d" % len(body)))
        return [start, {"type": "http.response.body", "body": body}]
