"""Changing the named providers, which `instance` lists. A key is taken in, and never goes out again."""

from django.http import HttpResponse

from memory.lib.errors import found
from memory.models import Provider
from memory.providers.named import add_provider, change_provider, remove_provider
from shirube_site.console.access import Right
from shirube_site.console.routing import ConsoleRequest, action, done


def _find_name(provider_id: int) -> str:
    return found(Provider.objects.filter(id=provider_id).first(), "provider").name


@action("instance/providers/add/", "add_provider", Right.INSTANCE)
def add(request: ConsoleRequest) -> HttpResponse:
    fields = {name: request.POST.get(name, "") for name in ("name", "base_url", "api_key", "chat_model")}
    add_provider(by=request.actor.label, is_default=request.POST.get("is_default") == "true", **fields)
    return done(request, "The provider is set up.")


@action("instance/providers/<int:provider_id>/change/", "change_provider", Right.INSTANCE)
def change(request: ConsoleRequest, provider_id: int) -> HttpResponse:
    form = request.POST
    change_provider(
        by=request.actor.label,
        name=_find_name(provider_id),
        base_url=form.get("base_url"),
        api_key=form.get("api_key", "").strip() or ("" if form.get("remove_key") == "true" else None),
        chat_model=form.get("chat_model"),
        is_default=form["is_default"] == "true" if "is_default" in form else None,
    )
    return done(request, "The provider is saved.")


@action("instance/providers/<int:provider_id>/remove/", "remove_provider", Right.INSTANCE)
def remove(request: ConsoleRequest, provider_id: int) -> HttpResponse:
    remove_provider(by=request.actor.label, name=_find_name(provider_id))
    return done(request, "The provider is removed.")
