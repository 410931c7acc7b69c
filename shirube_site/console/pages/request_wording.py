"""What the pages of privacy requests say in place of the API's codes and field names."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from django.utils.formats import date_format
from rest_framework.exceptions import ValidationError

from memory.lib.errors import Conflict, Invalid
from memory.models import PrivacyStep

ROW_TITLES = {
    "identifiers": "Contact details",
    "messages": "Message",
    "documents": "Document",
    "memories": "Memory",
    "memory_history": "Earlier wording",
    "nodes": "Name in the graph",
    "checkpoints": "Agent's saved state",
    "checkpoint_writes": "Agent's saved state",
}
CONFLICTS = {
    "wrong_state": "This request has moved on since the page was loaded. Reload it.",
    "new_data": "More of their data has just arrived. Reload the page to see what.",
    "new_match": "Another subject now matches this request. Reload the page, and say whom it covers.",
    "second_approver_needed": "Someone else must approve this request first.",
}
BAD_INPUT = {
    "identifier": "That is too long to be an e-mail address, a phone number or a CPF.",
    "user_id": "That cannot be a user id.",
    "subjects": "A request can cover at most 20 subjects.",
    "received_on": "Give the day on which the request arrived.",
    "months": "Extend by one or two months.",
    "names": "Give up to 20 names, each of 2 to 100 characters.",
    "note": "The note is too long.",
    "reason": "Give the details in words, in up to 2,000 characters.",
}
DATES = {"received_on": "Received", "due_on": "Due"}


@contextmanager
def in_plain_words() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        field = str(next(iter(error.detail)))
        raise Invalid(BAD_INPUT.get(field, "The form is incomplete. Reload the page, and try again.")) from None
    except Invalid as error:
        raise Invalid(next(iter(error.fields.values()))[0] if error.fields else error.message) from None
    except Conflict as error:
        raise Conflict(CONFLICTS.get(error.code, error.message)) from None


def describe_changes(step: PrivacyStep) -> list[str]:
    changes = {name: (values["old"], values["new"]) for name, values in step.changes.items()}
    lines = [
        f"{title}: {' → '.join(date_format(date.fromisoformat(day), 'j M Y') for day in changes[name])}"
        for name, title in DATES.items()
        if name in changes
    ]
    if "law" in changes:
        lines.insert(0, f"Law: {' → '.join(changes['law']).upper()}")
    if "subjects" in changes:
        old, new = map(set, changes["subjects"])
        lines.append(f"Subjects: {len(new - old)} added, {len(old - new)} removed")
    return lines
