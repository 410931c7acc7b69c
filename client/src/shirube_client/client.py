"""The two clients."""

import os
from typing import Any, Self, Unpack

import httpx

from shirube_client import calls
from shirube_client.binding import Resource, Via, answer
from shirube_client.calls import Call
from shirube_client.options import ContextOptions, SearchOptions
from shirube_client.resources.agents import Agents, Responses, Runs
from shirube_client.resources.graph import Graphs
from shirube_client.resources.privacy import Audit, PrivacyRequests, Users
from shirube_client.resources.remembering import Documents, Jobs, Memories, Messages, Sessions
from shirube_client.transport import AsyncTransport, Transport
from shirube_client.types import Context, ScrubbedText, SearchResults

API_PATH = "/api/v1"


def _find_server(base_url: str | None, api_key: str | None) -> tuple[str, str]:
    base_url = (os.environ.get("SHIRUBE_URL", "") if base_url is None else base_url).strip()
    api_key = (os.environ.get("SHIRUBE_API_KEY", "") if api_key is None else api_key).strip()
    if not base_url.startswith(("http://", "https://")):
        raise ValueError("Give base_url, or set SHIRUBE_URL, to an address such as http://127.0.0.1:8000.")
    # Checked here because the error for a bad header would quote the key.
    if not (api_key and api_key.isascii() and api_key.isprintable()):
        raise ValueError("Give api_key, or set SHIRUBE_API_KEY, to a key from `shirube tenant create` or the console.")
    return base_url.rstrip("/").removesuffix(API_PATH) + API_PATH, api_key


class _Client(Resource[Via]):
    def __init__(self, transport: Via) -> None:
        super().__init__(transport)
        self.messages = Messages(transport)
        self.memories = Memories(transport)
        self.documents = Documents(transport)
        self.sessions = Sessions(transport)
        self.jobs = Jobs(transport)
        self.graph = Graphs(transport)
        self.agents = Agents(transport)
        self.runs = Runs(transport)
        self.responses = Responses(transport)
        self.users = Users(transport)
        self.audit = Audit(transport)
        self.privacy_requests = PrivacyRequests(transport)

    @answer
    def context(self, query: str = "", **options: Unpack[ContextOptions]) -> Call[Context]:
        """What is remembered that bears on the query, ready for a system prompt. With no query, a standing profile."""
        return calls.post("/context", query=query, **options)

    @answer
    def search(self, query: str, **options: Unpack[SearchOptions]) -> Call[SearchResults]:
        """Memories and messages, best first."""
        return calls.post("/search", query=query, **options)

    @answer
    def scrub(self, text: str) -> Call[ScrubbedText]:
        """Replace identifiers by their types. It stores nothing."""
        return calls.post("/pii/scrub", text=text)

    @answer
    def request(
        self,
        method: str,
        path: str,
        *,
        body: dict[str, Any] | None = None,
        query: dict[str, Any] | None = None,
        repeatable: bool | None = None,
    ) -> Call[Any]:
        """Any other JSON route under /api/v1. Only a GET is taken to be safe to repeat, unless `repeatable` says so."""
        safe = method.upper() == "GET" if repeatable is None else repeatable
        return Call(method.upper(), "/" + path.lstrip("/"), query or {}, body, repeatable=safe)


class Shirube(_Client[Transport]):
    """Safe to share between threads.

    `timeout` is in seconds, for each try. Give an `http_client` for a proxy or certificates; it stays yours to close.
    """

    def __init__(
        self,
        base_url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = 30,
        max_retries: int = 3,
        http_client: httpx.Client | None = None,
    ) -> None:
        server = _find_server(base_url, api_key)
        self._owns_http = http_client is None
        super().__init__(Transport(http_client or httpx.Client(), *server, timeout, max_retries))

    def close(self) -> None:
        if self._owns_http:
            self._transport.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()


class AsyncShirube(_Client[AsyncTransport]):
    """`Shirube` for asyncio: await a call, and go through a list or a stream with `async for`."""

    def __init__(
        self,
        base_url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = 30,
        max_retries: int = 3,
        http_client: httpx.AsyncClient | None = None,
    ) -> None:
        server = _find_server(base_url, api_key)
        self._owns_http = http_client is None
        super().__init__(AsyncTransport(http_client or httpx.AsyncClient(), *server, timeout, max_retries))

    async def aclose(self) -> None:
        if self._owns_http:
            await self._transport.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.aclose()
