"""What a person must be told with their data: GDPR Article 15, and LGPD Articles 9 and 19.

The notice is the tenant's own public text. It holds the tenant's contact address, so it is not scrubbed.
"""

from typing import NamedTuple

from memory.models import Tenant


class Topic(NamedTuple):
    title: str
    hint: str
    max_length: int = 4000
    # Whether an export has nothing to say in its place but whom to ask.
    needed: bool = True


TOPICS = {
    "controller": Topic("Controller", "The legal name of the organisation that is responsible for the data.", 200),
    "contact": Topic("Contact", "Where people write about their data, and your data protection officer.", 500),
    "purposes": Topic("Purposes", "What you use the data for, and on which legal basis."),
    "recipients": Topic("Recipients", "Who else gets it, such as a model provider, and any transfer abroad."),
    "source": Topic("Source", "Where the data comes from, such as your app's chat or your customer records."),
    "automated_decisions": Topic("Automated decisions", "Whether software decides anything about people, and how."),
    "retention": Topic("Retention", "Added to the periods in your settings. Mention backups here.", needed=False),
    "rights": Topic("Rights", "Added to the rights that the law gives. Say how to use them.", needed=False),
    "authority": Topic("Supervisory authority", "The authority to which people can complain.", 500, needed=False),
}
RETENTION_SETTINGS = ("episodic_days", "long_term_days", "semantic_days", "audit_days", "request_note_days")


def describe_notice(tenant: Tenant) -> dict[str, str]:
    return {name: tenant.privacy_notice.get(name, "") for name in TOPICS}


def describe_retention(tenant: Tenant) -> dict[str, int | None]:
    return {name: getattr(tenant, name) for name in RETENTION_SETTINGS}
