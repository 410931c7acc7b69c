"""Requests that wait for jobs, on the event loop. One task looks for all of them, with one query at a time.

It polls, because a notification from the workers would not pass a pooler, and would cost every job something whether or
not anyone waits. While nobody does, it does nothing.
"""

import asyncio
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse

from memory.api.errors import error_body, explain_exception, request_id
from memory.jobs.waits import Wait, find_unfinished
from shirube_site.runtime.supervisor import STOP_SIGNALS
from shirube_site.web.detached import Events, detach
from shirube_site.web.thread_pool import run_in_thread

# Hundreds of a tenant's waits can end at the same moment, and each then needs a thread for its answer.
ANSWERS_PER_TENANT = 4


@dataclass
class _Waiter:
    over: asyncio.Future[None] = field(default_factory=asyncio.Future)
    # When to look next. The leeway lets waits that began at different times fall into step, and share a query.
    not_before: float = 0
    not_after: float = 0

    def end(self, error: Exception | None = None) -> None:
        if self.over.done():
            return
        if error:
            self.over.set_exception(error)
        else:
            self.over.set_result(None)

    def put_off(self, seconds: float) -> None:
        now = time.monotonic()
        self.not_before, self.not_after = now + seconds / 2, now + seconds


class JobWatcher:
    def __init__(self) -> None:
        self._waiters: dict[Wait, _Waiter] = {}
        self._arrival = asyncio.Event()
        self._watching: asyncio.Task[None] | None = None
        self._is_stopping = False
        self._turns: dict[UUID, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(ANSWERS_PER_TENANT))

    def take_over(
        self, request: HttpRequest, wait: Wait, finish: Callable[[], HttpResponse], at_shutdown: HttpResponse | None
    ) -> HttpResponse:
        """The `TakeOver` of `memory.api.waiting`. It is called in the view's thread."""

        async def answer(events: Events) -> HttpResponse:
            await self.wait(wait)
            if self._is_stopping and at_shutdown:
                return at_shutdown
            async with self._turns[wait.tenant_id]:
                return await run_in_thread(finish)

        return detach(request, answer, partial(_explain, request_id(request)))

    async def wait(self, wait: Wait) -> None:
        if self._is_stopping:
            return
        waiter = self._waiters[wait] = _Waiter()
        self._arrival.set()
        if self._watching is None or self._watching.done():
            # In a context of its own, because it outlives the request that happens to start it.
            self._watching = asyncio.create_task(self._watch(), context=Context())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(waiter.over, wait.seconds_left)
        finally:
            del self._waiters[wait]

    def stop(self) -> None:
        """End every wait, and any later one at once."""
        self._is_stopping = True
        for waiter in self._waiters.values():
            waiter.end()

    def stop_with_the_server(self) -> None:
        """ASGI tells of a shutdown only after the last request has ended, so this hears the server's signals."""
        if threading.current_thread() is not threading.main_thread():
            return
        loop = asyncio.get_running_loop()

        def stop_first(servers_handler: Callable[..., Any], *arguments: Any) -> None:
            loop.call_soon_threadsafe(self.stop)
            servers_handler(*arguments)

        for signum in STOP_SIGNALS:
            if callable(handler := signal.getsignal(signum)):
                signal.signal(signum, partial(stop_first, handler))

    async def _watch(self) -> None:
        while times := [waiter.not_after for waiter in self._waiters.values() if not waiter.over.done()]:
            self._arrival.clear()
            if (pause := min(times) - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._arrival.wait(), pause)
            now = time.monotonic()
            if due := {wait: waiter for wait, waiter in self._waiters.items() if waiter.not_before <= now}:
                await self._look(due)

    async def _look(self, due: dict[Wait, _Waiter]) -> None:
        try:
            unfinished = await run_in_thread(partial(find_unfinished, list(due)))
        except Exception as error:  # noqa: BLE001 - each request reports it, rather than waiting in vain.
            for waiter in due.values():
                waiter.end(error)
            return
        for wait, waiter in due.items():
            if wait in unfinished:
                waiter.put_off(wait.choose_pause())
            else:
                waiter.end()


def _explain(request_id: str, error: Exception) -> JsonResponse:
    problem = explain_exception(error, request_id)
    return JsonResponse(error_body(problem.code, problem.message, request_id), status=problem.status)
