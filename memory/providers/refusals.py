"""Why a provider refused a request, in its own words. Only the instance's administrator may be shown these.

Those words can quote the prompt or the key. Any that the request or a secret holds is taken out, unless it is one of a
fixed list, so what is left is about no person, and an erasure has nothing to find in it.
"""

import json
import os
import re
from datetime import timedelta
from functools import cache
from pathlib import Path
from uuid import UUID

from django.db.models.functions import Now

from memory.lib.due import Times, earliest
from memory.lib.errors import ProviderFailed
from memory.models import Refusal, Tenant
from memory.privacy.scrubbing import ScrubError, scrub_text
from memory.providers.failures import ProviderRefused
from memory.providers.options import Json
from memory.providers.services import Service
from memory.tenancy.scope import tenant_scope

KEPT = timedelta(days=7)
MAX_REASON_CHARS = 400
EXTRACTION = "extraction"
# Other letters count one by one, since some scripts have no spaces.
_WORD = r"[A-Za-z0-9_]{2,}|[^\x00-\x7f]"


@cache
def _list_plain_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("refusal_words.txt").read_text(encoding="utf-8").split())


def tell_reason(error: ProviderFailed, service: Service, request: Json) -> str:
    """Empty if it gave none. A `request` that holds nobody's text need only name its model."""
    if not isinstance(error, ProviderRefused) or not error.said:
        return ""
    try:
        said = " ".join(scrub_text(error.said).split())
    except ScrubError:
        return ""
    secrets = [service.api_key, service.base_url, os.environ.get("OPENAI_CUSTOM_HEADERS", "")]
    private = [secrets, service.options, request | {"model": ""}]
    # A quote can be cut in the middle of a word, or keep JSON's escapes.
    text = (json.dumps(private, ensure_ascii=False) + json.dumps(private)).lower()
    plain = _list_plain_words() | {name.lower() for name in (request["model"], *request, *service.options)}

    def censor(word: re.Match[str]) -> str:
        return "…" if word[0].lower() not in plain and word[0].lower() in text else word[0]

    said = re.sub(rf"\b{re.escape(request['model'])}\b|{_WORD}", censor, said)
    said = "".join(filter(str.isprintable, re.sub(r"…(\W*…)+", "…", said)))
    return said if len(said) <= MAX_REASON_CHARS else f"{said[:MAX_REASON_CHARS]}…"


def note_refusal(tenant_id: UUID, about: str, error: ProviderFailed, service: Service, request: Json) -> None:
    """`about` is a run's id, or EXTRACTION, of which only the latest is kept."""
    if reason := tell_reason(error, service, request):
        with tenant_scope(tenant_id):
            Refusal.objects.bulk_create(
                [Refusal(about=about, reason=reason)],
                update_conflicts=True,
                update_fields=["reason", "seen_at"],
                unique_fields=["tenant", "about"],
            )


def find_refusal(about: str) -> Refusal | None:
    return Refusal.objects.filter(about=about, seen_at__gt=Now() - KEPT).first()


def when_refusals_expire(tenant: Tenant) -> Times:
    return earliest(Refusal.objects.all(), "seen_at", plus=KEPT)


def delete_old_refusals(tenant: Tenant) -> None:
    with tenant_scope(tenant.id):
        Refusal.objects.filter(seen_at__lte=Now() - KEPT).delete()
