"""The exchange with the OpenID Connect provider: an authorization code, with PKCE, a state and a nonce.

Authlib keeps those three in the session, and checks the ID token. Nothing of the provider's is cached, so a change of
its keys acts at once, and a provider that is down is noticed before the browser is sent there.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from memory.lib.errors import Forbidden, Invalid, ProviderFailed, found

logger = logging.getLogger("shirube.sign_on")

TIMEOUT_SECONDS = 5
# Anyone can put an error into the callback's address, so only what looks like a code is logged.
ERROR_CODE = re.compile(r"[a-z_]{1,40}")


@dataclass(frozen=True)
class Account:
    """Someone whom the provider vouches for. The name is only a suggestion for a new login's username."""

    issuer: str
    sub: str
    name: str


def describe_sign_on(request: HttpRequest) -> dict[str, Any]:
    """A context processor. It leaves out the client's secret."""
    sign_on = settings.SHIRUBE_SIGN_ON
    return {"sign_on": sign_on and {"label": sign_on.label, "issuer": sign_on.issuer}}


def _open_client() -> Any:
    sign_on = found(settings.SHIRUBE_SIGN_ON, "provider of single sign-on")
    from authlib.integrations.django_client import OAuth  # Slow to import, and most processes never need it.

    return OAuth().register(
        "oidc",
        client_id=sign_on.client_id,
        client_secret=sign_on.client_secret,
        issuer=sign_on.issuer,
        server_metadata_url=f"{sign_on.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )


@contextmanager
def _asking_provider() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A malformed answer can make Authlib raise anything.
        code = str(getattr(error, "error", ""))
        if code == "access_denied":
            raise Forbidden("It was cancelled or refused there. Try again, or ask whoever manages it.") from None
        logger.exception("Single sign-on failed: %s", code if ERROR_CODE.fullmatch(code) else type(error).__name__)
        cause = "could not be reached" if isinstance(error, OSError) else "gave an answer that could not be accepted"
        raise ProviderFailed(
            f"The provider {cause}. Try again. If it keeps failing, the administrator finds why in the server's log."
        ) from None


def begin(request: HttpRequest, *, callback: str, purpose: dict[str, Any]) -> str:
    """The provider's address, for the browser to go to. `finish` gives the purpose back."""
    client = _open_client()
    with _asking_provider():
        attempt = client.create_authorization_url(callback)
    client.save_authorize_data(request, redirect_uri=callback, purpose=purpose, **attempt)
    return str(attempt["url"])


def finish(request: HttpRequest) -> tuple[Account, dict[str, Any]]:
    client = _open_client()
    attempt = client.framework.get_state_data(request.session, request.GET.get("state"))
    if attempt is None:
        raise Invalid("This attempt is over, or was begun in another browser. Start again.")
    with _asking_provider():
        token = client.authorize_access_token(request, claims_options={"sub": {"essential": True}})
        # Not token["userinfo"] alone: without an ID token, that would be whatever the answer held, unchecked.
        claims = token["id_token"] and token["userinfo"]
        name = claims.get("preferred_username") or claims.get("email") or claims.get("name") or ""
    return Account(claims["iss"], claims["sub"], str(name)), attempt["purpose"]
