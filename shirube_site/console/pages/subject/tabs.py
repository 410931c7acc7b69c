"""What the tabs share."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.template.response import TemplateResponse

from memory.lib.errors import found
from memory.models import Subject
from memory.tenancy.scope import tenant_scope
from shirube_site.console.routing import ConsoleRequest, show, url_for
from shirube_site.console.viewing import Shown, record_views

BASE = "subjects/<uuid:subject_id>/"


def get_subject(request: ConsoleRequest, subject_id: UUID) -> Subject:
    with tenant_scope(request.actor.tenant.id):
        return found(Subject.objects.filter(id=subject_id).first(), "subject")


def show_tab(
    request: ConsoleRequest, subject: Subject, template: str, tab: str, shown: Iterable[Shown] = (), **context: Any
) -> TemplateResponse:
    record_views(request, tab, [subject, *shown])
    title = "Shared scope" if subject.is_shared else "Subject"
    if subject.is_shared:
        context["current_link"] = url_for(request, "shared")
    return show(request, f"subject/{template}", title, subject=subject, tab=tab, **context)
