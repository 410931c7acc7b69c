"""Reading many sealed values at once, to search them. It takes half as long as opening each with one cipher.

AES-GCM encrypts by XOR with the encrypted blocks "nonce, 2", "nonce, 3" and so on, which one call can make for every
value. The tags are not checked, so what comes out is only a lead: look its row up, and `unseal` that.
"""

from binascii import a2b_base64
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from memory.tenancy.datakey import NONCE_BYTES, VERSION, derive_key

BLOCK_BYTES = TAG_BYTES = 16
FIRST_COUNTER = 2


def skim(purpose: str, stored: Iterable[str]) -> list[str]:
    """In no particular order. None of the values may be empty."""
    by_size, start = defaultdict(list), len(f"{VERSION}:")
    for value in stored:
        raw = a2b_base64(value[start:])
        by_size[len(raw)].append(raw)
    key = derive_key(f"seal/{purpose}")
    return [value.decode(errors="replace") for alike in by_size.values() for value in _decrypt(key, alike)]


def _decrypt(key: bytes, sealed: list[bytes]) -> list[bytes]:
    """They are all of one size."""
    rows = np.frombuffer(b"".join(sealed), np.uint8).reshape(len(sealed), -1)
    nonces, texts = rows[:, :NONCE_BYTES], rows[:, NONCE_BYTES:-TAG_BYTES]
    size = texts.shape[1]
    counters = np.arange(FIRST_COUNTER, FIRST_COUNTER + size // BLOCK_BYTES + 1, dtype=">u4")
    blocks = np.empty((len(sealed), len(counters), BLOCK_BYTES), np.uint8)
    blocks[..., :NONCE_BYTES], blocks[..., NONCE_BYTES:] = nonces[:, None], counters[:, None].view(np.uint8)
    stream = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(blocks.tobytes())
    plain = texts ^ np.frombuffer(stream, np.uint8).reshape(len(sealed), -1)[:, :size]
    return plain.view(f"S{size}").ravel().tolist()
