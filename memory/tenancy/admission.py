"""The door that every request with an API key comes through, whatever its protocol."""

from collections.abc import Collection

from memory.errors import Unauthorized
from memory.tenancy.actors import Actor
from memory.tenancy.keys import authenticate_key
from memory.tenancy.rates import count_request


def admit(authorization: str, *, schemes: Collection[str] = ("bearer",)) -> Actor:
    """The actor that an Authorization header names, if their key is good and within its rate."""
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() not in schemes:
        raise Unauthorized("Send an API key in the header 'Authorization: Bearer KEY'.")
    actor = authenticate_key(secret.strip())
    if actor is None:
        raise Unauthorized("This API key is unknown, expired or revoked.")
    count_request(actor)
    return actor
