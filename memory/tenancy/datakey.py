"""Keyed hashes and encryption, all derived from SHIRUBE_DATA_KEY.

Every stored value starts with the key's version and is bound to its tenant and purpose, so that it can be neither
compared across tenants nor moved to another column.
"""

import base64
import hmac
import os
from binascii import a2b_base64
from collections.abc import Iterable
from functools import lru_cache
from uuid import UUID

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings

VERSION = "v1"
NONCE_BYTES = 12


@lru_cache(maxsize=32)
def _derive(data_key: str, use: str) -> bytes:
    return HKDF(SHA256(), length=32, salt=None, info=f"shirube/{VERSION}/{use}".encode()).derive(data_key.encode())


def derive_key(use: str) -> bytes:
    return _derive(settings.SHIRUBE_DATA_KEY, use)


def keyed_hash(tenant_id: UUID, purpose: str, value: str) -> str:
    message = tenant_id.bytes + value.encode(errors="surrogatepass")
    return f"{VERSION}:{hmac.digest(derive_key(f'hash/{purpose}'), message, 'sha256').hex()}"


def seal(tenant_id: UUID, purpose: str, value: str) -> str:
    nonce = os.urandom(NONCE_BYTES)
    sealed = AESGCM(derive_key(f"seal/{purpose}")).encrypt(nonce, value.encode(), tenant_id.bytes)
    return f"{VERSION}:{base64.b64encode(nonce + sealed).decode()}"


def unseal(tenant_id: UUID, purpose: str, stored: str) -> str:
    return unseal_all(tenant_id, purpose, [stored])[0]


def unseal_all(tenant_id: UUID, purpose: str, stored: Iterable[str]) -> list[str]:
    decrypt, tenant, prefix = AESGCM(derive_key(f"seal/{purpose}")).decrypt, tenant_id.bytes, f"{VERSION}:"
    decoded = (a2b_base64(value.removeprefix(prefix)) for value in stored)
    return [decrypt(raw[:NONCE_BYTES], raw[NONCE_BYTES:], tenant).decode() for raw in decoded]
