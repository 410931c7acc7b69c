"""Who is calling, and for which subject. Both come from the request's headers, which a model does not write."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from mcp.shared.inbound import decode_header_value
from starlette.datastructures import Headers

from memory.accounts.admission import admit
from memory.lib.errors import Forbidden, Invalid, Unauthorized
from memory.lib.limits import MAX_ID_CHARS
from memory.models import Subject
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

USER_HEADER = "Shirube-User"


@dataclass(frozen=True, repr=False)
class Caller:
    actor: Actor
    user_id: str | None


def _is_allowed(host: str) -> bool:
    domain, _ = split_domain_port(host)
    return bool(domain) and validate_host(domain, settings.ALLOWED_HOSTS)


def _host_of(origin: str) -> str:
    try:
        return urlsplit(origin).netloc
    except ValueError:
        return ""


def check_host_and_origin(headers: Headers) -> None:
    """In place of the SDK's own check, whose lists cannot say ".example.org" or "*" as Django's can."""
    if not _is_allowed(",".join(headers.getlist("host"))):
        raise Invalid("This Host is not allowed. Add it to SHIRUBE_ALLOWED_HOSTS.")
    if not all(_is_allowed(_host_of(origin)) for origin in headers.getlist("origin")):
        raise Forbidden("This Origin is not allowed. Add its host to SHIRUBE_ALLOWED_HOSTS.")


def read_user_header(headers: Headers, name: str = USER_HEADER) -> str | None:
    """UTF-8, or Latin-1 as JavaScript sends it, or MCP's own `=?base64?...?=` for clients that send only ASCII."""
    values = headers.getlist(name)
    if len(values) > 1:
        raise Invalid(f"Send the {name} header only once.")
    if not values or not values[0]:
        return None
    try:
        text = values[0].encode("latin-1").decode()
    except UnicodeDecodeError:
        text = values[0]
    user_id = decode_header_value(text)
    if not user_id or len(user_id) > MAX_ID_CHARS or "\0" in user_id:
        raise Invalid(f"{name} must be 1 to {MAX_ID_CHARS} characters, as they are or as =?base64?...?=.")
    return user_id


def identify_caller(headers: Headers) -> Caller:
    actor = admit(headers.get("authorization", ""), allow_bound=True)
    named = read_user_header(headers)
    if actor.bound_to is None:
        return Caller(actor, named)
    with tenant_scope(actor.tenant.id):
        subject = Subject.objects.filter(id=actor.bound_to).first()
    if subject is None:
        raise Unauthorized("The subject that this API key was bound to is gone.")
    if named not in (None, subject.user_id):
        raise Forbidden(f"This key is bound to another subject than {USER_HEADER} names.", code="bound_key")
    return Caller(actor, subject.user_id)
