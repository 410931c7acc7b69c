"""Checking a saved receipt, and saying what it states. Nothing here needs settings or a database."""

import json
from pathlib import Path
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from memory.compliance.groups import title_groups, title_touched
from memory.lib.errors import Invalid
from memory.privacy.signing import is_signed

RECEIPT_FORMAT = "shirube-receipt"
# A completed request as the API shows it: the receipt's fields, and its steps and notes as they are now.
REQUEST_FORMAT = "shirube-privacy-request"
MAX_FILE_BYTES = 5_000_000


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise Invalid(f"{path} is too large to be a receipt or a key.")
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not a text file.") from None


def read_public_key(path: Path) -> Ed25519PublicKey:
    try:
        key = load_pem_public_key(_read_text(path).encode())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise Invalid(f"{path} is not an Ed25519 public key in PEM form, as `shirube receipt public-key` prints it.")
    return key


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader might see the first of two values, where the second was signed."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a field appears twice")
    return fields


def verify_receipt(path: Path, key: Ed25519PublicKey) -> dict[str, Any]:
    """Its fields, if the key signed exactly those. Spacing and the order of fields do not matter."""
    try:
        document = json.loads(_read_text(path), object_pairs_hook=_refuse_repeats)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"{path} is not a receipt: its JSON cannot be read ({error}).") from None
    if not isinstance(document, dict) or not isinstance(signature := document.pop("signature", None), str):
        raise Invalid(
            f"{path} has no signature. A completed request's receipt is at GET /privacy-requests/ID/receipt, and on "
            "its page in the console."
        )
    if not is_signed(document, signature, key):
        raise Invalid(f"The signature of {path} is not valid: the file was changed, or another key signed it.")
    if document.get("format") not in (RECEIPT_FORMAT, REQUEST_FORMAT):
        raise Invalid(f"{path} is signed, but it is not a receipt.")
    return document


def list_caveats(receipt: dict[str, Any]) -> list[tuple[str, int]]:
    """What was left out or left behind, in words."""
    erasure = receipt["kind"] == "erasure"
    titles = {
        "matches_left_out": "Other subjects that matched, and were left out",
        "merges_left": "Of those, subjects that still hold data merged from this user id",
        "unreviewed": f"Records that arrived after the {'last review, and were erased too' if erasure else 'export'}",
        "mentions_remaining": "Other people's records that still name the person",
        "quotes_remaining": "Other people's records that still quote what the person shared",
    }
    return [(title, receipt[name]) for name, title in titles.items() if receipt[name]]


def explain_receipt(receipt: dict[str, Any]) -> list[str]:
    erasure = receipt["kind"] == "erasure"
    lines = [
        f"{receipt['kind'].capitalize()} request {receipt['reference']} of tenant {receipt['tenant']}",
        f"Received {receipt['received_on']}, completed {receipt['completed_at'][:10]}, "
        f"{'late' if receipt['late'] else 'on time'} under {receipt['law'].upper()}",
        f"Subjects covered: {receipt['subjects']}",
        f"Records {'erased' if erasure else 'held'}: {sum(receipt['groups'].values())}",
        *(f"  {title}: {count}" for title, count in title_groups(receipt["groups"]) if count),
    ]
    if erasure:
        lines.append(f"Records of theirs that a second scan found: {receipt['remaining']}")
    lines += [f"{title}: {count}" for title, count in (*title_touched(receipt["touched"]), *list_caveats(receipt))]
    if erasure and receipt["quotes_remaining"] is None:
        lines.append("What remains in other people's records was not counted.")
    return lines
