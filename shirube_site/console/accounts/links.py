"""What invitations and reset links share.

Only a hash of a link's token is stored. The token starts with its tenant's id, so it is looked up inside that tenant.
"""

import hashlib
import re
import secrets
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from memory.lib.errors import found
from memory.models import Member

TOKEN = re.compile(r"(?P<tenant>[0-9a-f]{32})[0-9a-f]{64}")


def new_token(tenant_id: UUID) -> str:
    return tenant_id.hex + secrets.token_hex(32)


def hash_token(token: str) -> str:
    """A token has 256 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(token.encode()).hexdigest()


def read_tenant_id(token: str) -> UUID:
    return UUID(found(TOKEN.fullmatch(token), "link")["tenant"])


def is_open(maker: str) -> Q:
    """A link works until it expires, while its `maker` is an owner: one who is removed keeps no way back in."""
    owners = Member.objects.filter(role=Member.Role.OWNER).values("user")
    is_owner = Q(**{f"{maker}__in": owners}) | Q(**{f"{maker}__is_superuser": True})
    return is_owner & Q(expires_at__gt=timezone.now(), **{f"{maker}__is_active": True})
