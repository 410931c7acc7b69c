"""Writing a response as ASGI's messages."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

Send = Callable[[dict[str, Any]], Awaitable[None]]


def start_response(status: int, headers: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The headers are pairs, because a name such as Set-Cookie can repeat."""
    pairs = [(name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
    return {"type": "http.response.start", "status": status, "headers": pairs}


async def send_whole(send: Send, status: int, headers: dict[str, str], body: bytes) -> None:
    await send(start_response(status, (headers | {"Content-Length": str(len(body))}).items()))
    await send({"type": "http.response.body", "body": body})
