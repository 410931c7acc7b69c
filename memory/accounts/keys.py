import hashlib
import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.utils import timezone

from memory.accounts.key_makers import KeyMakers
from memory.content.destinations import lock_or_create_subject
from memory.ledger.entries import note_change
from memory.ledger.lines import Entry, Kind
from memory.lib.disk import skipped_if_full
from memory.lib.errors import Forbidden, Invalid, Unauthorized, found
from memory.lib.prepared_sql import Columns, fetch
from memory.models import ApiKey, Subject, Tenant
from memory.privacy.audit import Action, record
from memory.privacy.labels import MAX_LABEL_CHARS, seal_label
from memory.privacy.registry import Store
from memory.privacy.scrubbing import scrub_text
from memory.tenancy.actors import ALL_SCOPES, BOUND_SCOPES, Actor, system_actor
from memory.tenancy.scope import tenant_scope

KEY_PREFIX = "shb_"
NOTE_USE_EVERY = timedelta(minutes=1)

_KEY = Columns(ApiKey, "key", "id", "tenant", "scopes", "subject", "expires_at", "revoked_at", "last_used_at")
_TENANT = Columns(Tenant, "tenant")
FIND_KEY = f"""
    SELECT {_KEY}, {_TENANT} FROM memory_apikey key JOIN memory_tenant tenant ON tenant.id = key.tenant_id
    WHERE key.secret_hash = %(hash)s
"""
# It skips a locked row, so that no request waits for another, or for a revocation or an erasure.
NOTE_USE = """
    UPDATE memory_apikey SET last_used_at = %(now)s
    WHERE id = (SELECT id FROM memory_apikey WHERE id = %(id)s FOR NO KEY UPDATE SKIP LOCKED) RETURNING id
"""


def _hash_secret(secret: str) -> str:
    """A key has 256 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_key(
    *,
    actor: Actor,
    name: str,
    scopes: Collection[str] | None = None,
    expires_at: datetime | None = None,
    user_id: str | None = None,
) -> tuple[ApiKey, str]:
    """The key and its secret, which cannot be read again. Nobody can grant a scope that they lack.

    With a `user_id`, the key is bound to that subject. By default it has every scope that it can have.
    """
    if actor.bound_to:
        raise Forbidden("A key that is bound to one subject cannot make keys.", code="bound_key")
    allowed = ALL_SCOPES if user_id is None else BOUND_SCOPES
    scopes = allowed if scopes is None else scopes
    if not scopes or not set(scopes) <= set(allowed):
        reason = "" if user_id is None else " A key that is bound to one subject can have no others."
        raise Invalid.field("scopes", f"Give one or more of {', '.join(allowed)}.{reason}")
    for scope in scopes:
        actor.require(scope)
    if expires_at and expires_at <= timezone.now():
        raise Invalid.field("expires_at", "This is in the past.")
    secret = KEY_PREFIX + secrets.token_hex(32)
    with tenant_scope(actor.tenant.id):
        subject = None if user_id is None else lock_or_create_subject(user_id)
        _lock_making_key(actor)
        key = ApiKey.objects.create(
            name=scrub_text(name)[:MAX_LABEL_CHARS],
            sealed_name=seal_label(actor.tenant.id, name),
            prefix=secret[:12],
            secret_hash=_hash_secret(secret),
            scopes=[scope for scope in ALL_SCOPES if scope in scopes],
            subject=subject.id if subject else None,
            expires_at=expires_at,
            created_by=actor.label,
        )
        record(actor, Action.KEY_CREATED, subject, key_id=key.id, scopes=key.scopes)
    return key, secret


def _lock_making_key(actor: Actor) -> None:
    """So that `revoke_keys_of` cannot miss a key that is being made by one that it revokes."""
    kind, _, key_id = actor.label.partition(":")
    if kind == "key" and not ApiKey.objects.select_for_update(no_key=True).filter(id=key_id, revoked_at=None):
        raise Unauthorized("This API key has just been revoked.")


def revoke_key(*, actor: Actor, key_id: UUID) -> ApiKey:
    with tenant_scope(actor.tenant.id):
        key = found(ApiKey.objects.select_for_update().filter(id=key_id).first(), "key")
        if key.revoked_at is None:
            key.revoked_at = timezone.now()
            key.save(update_fields=["revoked_at"])
            record(actor, Action.KEY_REVOKED, key.subject, key_id=key.id)
            note_change(actor, Kind.KEY, key=key.id)
    return key


def revoke_keys_of(*, actor: Actor, user: User) -> list[ApiKey]:
    """The working keys that this person made, and those that their keys made."""
    revoked: list[ApiKey] = []
    with tenant_scope(actor.tenant.id):
        while keys := KeyMakers().select_working_keys(user):
            revoked += [revoke_key(actor=actor, key_id=key.id) for key in keys]
    return revoked


def replay_revocation(actor: Actor, entry: Entry) -> None:
    revoke_key(actor=actor, key_id=entry.details["key"])


def revoke_bound_keys(subject: Subject, into: Subject) -> None:
    """Before a merge. A key that was given to a visitor must not come to open the account that they log in to."""
    for key_id in ApiKey.objects.filter(subject=subject.id, revoked_at=None).values_list("id", flat=True):
        revoke_key(actor=system_actor(subject.tenant), key_id=key_id)


BOUND_KEYS = Store("bound_keys", ApiKey, before_merge=revoke_bound_keys)


def find_bound_subject(key: ApiKey) -> Subject | None:
    """Call it inside the tenant's scope."""
    return Subject.objects.filter(id=key.subject).first() if key.subject else None


def authenticate_key(secret: str) -> Actor | None:
    """Read on every request and never cached, so that revoking a key or changing a setting acts at once."""
    rows = fetch(FIND_KEY, hash=_hash_secret(secret))
    if not rows:
        return None
    key = _KEY.build(rows[0], tenant=_TENANT.build(rows[0], len(_KEY)))
    if not key.works:
        return None
    now = timezone.now()
    if key.last_used_at is None or now - key.last_used_at >= NOTE_USE_EVERY:
        with skipped_if_full():
            fetch(NOTE_USE, id=key.id, now=now)
    return Actor(key.tenant, f"key:{key.id}", frozenset(key.scopes), key.subject)
