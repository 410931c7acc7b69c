"""A tenant's scrubbing policy, as it is stored."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from uuid import UUID

from memory.privacy.scrubbing import DEFAULT_POLICY, ScrubPolicy
from memory.tenancy.datakey import seal, unseal
from memory.tenancy.models import Tenant

POLICY_FIELDS = ("disabled_types", "enabled_types", "deny_terms", "allow_terms")


def _build_policy(fields: Mapping[str, Any]) -> ScrubPolicy:
    return ScrubPolicy(
        disabled_types=frozenset(fields["disabled_types"]),
        enabled_types=frozenset(fields["enabled_types"]),
        deny_terms=tuple(fields["deny_terms"]),
        allow_terms=tuple(fields["allow_terms"]),
    )


def seal_policy(tenant_id: UUID, fields: Mapping[str, Any]) -> str:
    """Raises ValueError if the policy is not a valid one."""
    if _build_policy(fields) == DEFAULT_POLICY:
        return ""
    return seal(tenant_id, "scrub_policy", json.dumps({name: sorted(set(fields[name])) for name in POLICY_FIELDS}))


def read_policy(tenant: Tenant) -> ScrubPolicy:
    return _open_policy(tenant.id, tenant.sealed_scrub_policy) if tenant.sealed_scrub_policy else DEFAULT_POLICY


@lru_cache(maxsize=256)
def _open_policy(tenant_id: UUID, sealed: str) -> ScrubPolicy:
    return _build_policy(json.loads(unseal(tenant_id, "scrub_policy", sealed)))
