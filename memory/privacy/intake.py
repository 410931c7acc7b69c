"""The way in for anything that will be stored: scrub it, and record that something was removed."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from memory.privacy.audit import build_anonymization
from memory.privacy.identifiers import index_identifiers
from memory.privacy.models import AuditEvent
from memory.privacy.placeholders import number_texts
from memory.privacy.policies import read_policy
from memory.privacy.scrubbing import REQUIRED_TYPES, Asked, Finding, Scrubbed, ScrubbedJson, scrub_json, scrub_text
from memory.tenancy.actors import Actor
from memory.tenancy.models import Subject, Tenant


def scrub_for(tenant: Tenant, text: str, asked: Asked = ()) -> Scrubbed:
    return scrub_text(text, read_policy(tenant), asked)


def scrub_once(tenant: Tenant, text: str, seen: dict[str, Scrubbed]) -> Scrubbed:
    """Calls that share one `seen` scrub each text once."""
    if text not in seen:
        seen[text] = scrub_for(tenant, text)
    return seen[text]


def scrub_json_for(tenant: Tenant, value: dict[str, Any]) -> ScrubbedJson:
    return scrub_json(value, read_policy(tenant))


@dataclass(frozen=True, repr=False)
class Intake:
    """The free-text fields of one message or memory, scrubbed. `original` is for the audit hash and is not stored."""

    original: str
    content: Scrubbed
    name: Scrubbed
    agent_id: Scrubbed
    metadata: ScrubbedJson

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.content.findings + self.name.findings + self.agent_id.findings + self.metadata.findings


def take_in(
    tenant: Tenant,
    content: str,
    *,
    name: str = "",
    agent_id: str = "",
    metadata: dict[str, Any] | None = None,
    asked: Asked = (),
    seen: dict[str, Scrubbed] | None = None,
) -> Intake:
    """Names and agent ids repeat from turn to turn. `seen` is as for `scrub_once`."""
    seen = {} if seen is None else seen
    return Intake(
        original=content or json.dumps(metadata),
        content=scrub_for(tenant, content, asked) if asked else scrub_once(tenant, content, seen),
        name=scrub_once(tenant, name, seen),
        agent_id=scrub_once(tenant, agent_id, seen),
        metadata=metadata if isinstance(metadata, ScrubbedJson) else scrub_json_for(tenant, metadata or {}),
    )


def number_intake(tenant: Tenant, subject: Subject, intake: Intake) -> Intake:
    """Only the content gets numbers. Filters compare the other fields with a value that is scrubbed without them."""
    return replace(intake, content=number_texts(tenant, subject, [intake.content])[0])


def record_scrubbing(actor: Actor, author: Subject, kind: str, intakes: Iterable[tuple[UUID, Intake]]) -> None:
    """One audit row for each item that lost something, and a note of the identifiers that the author mentioned."""
    scrubbed = [(item_id, intake) for item_id, intake in intakes if intake.findings]
    if not scrubbed:
        return
    AuditEvent.objects.bulk_create(
        build_anonymization(
            actor,
            author,
            original=intake.original,
            findings=intake.findings,
            agent_id=intake.agent_id,
            **{f"{kind}_id": item_id},
        )
        for item_id, intake in scrubbed
    )
    if not author.is_shared:
        values = (
            finding.value for _, intake in scrubbed for finding in intake.findings if finding.type in REQUIRED_TYPES
        )
        index_identifiers(author, values, registered=False)
