from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any


@asynccontextmanager
async def lifespan() -> AsyncIterator[None]:
    yield


async def serve(scope: Any, receive: Any, send: Any) -> None:
    raise NotImplementedError
