"""Which model service a call goes to: a named provider, or the one in the environment."""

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


def seal_key(api_key: str) -> str:
    return api_key and seal(NO_TENANT, "provider_key", api_key)


def _open(provider: Provider) -> Service:
    api_key = provider.sealed_key and unseal(NO_TENANT, "provider_key", provider.sealed_key)
    return Service(provider.name, provider.base_url, api_key, provider.chat_model or settings.SHIRUBE_CHAT_MODEL)


def read_environment_service() -> Service | None:
    if not (settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL):
        return None
    return Service("", settings.OPENAI_BASE_URL or OPENAI_URL, settings.OPENAI_API_KEY, settings.SHIRUBE_CHAT_MODEL)


def find_service(name: str = "") -> Service | None:
    """With no name, the default. A name never falls back to it: that would send text where nobody chose to."""
    if not name:
        default = Provider.objects.filter(is_default=True).first()
        return _open(default) if default else read_environment_service()
    provider = Provider.objects.filter(name=name).first()
    if provider is None:
        raise ProviderFailed("The agent names a provider that has been removed.", code="provider_missing")
    return _open(provider)


def require_default_service() -> Service:
    if service := find_service():
        return service
    raise ProviderFailed("No model provider is set up.", code="provider_missing")
