"""OpenAI's client, pointed at a service. Import this late: it takes a second, and is not needed without a provider."""

from functools import lru_cache
from typing import Any

import openai

from memory.providers.services import Service


class _OwnHeaders:
    """The client adds headers from the environment, such as OPENAI_CUSTOM_HEADERS. They can hold another's secrets."""

    user_agent: Any

    @property
    def default_headers(self) -> dict[str, Any]:
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": self.user_agent}


class _NamedClient(_OwnHeaders, openai.OpenAI):
    pass


class _NamedAsyncClient(_OwnHeaders, openai.AsyncOpenAI):
    pass


def _describe(service: Service) -> dict[str, Any]:
    # A local server needs no key, but the client insists on one. Callers decide about retries.
    return {"base_url": service.base_url, "api_key": service.api_key or "none", "max_retries": 0}


@lru_cache(maxsize=4)
def get_client(service: Service) -> openai.OpenAI:
    return (_NamedClient if service.name else openai.OpenAI)(**_describe(service))


def get_async_client(service: Service, timeout: float, pool: openai.DefaultAsyncHttpxClient) -> openai.AsyncOpenAI:
    kind = _NamedAsyncClient if service.name else openai.AsyncOpenAI
    return kind(**_describe(service), timeout=timeout, http_client=pool)
