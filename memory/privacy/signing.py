"""The instance's Ed25519 key, which signs receipts and the audit log's seals.

It derives from SHIRUBE_DATA_KEY, so the database never holds it, every machine has the same one, and it survives a
restore. Checking a signature needs only the public key, and no settings.
"""

import json
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from memory.tenancy.datakey import derive_key


def _private_key() -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(derive_key("sign"))


def public_key() -> Ed25519PublicKey:
    return _private_key().public_key()


def public_key_pem() -> str:
    return public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()


def encode(document: dict[str, Any]) -> bytes:
    """The one way to write it: sorted keys, no spaces, ASCII. This is what is signed."""
    return json.dumps(document, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def sign(document: dict[str, Any]) -> str:
    """The document names its own `format`, so that one kind cannot pass for another."""
    return _private_key().sign(encode(document)).hex()


def is_signed(document: dict[str, Any], signature: str, key: Ed25519PublicKey) -> bool:
    try:
        raw = bytes.fromhex(signature)
        key.verify(raw, encode(document))
    except (InvalidSignature, ValueError):
        return False
    # `fromhex` also reads capitals and spaces.
    return raw.hex() == signature
