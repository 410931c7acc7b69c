"""Sends calls. These two classes are all that the synchronous and the asynchronous client do not share."""

import asyncio
import time
from collections.abc import AsyncGenerator, Generator, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import httpx

from shirube_client.calls import Call
from shirube_client.errors import ShirubeError, build_error, explain_failure
from shirube_client.events import EventReader
from shirube_client.retries import Tries

T = TypeVar("T")
H = TypeVar("H", httpx.Client, httpx.AsyncClient)

CONNECT_SECONDS = 5.0


class BaseTransport(Generic[H]):
    def __init__(self, http: H, base_url: str, api_key: str, timeout: float, max_retries: int) -> None:
        self.http: H = http
        self.base_url = base_url
        self.timeout = timeout
        self.max_retries = max_retries
        self._headers = {"Authorization": f"Bearer {api_key}", "Content-Type": "application/json"}

    def build_request(self, call: Call[Any]) -> httpx.Request:
        return self.http.build_request(
            call.method,
            self.base_url + call.path,
            params=call.encode_query(),
            content=call.encode_body(),
            headers={**self._headers, **call.headers}
            | ({"Idempotency-Key": call.idempotency_key} if call.idempotency_key else {}),
            timeout=httpx.Timeout(
                self.timeout, read=self.timeout + call.waits, connect=min(self.timeout, CONNECT_SECONDS)
            ),
        )

    @contextmanager
    def explain_failures(self) -> Iterator[None]:
        try:
            yield
        except httpx.RequestError as error:
            raise explain_failure(error, httpx.URL(self.base_url)) from error


def _is_event_stream(response: httpx.Response) -> bool:
    return response.is_success and response.headers.get("Content-Type", "").startswith("text/event-stream")


def _read_answer(call: Call[Any], response: httpx.Response) -> Any:
    if response.status_code == 204:
        return None
    if response.is_success and response.headers.get("Content-Type", "") == call.text_type:
        return response.text
    try:
        body = response.json()
    except ValueError:
        body = None
    if response.is_success and body is not None and not call.streams:
        return body
    raise build_error(response.status_code, body, response.headers)


class Transport(BaseTransport[httpx.Client]):
    def send(self, call: Call[Any]) -> Any:
        """The answer's JSON or, for a stream, the open response."""
        request, tries = self.build_request(call), Tries(call, self.max_retries)
        while True:
            try:
                with self.explain_failures():
                    response = self.http.send(request, stream=True, follow_redirects=False)
                    if call.streams and _is_event_stream(response):
                        return response
                    try:
                        response.read()
                    finally:
                        response.close()
                return _read_answer(call, response)
            except ShirubeError as error:
                if tries.is_done_after_all(error):
                    return None
                time.sleep(tries.choose_pause(error))

    def walk(self, first: Call[T]) -> Generator[T, None, None]:
        call: Call[T] | None = first
        while call:
            page = self.send(call)
            yield from page["results"]
            call = call.turn_page(page)

    def stream(self, call: Call[Any]) -> Generator[Any, None, None]:
        response = self.send(call)
        reader = EventReader(response.headers)
        try:
            with self.explain_failures():
                for chunk in response.iter_bytes():
                    yield from reader.feed(chunk)
        finally:
            response.close()
        reader.finish()


class AsyncTransport(BaseTransport[httpx.AsyncClient]):
    async def send(self, call: Call[Any]) -> Any:
        request, tries = self.build_request(call), Tries(call, self.max_retries)
        while True:
            try:
                with self.explain_failures():
                    response = await self.http.send(request, stream=True, follow_redirects=False)
                    if call.streams and _is_event_stream(response):
                        return response
                    try:
                        await response.aread()
                    finally:
                        await response.aclose()
                return _read_answer(call, response)
            except ShirubeError as error:
                if tries.is_done_after_all(error):
                    return None
                await asyncio.sleep(tries.choose_pause(error))

    async def walk(self, first: Call[T]) -> AsyncGenerator[T, None]:
        call: Call[T] | None = first
        while call:
            page = await self.send(call)
            for item in page["results"]:
                yield item
            call = call.turn_page(page)

    async def stream(self, call: Call[Any]) -> AsyncGenerator[Any, None]:
        response = await self.send(call)
        reader = EventReader(response.headers)
        try:
            with self.explain_failures():
                async for chunk in response.aiter_bytes():
                    for event in reader.feed(chunk):
                        yield event
        finally:
            await response.aclose()
        reader.finish()
