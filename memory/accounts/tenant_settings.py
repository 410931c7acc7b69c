"""Reading and changing a tenant's settings."""

from typing import Any

from memory.compliance.notice import describe_notice
from memory.lib.errors import Invalid
from memory.models import Tenant
from memory.privacy.audit import Action, record
from memory.privacy.policies import POLICY_FIELDS, read_policy, seal_policy
from memory.privacy.scrubbing import missing_name_model
from memory.recall.embedders import EmbedderError, display_name, resolve_model
from memory.recall.reembedding import start_change
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

COLUMNS = (
    "infer_memories",
    "skip_categories",
    "standing_profile",
    "timezone",
    "scrub_model_input",
    "numbered_placeholders",
    "require_second_approver",
    "session_idle_hours",
    "episodic_days",
    "long_term_days",
    "semantic_days",
    "audit_days",
    "request_note_days",
)


def describe_settings(tenant: Tenant) -> dict[str, Any]:
    policy = read_policy(tenant)
    return (
        {name: getattr(tenant, name) for name in ("name", "language", *COLUMNS)}
        | {"embedding_model": display_name(tenant.wanted_embedding_model)}
        | {"privacy_notice": describe_notice(tenant)}
        | {name: sorted(getattr(policy, name)) for name in POLICY_FIELDS}
    )


def change_settings(*, actor: Actor, changes: dict[str, Any]) -> Tenant:
    """A new retention period or scrubbing policy applies to what is stored from now on."""
    if changes.get("enabled_types") and (problem := missing_name_model()):
        raise Invalid.field("enabled_types", problem)
    try:
        model = resolve_model(changes["embedding_model"]) if "embedding_model" in changes else None
    except EmbedderError as error:
        raise Invalid.field("embedding_model", str(error)) from error
    with tenant_scope(actor.tenant.id):
        tenant = Tenant.objects.select_for_update(no_key=True).get(id=actor.tenant.id)
        before = describe_settings(tenant)
        after = before | changes
        for name in COLUMNS:
            setattr(tenant, name, after[name])
        tenant.privacy_notice = before["privacy_notice"] | after["privacy_notice"]
        try:
            tenant.sealed_scrub_policy = seal_policy(tenant.id, after)
        except ValueError as error:
            raise Invalid(str(error)) from error
        tenant.save()
        changed = {name: value for name, value in describe_settings(tenant).items() if value != before[name]}
        if model:
            if model != tenant.wanted_embedding_model:
                changed["embedding_model"] = model
            start_change(tenant, model)
        if changed:
            logged = {name: _cut_for_log(name, before[name], value) for name, value in changed.items()}
            record(actor, Action.POLICY_CHANGED, None, **logged)
    return tenant


def _cut_for_log(name: str, before: Any, after: Any) -> Any:
    """The audit log holds no free text: of terms it has the number, and of the notice, which fields changed."""
    if name == "privacy_notice":
        return [topic for topic, text in after.items() if text != before[topic]]
    return len(after) if name.endswith("_terms") else after
