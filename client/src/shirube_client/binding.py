"""Turns a method that describes a call into one that makes it, so that each route is written once.

A type checker picks the overload of `__get__` by the resource's transport: the method of a `Shirube` returns the
answer, and the same method of an `AsyncShirube` returns a coroutine.
"""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import wraps
from types import MethodType
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar, overload

from shirube_client.calls import Call
from shirube_client.transport import AsyncTransport, Transport

P = ParamSpec("P")
T = TypeVar("T")
Via = TypeVar("Via", bound=Transport | AsyncTransport, covariant=True)


class Resource(Generic[Via]):
    def __init__(self, transport: Via) -> None:
        self._transport = transport


class _Method(Generic[P, T]):
    verb: ClassVar[str]

    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T]]) -> None:
        @wraps(describe)
        def perform(resource: Resource[Any], /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return getattr(resource._transport, self.verb)(describe(resource, *args, **kwargs))

        self._perform = perform

    def _bind(self, resource: Resource[Any] | None) -> Any:
        return self._perform if resource is None else MethodType(self._perform, resource)


class answer(_Method[P, T]):
    """One request and its answer."""

    verb = "send"

    @overload
    def __get__(self, resource: Resource[Transport], owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, resource: Resource[AsyncTransport], owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, resource: Any, owner: type) -> Any:
        return self._bind(resource)


class pages(_Method[P, T]):
    """Every item of a list. A page is fetched when its first item is needed."""

    verb = "walk"

    @overload
    def __get__(self, resource: Resource[Transport], owner: type) -> Callable[P, Generator[T, None, None]]: ...
    @overload
    def __get__(self, resource: Resource[AsyncTransport], owner: type) -> Callable[P, AsyncGenerator[T, None]]: ...
    def __get__(self, resource: Any, owner: type) -> Any:
        return self._bind(resource)


class events(pages[P, T]):
    """Server-sent events, as they arrive. Closing the generator closes the connection."""

    verb = "stream"
