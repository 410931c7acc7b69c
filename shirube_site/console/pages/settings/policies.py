"""A tenant's policies, in six tabs."""

import re
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from django.conf import settings
from django.http import HttpResponse

from graphapp.api.graph_settings import GraphSettingsIn, describe_graph_settings
from graphapp.edit.graph_settings import change_graph_settings
from graphapp.extraction.vocabulary import EDGE_TYPES, NODE_TYPES
from graphapp.models import GraphSettings
from memory.accounts.tenant_settings import change_settings, describe_settings
from memory.api.fields import list_time_zones
from memory.api.tenant_settings import PrivacyNoticeIn, SettingsIn
from memory.compliance.notice import TOPICS, describe_notice
from memory.lib.categories import CATEGORIES
from memory.lib.errors import Invalid
from memory.models import Tenant
from memory.privacy.policies import read_policy
from memory.privacy.scrubbing import ENTITY_TYPES, OPTIONAL_TYPES, REQUIRED_TYPES, missing_name_model
from memory.providers.chat import has_provider
from memory.providers.usage import DEFAULT_DAYS, read_usage
from memory.recall.embedders import display_name
from memory.recall.model_folders import LOCAL
from memory.recall.reembedding import describe_change
from memory.tenancy.models import MIN_AUDIT_DAYS
from shirube_site.console.access import Right
from shirube_site.console.conflicts import unchanged
from shirube_site.console.forms import read_form
from shirube_site.console.routing import ConsoleRequest, action, done, page, show

TYPE_TITLES = {
    "EMAIL_ADDRESS": "E-mail addresses",
    "PHONE_NUMBER": "Phone numbers",
    "CREDIT_CARD": "Card numbers",
    "IBAN_CODE": "IBANs",
    "US_SSN": "US Social Security numbers",
    "PASSPORT": "Passport numbers",
    "DRIVER_LICENSE": "Driving licences",
    "IP_ADDRESS": "Public IP addresses",
    "BR_CPF": "CPF (Brazil)",
    "BR_CNPJ": "CNPJ (Brazil)",
    "BR_RG": "RG (Brazil)",
    "BR_CNH": "CNH (Brazil)",
    "BR_CEP": "CEP (Brazil)",
    "BR_PIX_KEY": "Pix keys (Brazil)",
    "TAX_ID": "Other tax numbers",
    "ID_NUMBER": "Other identity numbers",
    "HEALTH_ID": "Health service numbers",
    "BANK_ACCOUNT": "Bank accounts",
    "LICENSE_PLATE": "Licence plates",
    "STREET_ADDRESS": "Street addresses",
    "DATE_OF_BIRTH": "Dates of birth",
    "PASSWORD": "Passwords",
    "PIN": "PINs and one-time codes",
    "SECRET": "Keys and tokens",
    "PERSON": "People's names",
    "LOCATION": "Places",
}
USUAL_TYPES = [name for name in ENTITY_TYPES if name not in REQUIRED_TYPES | OPTIONAL_TYPES]
EDGE_COLUMNS = ("name", "description", "contradicts", "one_at_a_time", "stable")
SAVED = "Saved. It applies to what is stored from now on."


def _describe(tenant: Tenant) -> dict[str, Any]:
    return describe_settings(tenant) | describe_graph_settings(GraphSettings.load())


def _show_tab(request: ConsoleRequest, template: str, **context: Any) -> HttpResponse:
    return show(request, f"settings/{template}", "Policies", saved=_describe(request.actor.tenant), **context)


def _save(request: ConsoleRequest, change: Callable[..., object], changes: dict[str, Any]) -> None:
    with unchanged(request, lambda: _describe(Tenant.objects.get(id=request.actor.tenant.id))):
        change(actor=request.actor, changes=changes)


@page("settings/policies/", "policies", Right.SETTINGS)
def show_retention(request: ConsoleRequest) -> HttpResponse:
    return _show_tab(request, "retention", least_audit_days=MIN_AUDIT_DAYS)


@action("settings/policies/save/", "save_retention", Right.SETTINGS)
def save_retention(request: ConsoleRequest) -> HttpResponse:
    _save(request, change_settings, read_form(request.POST, SettingsIn, partial=True))
    return done(request, "Saved.")


@page("settings/policies/remembering/", "remembering", Right.SETTINGS)
def show_remembering(request: ConsoleRequest) -> HttpResponse:
    return _show_tab(request, "remembering", categories=CATEGORIES, zones=list_time_zones().values())


