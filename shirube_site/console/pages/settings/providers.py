"""The model providers, which only the instance's administrator sees. A key is taken in, and never goes out again."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse, JsonResponse

from memory.lib.causes import NOT_SERVED, REJECTED, explain
from memory.lib.errors import Conflict, ProviderFailed, found
from memory.models import Provider, Tenant
from memory.privacy.scrubbing import missing_name_model
from memory.providers.chat import has_provider
from memory.providers.checks import suggest_models, try_provider
from memory.providers.embeddings import find_embedding_service
from memory.providers.named import add_provider, change_provider, draft_service, remove_provider
from memory.providers.options import show_options
from memory.providers.services import OPENAI_URL, Service, open_service, read_environment_service
from memory.recall.embedders import display_name
from shirube_site.console.access import Right
from shirube_site.console.conflicts import unchanged
from shirube_site.console.routing import ConsoleRequest, action, done, page, show, url_for
from shirube_site.ops.provider_uses import foresee_removal, select_hosted_tenants


def _find(provider_id: int) -> Provider:
    return found(Provider.objects.filter(id=provider_id).first(), "provider")


def _read_state(provider: Provider) -> dict[str, Any]:
    fields = {name: getattr(provider, name) for name in ("base_url", "chat_model", "is_default")}
    return fields | {"has_key": bool(provider.sealed_key), "options": show_options(provider.options)}


def _read_key(request: ConsoleRequest) -> str | None:
    """None keeps the stored one."""
    return request.POST.get("api_key", "").strip() or ("" if request.POST.get("remove_key") == "true" else None)


def _describe_origin(url: str) -> str:
    """Only the scheme, host and port: a credential can be in any other part. Empty if they cannot be told apart."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    if not parts.netloc or url.count("@") != parts.netloc.count("@"):
        return ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


@page("instance/providers/", "providers", Right.INSTANCE)
def show_providers(request: ConsoleRequest) -> HttpResponse:
    in_use = Tenant.objects.values_list("embedding_model").annotate(Count("id")).order_by("embedding_model")
    providers, environment = list(Provider.objects.order_by("name")), read_environment_service()
    return show(
        request,
        "settings/providers",
        "Providers",
        providers=providers,
        states={provider.id: _read_state(provider) for provider in providers},
        borrowing={provider.id for provider in providers if open_service(provider).borrows_model},
        has_default=has_provider(),
        in_environment=bool(environment),
        environment_borrows=environment and environment.borrows_model,
        has_key=bool(settings.OPENAI_API_KEY),
        origin=_describe_origin(settings.OPENAI_BASE_URL or OPENAI_URL),
        default_model=settings.SHIRUBE_CHAT_MODEL,
        environment_options=show_options(settings.SHIRUBE_CHAT_OPTIONS),
        timeout=settings.SHIRUBE_MODEL_TIMEOUT_SECONDS,
        models_dir=settings.SHIRUBE_MODELS_DIR,
        in_use=[(display_name(model), tenants) for model, tenants in in_use],
        missing_name_model=missing_name_model(),
    )


@action("instance/providers/add/", "add_provider", Right.INSTANCE)
def add(request: ConsoleRequest) -> HttpResponse:
    form = request.POST
    fields = {name: form.get(name, "") for name in ("name", "base_url", "api_key", "chat_model", "options")}
    is_default = form["is_default"] == "true" if "is_default" in form else not Provider.objects.exists()
    add_provider(by=request.actor.label, is_default=is_default, needs_model=True, **fields)
    return done(request, f"The provider is set up{', as the default' * is_default}. Choose Test to see that it works.")


@action("instance/providers/<int:provider_id>/change/", "change_provider", Right.INSTANCE)
def change(request: ConsoleRequest, provider_id: int) -> HttpResponse:
    form = request.POST
    with unchanged(request, lambda: _read_state(_find(provider_id))):
        change_provider(
            by=request.actor.label,
            name=_find(provider_id).name,
            base_url=form.get("base_url"),
            api_key=_read_key(request),
            chat_model=form.get("chat_model"),
            options=form.get("options"),
            is_default=form["is_default"] == "true" if "is_default" in form else None,
            needs_model=True,
        )
    return done(request, "The provider is saved.")


@action("instance/providers/models/", "provider_models", Right.INSTANCE)
def find_models(request: ConsoleRequest) -> HttpResponse:
    """For the address and the key in a form that is not saved yet."""
    form = request.POST
    service = draft_service(name=form.get("stored", ""), base_url=form.get("base_url", ""), api_key=_read_key(request))
    try:
        return JsonResponse({"models": suggest_models(service)})
    except ProviderFailed as error:
        cause = explain(error.message)
        no_list = "It has no list of models at this address. Check the address, which usually ends in /v1."
        return JsonResponse({"models": [], "problem": no_list if cause in (NOT_SERVED, REJECTED) else str(cause)})


@action("instance/providers/<int:provider_id>/test/", "test_provider", Right.INSTANCE)
def test_named(request: ConsoleRequest, provider_id: int) -> HttpResponse:
    return _test(request, open_service(_find(provider_id)))


@action("instance/providers/test/", "test_environment", Right.INSTANCE)
def test_environment(request: ConsoleRequest) -> HttpResponse:
    if service := read_environment_service():
        return _test(request, service)
    raise Conflict("The environment no longer names a provider. Reload the page.")


def _test(request: ConsoleRequest, service: Service) -> HttpResponse:
    embeds = service == find_embedding_service() and select_hosted_tenants().exists()
    outcomes, name = try_provider(service, embeddings=embeds), service.name or "The environment's provider"
    if good := " ".join(outcome.text for outcome in outcomes if outcome.works):
        messages.success(request, f"{name}: {good}")
    if bad := " ".join(outcome.text for outcome in outcomes if not outcome.works):
        messages.error(request, f"{name}: {bad}")
    return done(request)


@page("instance/providers/<int:provider_id>/removal/", "provider_removal", Right.INSTANCE, scoped=False)
def show_removal(request: ConsoleRequest, provider_id: int) -> HttpResponse:
    provider = _find(provider_id)
    effects = list(foresee_removal(provider).items())
    return show(request, "settings/provider_removal", "Remove a provider", provider=provider, effects=effects)


@action("instance/providers/<int:provider_id>/remove/", "remove_provider", Right.INSTANCE)
def remove(request: ConsoleRequest, provider_id: int) -> HttpResponse:
    remove_provider(by=request.actor.label, name=_find(provider_id).name)
    return done(request, "The provider is removed.", then=url_for(request, "providers"))
