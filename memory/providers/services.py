"""Which model service a call goes to: a named provider, or the one in the environment."""

import os
import re
from dataclasses import dataclass, field
from uuid import UUID

from django.conf import settings

from memory.lib.errors import ProviderFailed
from memory.models import Provider
from memory.providers.options import Json
from memory.tenancy.datakey import seal, unseal

OPENAI_URL = "https://api.openai.com/v1"
# A sealed value is bound to its tenant, and a provider belongs to none.
NO_TENANT = UUID(int=0)


@dataclass(frozen=True)
class Service:
    # Empty for the one in the environment.
    name: str
    base_url: str = field(repr=False)
    api_key: str = field(repr=False)
    chat_model: str
    # Someone has chosen the model, for this provider or for all.
    has_own_model: bool = False
    # For every chat request.
    options: Json = field(default_factory=dict, repr=False, hash=False)

    @property
    def is_openai(self) -> bool:
        return bool(re.match(r"https://([a-z]+\.)?api\.openai\.com(/|$)", self.base_url))

    @property
    def borrows_model(self) -> bool:
        """It is not OpenAI, and yet is asked for OpenAI's model, because nobody has chosen one for it."""
        return not self.has_own_model and not self.is_openai


def seal_key(api_key: str) -> str:
    return api_key and seal(NO_TENANT, "provider_key", api_key)


def open_service(provider: Provider) -> Service:
    api_key = provider.sealed_key and unseal(NO_TENANT, "provider_key", provider.sealed_key)
    return _build_service(provider.name, provider.base_url, api_key, provider.options, provider.chat_model)


def _build_service(name: str, base_url: str, api_key: str, options: Json, own_model: str = "") -> Service:
    is_chosen = bool(own_model or os.environ.get("SHIRUBE_CHAT_MODEL"))
    return Service(name, base_url, api_key, own_model or settings.SHIRUBE_CHAT_MODEL, is_chosen, options)


def read_environment_service() -> Service | None:
    if not (settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL):
        return None
    base_url = settings.OPENAI_BASE_URL or OPENAI_URL
    return _build_service("", base_url, settings.OPENAI_API_KEY, settings.SHIRUBE_CHAT_OPTIONS)


def find_service(name: str = "") -> Service | None:
    """With no name, the default. A name never falls back to it: that would send text where nobody chose to."""
    if not name:
        default = Provider.objects.filter(is_default=True).first()
        return open_service(default) if default else read_environment_service()
    provider = Provider.objects.filter(name=name).first()
    if provider is None:
        raise ProviderFailed("The agent names a provider that has been removed.", code="provider_missing")
    return open_service(provider)