@action("settings/policies/remembering/save/", "save_remembering", Right.SETTINGS)
def save_remembering(request: ConsoleRequest) -> HttpResponse:
    _save(request, change_settings, read_form(request.POST, SettingsIn, partial=True))
    return done(request, SAVED)


@page("settings/policies/scrubbing/", "scrubbing_policy", Right.SETTINGS)
def show_scrubbing(request: ConsoleRequest) -> HttpResponse:
    kinds = {"required": REQUIRED_TYPES, "usual": USUAL_TYPES, "optional": OPTIONAL_TYPES}
    return _show_tab(
        request,
        "scrubbing",
        types={
            kind: {name: TYPE_TITLES.get(name, name) for name in ENTITY_TYPES if name in names}
            for kind, names in kinds.items()
        },
        active=read_policy(request.actor.tenant).active_types,
        missing_name_model=missing_name_model(),
    )


@action("settings/policies/scrubbing/save/", "save_scrubbing", Right.SETTINGS)
def save_scrubbing(request: ConsoleRequest) -> HttpResponse:
    changes = read_form(request.POST, SettingsIn, partial=True)
    # The form ticks what is removed, and the policy lists what is not.
    if removed := request.POST.getlist("removed_types"):
        changes["disabled_types"] = [name for name in USUAL_TYPES if name not in removed]
    _save(request, change_settings, changes)
    return done(request, SAVED)


@page("settings/policies/types/", "graph_types", Right.SETTINGS)
def show_types(request: ConsoleRequest) -> HttpResponse:
    built_in = {"node_types": NODE_TYPES, "edge_types": EDGE_TYPES.values()}
    return _show_tab(request, "types", graph=GraphSettings.load(), built_in=built_in)


@action("settings/policies/types/save/", "save_types", Right.SETTINGS)
def save_types(request: ConsoleRequest) -> HttpResponse:
    """The form holds all of the tenant's own types. Each edge type is a row with one input for every column."""
    if "node_types" not in request.POST:
        raise Invalid.field("node_types", "This field is required.")
    rows = zip_longest(*map(request.POST.getlist, EDGE_COLUMNS))
    edge_types = [{column: value for column, value in zip(EDGE_COLUMNS, row, strict=True) if value} for row in rows]
    node_types = [name.strip() for name in re.split("[,;\n]", request.POST["node_types"]) if name.strip()]
    changes = GraphSettingsIn().run_validation({"node_types": node_types, "edge_types": edge_types})
    _save(request, change_graph_settings, changes)
    return done(request, "The types are saved.")


@page("settings/policies/models/", "models", Right.SETTINGS)
def show_models(request: ConsoleRequest) -> HttpResponse:
    chosen = display_name(request.actor.tenant.wanted_embedding_model)
    return _show_tab(
        request,
        "models",
        chosen=chosen,
        folder=chosen.removeprefix(LOCAL) if chosen.startswith(LOCAL) else "",
        has_folders=bool(settings.SHIRUBE_MODELS_DIR),
        change=describe_change(request.actor.tenant),
        graph=GraphSettings.load(),
        has_provider=has_provider(),
        default_model=settings.SHIRUBE_CHAT_MODEL,
        usage=read_usage(actor=request.actor),
        usage_days=DEFAULT_DAYS,
    )


@action("settings/policies/models/embedding/", "save_embedding", Right.SETTINGS)
def save_embedding(request: ConsoleRequest) -> HttpResponse:
    changes = read_form(request.POST, SettingsIn, partial=True)
    if changes.get("embedding_model") == LOCAL:
        changes["embedding_model"] += request.POST.get("folder", "").strip()
    _save(request, change_settings, changes)
    return done(request, "The embedding model is saved.")


@action("settings/policies/models/extraction/", "save_extraction", Right.SETTINGS)
def save_extraction(request: ConsoleRequest) -> HttpResponse:
    _save(request, change_graph_settings, read_form(request.POST, GraphSettingsIn))
    return done(request, SAVED)


@page("settings/policies/notice/", "privacy_notice", Right.SETTINGS)
def show_notice(request: ConsoleRequest) -> HttpResponse:
    topics = [(name, TOPICS[name], text) for name, text in describe_notice(request.actor.tenant).items()]
    return _show_tab(request, "notice", topics=topics)


@action("settings/policies/notice/save/", "save_notice", Right.SETTINGS)
def save_notice(request: ConsoleRequest) -> HttpResponse:
    _save(request, change_settings, {"privacy_notice": read_form(request.POST, PrivacyNoticeIn)})
    return done(request, "The privacy notice is saved.")
