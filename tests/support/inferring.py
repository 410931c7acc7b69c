"""An extractor whose findings a test dictates, for the rules that hold whatever is found."""

from uuid import UUID

from memory.content.inference import Inferred, save_inferred
from memory.models import Message
from memory.privacy.intake import scrub_for
from memory.tenancy.scope import tenant_scope


def quote(text, *, type="long_term", category="other", also_from=(), replaces=None, **fields):
    ids = {"also_from": list(map(UUID, also_from)), "replaces": replaces and UUID(replaces)}
    return lambda tenant: Inferred(type, scrub_for(tenant, text), category, **ids, **fields)


def prepare_found(found, batch):
    with tenant_scope(batch.tenant.id):
        messages = list(Message.objects.filter(id__in=batch.source_ids))
    by_message = {row.id: [make(batch.tenant) for make in found.get(row.content, [])] for row in messages}
    return lambda subject: save_inferred(batch, subject, by_message, extractor="local")
