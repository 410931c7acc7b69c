"""Finishing a request on the event loop, after its view has given back its thread and its database connection.

A view that waits for a model or for jobs is an ordinary view, with the usual middleware, checks and errors. It does the
quick part of its work and returns `detach(...)`. `serve` then holds back Django's response, keeps its headers, and
awaits the rest, which it cancels if the client leaves. Django's ASGI handler would hold a thread and a connection
throughout.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse

from memory.api.errors import request_id
from memory.lib.log_fields import logging_with
from memory.providers.async_chat import close_connections
from shirube_site.web.request_log import HandedOver
from shirube_site.web.sending import Send, send_whole, start_response

logger = logging.getLogger("shirube.runs")

SLOT = "shirube.detached"
# Logged, as nginx does, for a client that left before its answer began.
CLIENT_LEFT = 499
# The last one keeps nginx from buffering.
STREAM_HEADERS = {"Content-Type": "text/event-stream", "Cache-Control": "no-cache", "X-Accel-Buffering": "no"}


class Events:
    """Server-sent events. The response begins with the first one, so that an error before it has its own status."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self.headers = dict(STREAM_HEADERS)
        self.begun = False
        # How an error's body is told once the stream has begun. A protocol may have its own way.
        self.send_error: Callable[[dict[str, Any]], Awaitable[None]] = partial(self.send, name="error")

    async def send(self, data: dict[str, Any] | str, name: str = "") -> None:
        if not self.begun:
            self.begun = True
            await self._send(start_response(200, self.headers.items()))
        text = f"data: {data if isinstance(data, str) else json.dumps(data)}\n\n"
        body = f"event: {name}\n{text}" if name else text
        await self._send({"type": "http.response.body", "body": body.encode(), "more_body": True})


@dataclass(frozen=True)
class Rest:
    """`answer` returns a response, or sends events and returns None. `explain` gives the response for an exception."""

    answer: Callable[[Events], Awaitable[HttpResponse | None]]
    explain: Callable[[Exception], JsonResponse]
    request_id: str
    stand_in: HandedOver


def detach(
    request: HttpRequest,
    answer: Callable[[Events], Awaitable[HttpResponse | None]],
    explain: Callable[[Exception], JsonResponse],
) -> HttpResponse:
    rest = Rest(answer, explain, request_id(request), HandedOver())
    scope: Any = request.META.get("asgi.scope", {})
    if SLOT not in scope:
        return asyncio.run(_gather(rest))
    scope[SLOT].append(rest)
    return rest.stand_in


async def serve(django: Callable[..., Awaitable[None]], scope: dict[str, Any], receive: Any, send: Send) -> None:
    """`receive` must have given Django the whole body by the time that a view detaches."""
    slot: list[Rest] = []
    kept: list[tuple[bytes, bytes]] = []

    async def hold_back(message: dict[str, Any]) -> None:
        if slot and message["type"] == "http.response.start":
            if message["status"] == HandedOver.status_code:
                kept.extend(pair for pair in message["headers"] if pair[0] not in (b"content-type", b"content-length"))
            else:
                slot.clear()  # A middleware failed after the view.
        if not slot:
            await send(message)

    await django(scope | {SLOT: slot}, receive, hold_back)
    if slot:
        with logging_with(request_id=slot[0].request_id):
            await _finish_unless_left(slot[0], kept, receive, send)


async def _finish_unless_left(rest: Rest, headers: list[tuple[bytes, bytes]], receive: Any, send: Send) -> None:
    begun = False

    async def send_and_record(message: dict[str, Any]) -> None:
        nonlocal begun
        if message["type"] == "http.response.start":
            begun, message = True, message | {"headers": [*headers, *message["headers"]]}
            rest.stand_in.record(message["status"])
        await send(message)

    tasks = [asyncio.create_task(_finish(rest, send_and_record)), asyncio.create_task(wait_for_leaving(receive))]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        if not begun:
            rest.stand_in.record(CLIENT_LEFT)
        await asyncio.wait(tasks)


async def wait_for_leaving(receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _finish(rest: Rest, send: Send) -> None:
    events = Events(send)
    try:
        response = await rest.answer(events)
    except Exception as error:  # noqa: BLE001 - the request's boundary, where `explain` logs what is unexpected.
        response = rest.explain(error)
        if events.begun:
            # The request's own line has said 200.
            level = logging.ERROR if response.status_code >= 500 else logging.INFO
            logger.log(level, "request %s ended with status %s", rest.request_id, response.status_code)
            await events.send_error(json.loads(response.content))
    if response is None or events.begun:
        await send({"type": "http.response.body", "body": b""})
    else:
        await send_whole(send, response.status_code, {**response.headers}, response.content)


async def _gather(rest: Rest) -> HttpResponse:
    """Without Shirube's own web server, as under Django's test client, the view waits, and a stream comes whole."""
    response = HttpResponse()

    async def keep(message: dict[str, Any]) -> None:
        response.status_code = message.get("status", response.status_code)
        for name, value in message.get("headers", []):
            response[name.decode()] = value.decode()
        response.write(message.get("body", b""))

    try:
        await _finish(rest, keep)
    finally:
        await close_connections()
    return response
