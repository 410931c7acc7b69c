"""A user id as staff type it."""

from django.http import JsonResponse

from memory.content.guards import find_erasure_time
from memory.models import Subject, Tenant
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject
from shirube_site.console.routing import ConsoleRequest, ask


def find_typed(typed: str) -> Subject | None:
    """Call it in the tenant's scope."""
    return find_subject(typed) or find_subject(typed.strip())


def trim_user_id(tenant: Tenant, typed: str) -> str:
    """Spaces around it are a slip, unless a subject has exactly that id: the API keeps them. It can come out empty."""
    if typed == typed.strip():
        return typed
    with tenant_scope(tenant.id):
        return typed if find_subject(typed) else typed.strip()


def ask_about_stranger(request: ConsoleRequest, user_id: str) -> JsonResponse | None:
    """The question to answer with, if the form would make a new subject and nobody has agreed to that."""
    with tenant_scope(request.actor.tenant.id):
        if request.POST.get("create") or find_subject(user_id):
            return None
        erased_at = find_erasure_time(user_id)
    question = f"Nobody has the user id “{user_id}”. Create a new subject with it? If it is mistyped, choose Cancel."
    if erased_at:
        question = f"“{user_id}” was erased on {erased_at.day} {erased_at:%b %Y}. Store data about them again?"
    return ask(question, create="true")
