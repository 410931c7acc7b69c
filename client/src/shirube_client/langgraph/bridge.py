"""LangGraph calls one object both ways, as the graph is run with `invoke` or with `ainvoke`."""

import asyncio
from collections.abc import Callable
from typing import Any

from shirube_client.client import AsyncShirube, Shirube

AnyClient = Shirube | AsyncShirube
# Makes one call with whichever client it is given.
Use = Callable[[Any], Any]


def run(client: AnyClient, use: Use) -> Any:
    if isinstance(client, AsyncShirube):
        raise TypeError("An AsyncShirube serves only ainvoke, astream and the like. A Shirube serves both kinds.")
    return use(client)


async def run_async(client: AnyClient, use: Use) -> Any:
    return await (use(client) if isinstance(client, AsyncShirube) else asyncio.to_thread(use, client))
