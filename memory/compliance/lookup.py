"""Finding a person from an e-mail address, phone number or CPF, and telling Shirube which are whose."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.content.destinations import lock_or_create_subject
from memory.lib.errors import Invalid
from memory.models import Identifier, Subject
from memory.privacy.audit import Action, record
from memory.privacy.identifiers import hash_for_lookup, index_identifiers
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

NO_IDENTIFIER = "This is not an e-mail address, a phone number or a CPF."


@dataclass(frozen=True)
class Match:
    subject: Subject
    # False if they only mentioned it: it may well be someone else's.
    registered: bool


def hash_or_refuse(actor: Actor, identifier: str, field: str = "identifier") -> list[str]:
    hashes = hash_for_lookup(actor.tenant.id, identifier)
    if not hashes:
        raise Invalid.field(field, NO_IDENTIFIER)
    return hashes


def find_matches(hashes: Sequence[str]) -> list[Match]:
    """Those for whom it is registered come first."""
    matches: dict[Subject, Match] = {}
    for row in Identifier.objects.filter(value_hash__in=hashes).select_related("subject").order_by("-registered"):
        matches.setdefault(row.subject, Match(row.subject, row.registered))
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
