"""Keeping some of the web server's threads for the other tenants.

A request holds a thread while it waits for a hosted embedding or for a lock, and while a large text is scrubbed. A
tenant's requests beyond its share queue here, in the event loop, where they hold none.

A request counts from when its body has arrived. It stops counting when it ends, or when it listens for the client's
leaving, which only the event loop can do: one that waits for a model or for jobs has given its thread back by then.
"""

import asyncio
import hashlib
from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db import Error as DatabaseError

from memory.accounts.keys import authenticate_key
from shirube_site.web.thread_pool import POOL, run_in_thread

TENANT_SHARE = 3 / 4
KEYS_REMEMBERED = 10_000


class ThreadShares:
    """ASGI middleware. It only orders requests: whether a key is still good is decided further in, every time."""

    def __init__(self, application: Any) -> None:
        self._application = application
        self._tenants: dict[bytes, UUID] = {}
        self._lookups: dict[bytes, asyncio.Future[UUID | None]] = {}
        threads = int(POOL.size * TENANT_SHARE)
        self._shares: dict[UUID, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(threads))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        authorization = dict(scope.get("headers", ())).get(b"authorization")
        if not authorization:
            await self._application(scope, receive, send)
            return
        held: list[asyncio.Semaphore] = []

        def give_back() -> None:
            if held:
                held.pop().release()

        async def receive_in_turn() -> Any:
            give_back()
            message = await receive()
            has_body = message["type"] == "http.request" and not message.get("more_body")
            if has_body and (tenant_id := await self._find_tenant(authorization)):
                await self._shares[tenant_id].acquire()
                held.append(self._shares[tenant_id])
            return message

        try:
            await self._application(scope, receive_in_turn, send)
        finally:
            give_back()

    async def _find_tenant(self, authorization: bytes) -> UUID | None:
        digest = hashlib.sha256(authorization).digest()
        if digest in self._tenants:
            return self._tenants[digest]
        # A burst with a new key shares one look-up.
        if digest not in self._lookups:
            self._lookups[digest] = asyncio.ensure_future(self._look_up(digest, authorization))
        return await asyncio.shield(self._lookups[digest])

    async def _look_up(self, digest: bytes, authorization: bytes) -> UUID | None:
        secret = authorization.decode("latin-1").partition(" ")[2].strip()
        try:
            actor = await run_in_thread(lambda: authenticate_key(secret))
        except DatabaseError:  # The request will meet it too, and be answered in its own protocol.
            return None
        finally:
            del self._lookups[digest]
        if actor is None:
            return None
        if len(self._tenants) >= KEYS_REMEMBERED:
            self._tenants.clear()
        self._tenants[digest] = actor.tenant.id
        return actor.tenant.id
