"""Finding a person from a user_id, e-mail address, phone number or CPF, and telling Shirube which are whose."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from uuid import UUID

from memory.compliance.streaming import stream
from memory.content.destinations import lock_or_create_subject
from memory.lib.errors import Conflict, Invalid
from memory.lib.text import loosen
from memory.models import Identifier, PrivacyRequest, Subject
from memory.privacy.audit import Action, record
from memory.privacy.identifiers import hash_for_lookup, index_identifiers
from memory.tenancy.actors import Actor
from memory.tenancy.datakey import unseal
from memory.tenancy.scope import current_tenant_id, tenant_scope
from memory.tenancy.subjects import find_subject, find_subject_by_hash, hash_user_id, list_people

NO_IDENTIFIER = "This is not an e-mail address, a phone number or a CPF."
MAX_SIMILAR = 20


class Ground(StrEnum):
    """Why a subject may be the requester. A subject with several grounds is shown with the first."""

    # The user_id was merged into this subject.
    MERGED = "merged"
    REGISTERED = "registered"
    USER_ID = "user_id"
    # Their user_id differs only by case or spaces.
    SIMILAR = "similar"
    # It may well be someone else's.
    MENTIONED = "mentioned"


@dataclass(frozen=True)
class Match:
    subject: Subject
    ground: Ground

    @property
    def registered(self) -> bool:
        return self.ground == Ground.REGISTERED

    @property
    def is_likely(self) -> bool:
        """Whether a receipt must say that it was left out."""
        return self.ground != Ground.MENTIONED

    @property
    def is_evident(self) -> bool:
        """Whether staff can confirm it without saying how they know."""
        return self.ground not in (Ground.SIMILAR, Ground.MENTIONED)


def hash_or_refuse(actor: Actor, identifier: str, field: str = "identifier") -> list[str]:
    hashes = hash_for_lookup(actor.tenant.id, identifier)
    if not hashes:
        raise Invalid.field(field, NO_IDENTIFIER)
    return hashes


def find_matches(hashes: Sequence[str]) -> list[Match]:
    """Those for whom it is registered come first."""
    matches: dict[Subject, Match] = {}
    for row in Identifier.objects.filter(value_hash__in=hashes).select_related("subject").order_by("-registered"):
        matches.setdefault(row.subject, Match(row.subject, Ground.REGISTERED if row.registered else Ground.MENTIONED))
    return list(matches.values())


def find_merged(id_hash: str) -> list[Subject]:
    """Other subjects that hold what was written under a user_id, after one merge or a chain of them."""
    holders = Subject.objects.filter(former_id_hashes__contains=[id_hash]).exclude(id_hash=id_hash)
    return list(holders.order_by("created_at")) if id_hash else []


def find_unmerged(user_id: str, *, lock: bool = False) -> list[Subject]:
    """The subject, or nobody. A user_id that was merged away is refused, since its data is still held."""
    if subject := find_subject(user_id, lock=lock):
        return [subject]
    if find_merged(hash_user_id(current_tenant_id(), user_id)):
        raise Conflict(
            "This user id was merged into another subject, which now holds its data. Ask for that subject instead. "
            "A privacy request for this user id shows which it is.",
            code="subject_merged",
        )
    return []


def find_similar(user_id: str) -> list[UUID]:
    """Subjects whose user_id differs only by case or spaces. Ids are stored encrypted, so it opens each."""
    tenant_id, wanted = current_tenant_id(), loosen(user_id)
    others = list_people().exclude(id_hash=hash_user_id(tenant_id, user_id))
    rows = stream(others, "sealed_id")
    alike = (subject_id for subject_id, sealed in rows if loosen(unseal(tenant_id, "user_id", sealed)) == wanted)
    return list(islice(alike, MAX_SIMILAR))


def find_candidates(request: PrivacyRequest) -> list[Match]:
    """Everyone who may be the requester, as things stand now."""
    named = find_subject_by_hash(request.id_hash)
    every = [
        *find_matches(request.identifier_hashes),
        *([Match(named, Ground.USER_ID)] if named else []),
        *(Match(subject, Ground.MERGED) for subject in find_merged(request.id_hash)),
        *(Match(subject, Ground.SIMILAR) for subject in Subject.objects.filter(id__in=request.similar)),
    ]
    matches: dict[Subject, Match] = {}
    for match in sorted(every, key=lambda match: list(Ground).index(match.ground)):
        matches.setdefault(match.subject, match)
    return list(matches.values())


def look_up(*, actor: Actor, identifier: str) -> list[Match]:
    hashes = hash_or_refuse(actor, identifier)
    with tenant_scope(actor.tenant.id):
        matches = find_matches(hashes)
        record(actor, Action.IDENTIFIER_LOOKUP, matches=len(matches))
    return matches


def register_identifiers(*, actor: Actor, user_id: str, identifiers: Sequence[str]) -> Subject:
    for index, identifier in enumerate(identifiers):
        hash_or_refuse(actor, identifier, f"identifiers.{index}")
    with tenant_scope(actor.tenant.id):
        subject = lock_or_create_subject(user_id)
        index_identifiers(subject, identifiers, registered=True)
        record(actor, Action.IDENTIFIERS_REGISTERED, subject, count=len(identifiers))
    return subject
