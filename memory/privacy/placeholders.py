"""Which number a value has in a subject's placeholders, as in `<EMAIL_ADDRESS_2>`. The caller holds the subject's lock.

Invariants:
- Within a subject, one number never stands for two values.
- A row holds only a hash under a secret of the subject's own, so after erasure no guess can be tested against it.
- The shared scope has no numbers. Its text stands beside each subject's own in a context, where they would clash, and
  its hashes would outlive the person who gave the value.
"""

import hmac
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count

from django.db import models
from django.db.models import Max

from memory.privacy.scrubbing import (
    NUMBERED_TYPES,
    Finding,
    Scrubbed,
    list_known_keys,
    list_numbers,
    list_sought_keys,
    number_findings,
    renumber,
)
from memory.tenancy.datakey import seal, unseal
from memory.tenancy.models import Subject, Tenant
from memory.tenancy.subjects import read_audit_secret
from memory.tenancy.tables import Link, TenantModel

# A type and a number.
Slot = tuple[str, int]


class PlaceholderNumber(TenantModel):
    """A value has a row for each way in which it can be recognised."""

    subject = Link(Subject)
    type = models.TextField()
    number = models.IntegerField()
    # Empty if the number came in with a text, such as an export, and its value was never seen here.
    value_hash = models.TextField()
    # Set if the row came in a merge: the key of its hash, which is then not the subject's own.
    sealed_key = models.TextField(default="")

    class Meta:
        indexes = [models.Index(fields=["tenant", "subject", "value_hash"], name="placeholder_by_value")]
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "subject", "type", "number", "value_hash"], name="one_placeholder_number_each"
            )
        ]


def number_texts(
    tenant: Tenant, subject: Subject, texts: Sequence[Scrubbed], marks: Mapping[int, Finding] | None = None
) -> list[Scrubbed]:
    """`marks` are provisional numbers in the texts. No query is run unless a text holds a number, or is to get one."""
    marks = marks or {}
    if subject.is_shared:
        return [renumber(text, lambda *slot: None) if list_numbers(text) else text for text in texts]
    if brought := {slot for text in texts for slot in list_numbers(text) if slot[1] not in marks}:
        _reserve_numbers(subject, brought)
    findings = [*marks.values(), *(finding for text in texts for finding in text.findings)]
    numbers = _choose_numbers(tenant, subject, findings)
    if marks:
        final = {mark: numbers.get(finding) for mark, finding in marks.items()}
        texts = [renumber(text, lambda _, number: final.get(number, number)) for text in texts]
    return [number_findings(text, numbers.get) for text in texts]


def number_alone(text: Scrubbed) -> Scrubbed:
    """As it would be for a new subject. Nothing is read or stored."""
    numbers = _Numbers({}, {}, list_numbers(text))
    return number_findings(text, lambda finding: numbers.choose(finding, lambda key: [key]))


def _reserve_numbers(subject: Subject, slots: Collection[Slot]) -> None:
    rows = (PlaceholderNumber(subject=subject, type=name, number=number, value_hash="") for name, number in slots)
    PlaceholderNumber.objects.bulk_create(rows, ignore_conflicts=True)


def _choose_numbers(tenant: Tenant, subject: Subject, findings: Iterable[Finding]) -> dict[Finding, int]:
    wanted = [finding for finding in findings if finding.type in NUMBERED_TYPES]
    if not wanted or subject.is_shared or not tenant.numbered_placeholders:
        return {}
    rows = PlaceholderNumber.objects.filter(subject=subject, type__in={finding.type for finding in wanted})
    inherited = rows.exclude(sealed_key="").values_list("sealed_key", flat=True).distinct()
    secrets = [_derive_key(subject), *(bytes.fromhex(unseal(tenant.id, "placeholder_key", key)) for key in inherited)]

    def hash_key(key: str) -> list[str]:
        return [hmac.digest(secret, key.encode(), "sha256").hex() for secret in secrets]

    keys = {key for value in {finding.value for finding in wanted} for key in list_sought_keys(value)}
    known = rows.filter(value_hash__in=[digest for key in keys for digest in hash_key(key)]).order_by("-number")
    numbers = _Numbers(
        {(row.type, row.value_hash): row.number for row in known},
        dict(rows.exclude(value_hash="").values_list("type").annotate(Max("number"))),
        set(rows.filter(value_hash="").values_list("type", "number")),
    )
    chosen = {finding: numbers.choose(finding, hash_key) for finding in wanted}
    PlaceholderNumber.objects.bulk_create(
        PlaceholderNumber(subject=subject, type=name, number=number, value_hash=digest)
        for name, number, digest in numbers.added
    )
    return chosen


class _Numbers:
    def __init__(self, known: dict[tuple[str, str], int], highest: dict[str, int], reserved: Collection[Slot]) -> None:
        self.known, self.highest, self.reserved = known, highest, reserved
        self.added: set[tuple[str, int, str]] = set()

    def choose(self, finding: Finding, hash_key: Callable[[str], list[str]]) -> int:
        """`hash_key` gives each hash that a key may be known by, and first the one to keep."""
        name = finding.type
        sought = ((name, digest) for key in list_sought_keys(finding.value) for digest in hash_key(key))
        if numbers := [self.known[entry] for entry in sought if entry in self.known]:
            return min(numbers)
        number = self.highest[name] = next(_count_free(name, self.highest.get(name, 0), self.reserved))
        for key in list_known_keys(finding.value):
            self.known.setdefault((name, digest := hash_key(key)[0]), number)
            self.added.add((name, number, digest))
        return number


def _count_free(name: str, highest: int, taken: Collection[Slot]) -> Iterator[int]:
    return (number for number in count(highest + 1) if (name, number) not in taken)


def _derive_key(subject: Subject) -> bytes:
    secret = read_audit_secret(subject)
    # Another algorithm than that of the audit log's hashes, so that no text's hash there can be this key.
    return hmac.digest(bytes.fromhex(secret), b"placeholders", "sha512")


def list_given_numbers(subject: Subject) -> set[Slot]:
    """Those that were given to a value here."""
    return set(PlaceholderNumber.objects.filter(subject=subject).exclude(value_hash="").values_list("type", "number"))


def make_room(subject: Subject, into: Subject) -> dict[Slot, int]:
    """For a merge: move those of `subject`'s numbers that `into` has too. The caller rewrites the texts to match.

    Hashes under two secrets cannot be compared, so a value that both have keeps two numbers.
    """
    theirs = PlaceholderNumber.objects.filter(subject=subject)
    key = seal(subject.tenant_id, "placeholder_key", _derive_key(subject).hex())
    theirs.filter(sealed_key="").exclude(value_hash="").update(sealed_key=key)
    rows = list(theirs)
    moving = {(row.type, row.number) for row in rows}
    staying = set(PlaceholderNumber.objects.filter(subject=into).values_list("type", "number"))
    taken = moving | staying
    free = {name: _count_free(name, 0, taken) for name, _ in moving}
    moved = {(name, number): next(free[name]) for name, number in sorted(moving & staying)}
    for row in rows:
        row.number = moved.get((row.type, row.number), row.number)
    PlaceholderNumber.objects.bulk_update(rows, ["number"], batch_size=1000)
    return moved
