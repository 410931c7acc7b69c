"""The door that every request with an API key comes through, whatever its protocol."""

from collections.abc import Collection

from memory.accounts.keys import authenticate_key
from memory.accounts.rates import count_request
from memory.lib.errors import Forbidden, Unauthorized
from memory.tenancy.actors import Actor


def admit(authorization: str, *, schemes: Collection[str] = ("bearer",), allow_bound: bool = False) -> Actor:
    """The actor that an Authorization header names, if their key is good and within its rate.

    Services do not look at `Actor.bound_to`, so a caller that passes `allow_bound` must itself keep to that subject.
    """
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() not in schemes:
        raise Unauthorized("Send an API key in the header 'Authorization: Bearer KEY'.")
    actor = authenticate_key(secret.strip())
    if actor is None:
        raise Unauthorized("This API key is unknown, expired or revoked.")
    count_request(actor)
    if actor.bound_to and not allow_bound:
        raise Forbidden("This key is bound to one subject, and works only at /mcp.", code="bound_key")
    return actor
