from django.db import OperationalError, connection, transaction
from django.db.models import Q
from django.utils import timezone
from psycopg.errors import DeadlockDetected

from memory.ledger.lines import Entry, Kind, LedgerError, append_entries
from memory.lib.errors import Conflict, Invalid, found
from memory.lib.text import loosen
from memory.models import Subject, Tenant
from memory.privacy.audit import Action, record
from memory.privacy.registry import STORES
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import new_audit_secret

DEFAULT_EMBEDDING_MODEL = {"en": "english", "pt": "multilingual"}
# Stored names may already be alike, so a unique index cannot keep new ones apart.
NAMING_LOCK = int.from_bytes(b"tenants")


def create_tenant(*, name: str, language: str = "en") -> Tenant:
    name = name.strip()
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise Invalid.field("name", "A tenant's name has 1 to 100 printable characters.")
    if language not in DEFAULT_EMBEDDING_MODEL:
        raise Invalid.field("language", "Choose en or pt.")
    tenant = Tenant(name=name, language=language, embedding_model=DEFAULT_EMBEDDING_MODEL[language])
    with tenant_scope(tenant.id), connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [NAMING_LOCK])
        if taken := find_alike_tenant(name):
            raise Conflict(
                f"There is already a tenant called “{taken.name}”. "
                "Choose a name that differs by more than capitals and spaces."
            )
        tenant.save(force_insert=True)
        Subject.objects.create(id=tenant.id, sealed_audit_secret=new_audit_secret(tenant.id))
        record(system_actor(tenant), Action.TENANT_CREATED)
    return tenant


def find_alike_tenant(name: str) -> Tenant | None:
    """The one of this name, or else one whose name differs only by case, spaces or Unicode form."""
    names = [taken for taken in Tenant.objects.values_list("name", flat=True) if loosen(taken) == loosen(name)]
    return Tenant.objects.filter(name__in=[name] if name in names else names).order_by("created_at").first()


def has_data(tenant: Tenant) -> bool:
    """Whether it knows anyone, or anything was written to its shared scope."""
    with tenant_scope(tenant.id):
        return Subject.objects.filter(~Q(id=tenant.id) | Q(revision__gt=0)).exists()


def delete_tenant(*, tenant: Tenant, confirm: str) -> dict[str, int]:
    """Delete all of a tenant, its audit log too. Returns how many rows each store held."""
    if confirm != tenant.name:
        raise Invalid.field("confirm", "Give the tenant's name to confirm.")
    # Work under way locks its own rows and then, by inserting, the tenant's. A deletion can only take them in the
    # other order. Each deadlock lets such work finish, so trying again gets further.
    while True:
        try:
            return _delete_rows(tenant)
        except OperationalError as error:
            if not isinstance(error.__cause__, DeadlockDetected):
                raise


def _delete_rows(tenant: Tenant) -> dict[str, int]:
    with tenant_scope(tenant.id):
        # Every insert refers to this row, so none can slip in between the count and the delete.
        doomed = Tenant.objects.filter(id=tenant.id)
        found(doomed.select_for_update().first(), "tenant")
        counts = {store.name: store.model.objects.count() for store in STORES.values()}
        counts["user_id"] -= 1  # The shared scope is nobody's.
        doomed.delete()
        if left := [store.name for store in STORES.values() if store.model.objects.exists()]:
            raise Conflict(f"Nothing was deleted, because rows would remain in: {', '.join(left)}.")
        append_entries([Entry(Kind.TENANT_BEGUN, tenant.id, timezone.now())])
        transaction.on_commit(lambda: _record_deletion(tenant))
    return counts


def _record_deletion(tenant: Tenant) -> None:
    try:
        append_entries([Entry(Kind.TENANT, tenant.id, timezone.now())])
    except LedgerError as error:
        raise LedgerError(f"The tenant is deleted, but an older backup would bring it back. {error}") from error


def find_tenant(name: str) -> Tenant:
    return found(Tenant.objects.filter(name=name).first(), f"tenant: {name}")


def embedding_models_in_use() -> set[str]:
    chosen = Tenant.objects.values_list("embedding_model", "next_embedding_model").distinct()
    return {"english", *(model for pair in chosen for model in pair if model)}
