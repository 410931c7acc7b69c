"""Spreading connections evenly among the web processes, which all listen on the supervisor's one socket.

Left to the kernel, whichever process wakes first takes every connection that is waiting, and clients then keep them for
hours. SO_REUSEPORT spreads them only by chance, and would hide that another program has the port. So each process
tells the others how many it has, and accepts one only if no other has fewer.
"""

import asyncio
import logging
import socket
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import uvicorn

from memory.lib.allocator import return_free_memory_if_due
from memory.lib.siblings import share_array
from shirube_site.web.header_limit import BoundedHttpProtocol

logger = logging.getLogger("shirube")

# uvicorn ticks ten times a second. A process that has missed a few ticks is dead or stuck, and is not waited for.
SILENT_SECONDS = 0.3
LOOK_AGAIN_SECONDS = 0.001
REST_SECONDS = 1


class Loads:
    """How many connections each process has. Make it before they are forked."""

    def __init__(self, processes: int) -> None:
        self._connections = share_array(processes, np.int64)
        self._told_at = share_array(processes, np.float64)

    def tell(self, process: int, connections: int) -> None:
        self._connections[process], self._told_at[process] = connections, time.monotonic()

    def count_excess(self, process: int) -> int:
        """How many more it has than the live process that has fewest."""
        own = self._connections[process]
        return int(own - self._connections[self._told_at > time.monotonic() - SILENT_SECONDS].min(initial=own))


class BalancedServer(uvicorn.Server):
    """Accepts its connections itself. Run it with `sockets=[]`, so that uvicorn does not."""

    def __init__(self, application: Any, listener: socket.socket, loads: Loads, process: int, **options: Any) -> None:
        super().__init__(uvicorn.Config(self._answer, interface="asgi3", http=BoundedHttpProtocol, **options))
        self._application, self._listener, self._loads, self._process = application, listener, loads, process
        self._may_shed = False

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._listener.setblocking(False)
        self._accepting = asyncio.create_task(self._keep_accepting())

    async def on_tick(self, counter: int) -> bool:
        if self._accepting.done():
            self._accepting.result()  # Ends the process with the cause, and the supervisor starts another.
        self._tell_load()
        self._may_shed = len(self.server_state.connections) > 1 and self._loads.count_excess(self._process) > 1
        return_free_memory_if_due()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._accepting.cancel()
        await super().shutdown(sockets)

    def _tell_load(self) -> None:
        self._loads.tell(self._process, len(self.server_state.connections))

    async def _keep_accepting(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await _wait_for_client(self._listener)
            if self._loads.count_excess(self._process):
                await asyncio.sleep(LOOK_AGAIN_SECONDS)
                continue
            try:
                connection, _ = self._listener.accept()
                await loop.connect_accepted_socket(self._make_protocol, connection)
            except (BlockingIOError, ConnectionError):  # Another process was first, or the client has left.
                continue
            except OSError as error:  # As when too many files are open. The client waits meanwhile.
                logger.error("Could not accept a connection (%s).", error.strerror)
                await asyncio.sleep(REST_SECONDS)
            self._tell_load()

    def _make_protocol(self) -> asyncio.Protocol:
        protocol = _Protocol(config=self.config, server_state=self.server_state, app_state=self.lifespan.state)
        protocol.on_lost = self._tell_load
        return protocol

    async def _answer(self, scope: Any, receive: Any, send: Any) -> None:
        await self._application(scope, receive, partial(self._send_or_shed, send))

    async def _send_or_shed(self, send: Any, message: dict[str, Any]) -> None:
        """A process with too many, as after another's restart, asks one client in each tick to connect anew."""
        if self._may_shed and message["type"] == "http.response.start":
            self._may_shed = False
            message = message | {"headers": [*message.get("headers", ()), (b"connection", b"close")]}
        await send(message)


class _Protocol(BoundedHttpProtocol):
    on_lost: Callable[[], None]

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.on_lost()


async def _wait_for_client(listener: socket.socket) -> None:
    loop, has_come = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(listener, has_come.set)
    try:
        await has_come.wait()
    finally:
        loop.remove_reader(listener)
