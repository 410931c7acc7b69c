"""Where a write goes. A subject is made by the first write that names them."""

from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet

from memory.lib.disk import check_room
from memory.lib.errors import Invalid, found
from memory.models import Subject
from memory.privacy.identifiers import index_identifiers
from memory.tenancy.actors import Actor
from memory.tenancy.datakey import seal
from memory.tenancy.scope import current_tenant_id
from memory.tenancy.subjects import find_subject, hash_user_id, lock_shared_scope, lock_subject, new_audit_secret

R = TypeVar("R", bound=Model)


def lock_or_create_subject(user_id: str) -> Subject:
    tenant_id = current_tenant_id()
    while (subject := find_subject(user_id, lock=True)) is None:
        draft = Subject(
            id_hash=hash_user_id(tenant_id, user_id),
            sealed_id=seal(tenant_id, "user_id", user_id),
            sealed_audit_secret=new_audit_secret(tenant_id),
        )
        # Two first writes can race. The loser's insert does nothing, and it then locks the winner's row.
        Subject.objects.bulk_create([draft], ignore_conflicts=True)
        if created := lock_subject(draft.id):
            index_identifiers(created, [user_id], registered=True)
            return created
    if not subject.sealed_id:  # A restore made the row, for a legal hold.
        subject.sealed_id = seal(tenant_id, "user_id", user_id)
        subject.save(update_fields=["sealed_id"])
        index_identifiers(subject, [user_id], registered=True)
    return subject


@dataclass(frozen=True)
class Destination:
    """Where a write goes, and for the shared scope, who contributed it. Both are locked."""

    subject: Subject
    contributor: Subject | None = None

    @property
    def author(self) -> Subject:
        return self.contributor or self.subject


def lock_destination(actor: Actor, user_id: str | None, *, shared: bool) -> Destination:
    if shared:
        actor.require("share")
    elif user_id is None:
        raise Invalid.field("user_id", 'This field is required, unless scope is "shared".')
    check_room()
    person = None if user_id is None else lock_or_create_subject(user_id)
    destination = Destination(lock_shared_scope(), person) if shared or person is None else Destination(person)
    # Indexing reads the tenant's time zone, which would otherwise cost a query.
    destination.subject.tenant = actor.tenant
    return destination


def lock_editor(actor: Actor, rows: QuerySet[R], row_id: UUID, user_id: str | None) -> Subject | None:
    """Whose word a change to a row of the shared scope is. Call it before `lock_row`, which locks that scope."""
    owner = found(rows.filter(id=row_id).values_list("subject", flat=True).first(), rows.model.__name__.lower())
    return lock_or_create_subject(user_id) if owner == actor.tenant.id and user_id is not None else None


def lock_row(actor: Actor, rows: QuerySet[R], row_id: UUID) -> tuple[Subject, R]:
    """A subject's row that is to be changed, as it is once that subject is locked."""
    noun, rows = rows.model.__name__.lower(), rows.filter(id=row_id)
    subject = found(lock_subject(found(rows.values_list("subject", flat=True).first(), noun)), noun)
    if subject.is_shared:
        actor.require("share")
    return subject, found(rows.filter(subject=subject).first(), noun)
