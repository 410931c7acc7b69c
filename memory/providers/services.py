"""Which model service a call goes to: a named provider, or the one in the environment."""

import os
import re
from dataclasses import dataclass, field
from uuid import UUID

from django.conf import settings

from memory.lib.errors import ProviderFailed
from memory.models import Provider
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
    # It is not OpenAI, and yet is asked for OpenAI's model, because nobody has chosen one for it.
    borrows_model: bool = False


def seal_key(api_key: str) -> str:
    return api_key and seal(NO_TENANT, "provider_key", api_key)


def open_service(provider: Provider) -> Service:
    api_key = provider.sealed_key and unseal(NO_TENANT, "provider_key", provider.sealed_key)
    return _build_service(provider.name, provider.base_url, api_key, provider.chat_model)


def _build_service(name: str, base_url: str, api_key: str, own_model: str = "") -> Service:
    is_chosen = own_model or os.environ.get("SHIRUBE_CHAT_MODEL")
    borrows = not is_chosen and not re.match(r"https://([a-z]+\.)?api\.openai\.com(/|$)", base_url)
    return Service(name, base_url, api_key, own_model or settings.SHIRUBE_CHAT_MODEL, borrows)


def read_environment_service() -> Service | None:
    if not (settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL):
        return None
    return _build_service("", settings.OPENAI_BASE_URL or OPENAI_URL, settings.OPENAI_API_KEY)


def find_service(name: str = "") -> Service | None:
    """With no name, the default. A name never falls back to it: that would send text where nobody chose to."""
    if not name:
        default = Provider.objects.filter(is_default=True).first()
        return open_service(default) if default else read_environment_service()
    provider = Provider.objects.filter(name=name).first()
    if provider is None:
        raise ProviderFailed("The agent names a provider that has been removed.", code="provider_missing")
    return open_service(provider)
