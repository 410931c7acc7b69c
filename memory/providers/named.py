"""Setting up named providers. Only the instance's administrator may reach these: they choose where text is sent."""

import logging
import re
from urllib.parse import urlsplit

from django.db import IntegrityError, connection, transaction

from memory.lib.errors import Conflict, Invalid, found
from memory.models import Provider
from memory.providers.options import Json, read_provider_options
from memory.providers.services import Service, open_service, seal_key

# Providers belong to no tenant, and so to no audit log.
logger = logging.getLogger("shirube.providers")


def list_provider_names() -> list[str]:
    return list(Provider.objects.order_by("name").values_list("name", flat=True))


def add_provider(
    *,
    by: str,
    name: str,
    base_url: str,
    api_key: str = "",
    chat_model: str = "",
    options: Json | str = "",
    is_default: bool = False,
    needs_model: bool = False,
) -> Provider:
    """With `needs_model`, one that is not OpenAI is refused rather than left with OpenAI's model."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}", name):
        raise Invalid.field("name", "Use up to 100 letters, digits, dots, hyphens and underscores.")
    provider = Provider(name=name, base_url=_check_url(base_url), sealed_key=seal_key(_check_key(api_key)))
    provider.chat_model, provider.is_default = _check_model(chat_model), is_default
    provider.options = read_provider_options(options)
    try:
        with transaction.atomic():
            _lock_providers()
            _save(provider, needs_model)
    except IntegrityError:
        raise Conflict("There is already a provider with this name. Choose another.") from None
    logger.warning("provider %s was added by %s", name, by)
    return provider


def change_provider(
    *,
    by: str,
    name: str,
    base_url: str | None = None,
    api_key: str | None = None,
    chat_model: str | None = None,
    options: Json | str | None = None,
    is_default: bool | None = None,
    needs_model: bool = False,
) -> Provider:
    """None leaves a field as it is. An empty `api_key` removes the key. `options` replaces all of them."""
    with transaction.atomic():
        _lock_providers()
        provider = found(Provider.objects.filter(name=name).first(), "provider")
        _point(provider, base_url, api_key)
        if chat_model is not None:
            provider.chat_model = _check_model(chat_model)
        if options is not None:
            provider.options = read_provider_options(options)
        if is_default is not None:
            provider.is_default = is_default
        _save(provider, needs_model)
    logger.warning("provider %s was changed by %s", name, by)
    return provider


def draft_service(*, name: str, base_url: str, api_key: str | None) -> Service:
    """The provider as it would be after such a change, or as a new one if there is none of that name. Saves nothing."""
    provider = Provider.objects.filter(name=name if name.isprintable() else "").first() or Provider()
    _point(provider, base_url, api_key)
    return open_service(provider)


def _point(provider: Provider, base_url: str | None, api_key: str | None) -> None:
    if base_url is not None and (url := _check_url(base_url)) != provider.base_url:
        # Or the key could be read after all, by pointing the provider at a server of one's own.
        if provider.sealed_key and api_key is None:
            raise Invalid.field("api_key", "A stored key is not sent to a new address. Enter it again, or remove it.")
        provider.base_url = url
    if api_key is not None:
        provider.sealed_key = seal_key(_check_key(api_key))


def remove_provider(*, by: str, name: str) -> None:
    """Agents that name it fail until they are given another."""
    found(Provider.objects.filter(name=name).first(), "provider").delete()
    logger.warning("provider %s was removed by %s", name, by)


def _lock_providers() -> None:
    """Against other writers only, so that two new defaults cannot clash."""
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {Provider._meta.db_table} IN SHARE ROW EXCLUSIVE MODE")


def _save(provider: Provider, needs_model: bool) -> None:
    if needs_model and open_service(provider).borrows_model:
        raise Invalid.field("chat_model", "Name a model that this provider serves. Only OpenAI has a default one.")
    if provider.is_default:
        Provider.objects.filter(is_default=True).update(is_default=False)
    provider.save()


def _check_url(url: str) -> str:
    """The address is shown and stored in the clear, so it may not have the parts that carry credentials."""
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        is_plain = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_plain = False
    if not is_plain or not re.fullmatch(r"[!-~]{1,2000}", url):
        raise Invalid.field("base_url", "Give an http or https address, such as http://127.0.0.1:8080/v1.")
    if set(url) & set("@?#"):
        raise Invalid.field("base_url", "Leave out any user name, password and query. The key has a field of its own.")
    if url.endswith("/chat/completions"):
        raise Invalid.field("base_url", "Leave out /chat/completions, which is added to it.")
    return url


def _check_key(api_key: str) -> str:
    if not re.fullmatch(r"[!-~]{0,4096}", api_key.strip()):
        raise Invalid.field("api_key", "A key is up to 4,096 ASCII characters, with no spaces.")
    return api_key.strip()


def _check_model(model: str) -> str:
    if len(model) > 200 or not model.isprintable():
        raise Invalid.field("chat_model", "Use up to 200 printable characters.")
    return model.strip()
