"""The settings of single sign-on, from the environment."""

from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from shirube_site.runtime.environment import load_env

REQUIRED = ("SHIRUBE_OIDC_ISSUER", "SHIRUBE_OIDC_CLIENT_ID", "SHIRUBE_OIDC_CLIENT_SECRET")
LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class SignOn:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    # What the pages call it, as in "Log in with …".
    label: str


def read_sign_on() -> SignOn | None:
    values = {name: load_env().str(name, "").strip() for name in REQUIRED}
    if not any(values.values()):
        return None
    if missing := [name for name, value in values.items() if not value]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer, client_id, client_secret = values.values()
    if not _is_issuer(issuer):
        raise ImproperlyConfigured(
            "SHIRUBE_OIDC_ISSUER must look like https://login.example.com/realms/staff, "
            "without /.well-known/openid-configuration."
        )
    label = load_env().str("SHIRUBE_OIDC_LABEL", "").strip()
    return SignOn(issuer, client_id, client_secret, label or "single sign-on")


def _is_issuer(text: str) -> bool:
    with suppress(ValueError):
        url = urlsplit(text)
        is_private = url.scheme == "https" or (url.scheme == "http" and url.hostname in LOOPBACK)
        return is_private and bool(url.hostname) and not url.query and "/.well-known/" not in url.path
    return False
