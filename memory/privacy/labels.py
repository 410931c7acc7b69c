"""The labels that staff give to keys and invitations.

A label has to say whom or what it stands for, so it keeps an address. That is stored only encrypted, and whatever else
the scrubber finds, such as a pasted secret, is not stored at all.
"""

from uuid import UUID

from memory.privacy.scrubbing import scrub_text
from memory.privacy.scrubbing.policy import EMAIL_ADDRESS, IP_ADDRESS, PHONE_NUMBER
from memory.tenancy.datakey import seal, unseal

KEPT_TYPES = frozenset({EMAIL_ADDRESS, PHONE_NUMBER, IP_ADDRESS})
MAX_LABEL_CHARS = 100


def seal_label(tenant_id: UUID, text: str) -> str:
    scrubbed = scrub_text(text)
    label = str(scrubbed)
    for finding, place in reversed(list(zip(scrubbed.findings, scrubbed.places, strict=True))):
        if finding.type in KEPT_TYPES:
            label = label[:place].removesuffix(f"<{finding.type}") + finding.value + label[place + 1 :]
    return seal(tenant_id, "label", label[:MAX_LABEL_CHARS])


def read_label(tenant_id: UUID, sealed: str, scrubbed: str) -> str:
    """A row that an earlier release made has only the scrubbed name."""
    return unseal(tenant_id, "label", sealed) if sealed else scrubbed
