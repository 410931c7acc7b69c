"""What the pages of privacy requests say in place of the API's codes and field names."""

from datetime import date

from django.utils.formats import date_format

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
DATES = {"received_on": "Received", "due_on": "Due"}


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
