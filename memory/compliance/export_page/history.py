"""What was done with the person's data: the audit log, with one line for each kind of thing."""

from collections import defaultdict

from memory.compliance.export_page.entries import Entry, Group
from memory.compliance.export_page.language import Language
from memory.compliance.own_data import Row


def write_history(language: Language, accounts: list[Row], events: list[Row]) -> list[Group]:
    words, entries = language.words["history"], []
    if accounts:
        entries.append(Entry(words["began"], when=language.write_day(min(row["created_at"] for row in accounts))))
    sentences = {action: sentence for sentence, actions in words["actions"].items() for action in actions}
    kinds: dict[str, dict[str, Row]] = defaultdict(dict)
    for event in events:
        # A request has a row for each of its steps, and an export one for each subject.
        occasion = event["details"].get("request_id") or event["details"].get("reference") or event["id"]
        kinds[sentences.get(event["action"], words["any_action"])].setdefault(occasion, event)
    for sentence, occasions in kinds.items():
        days = language.write_days([event["timestamp"] for event in occasions.values()])
        entries.append(Entry(sentence, when=f"{language.count(words['times'], len(occasions))}, {days}"))
    if held := [row["legal_hold_since"] for row in accounts if row["legal_hold_since"]]:
        entries.append(Entry(words["held"].format(day=language.write_day(min(held)))))
    return [Group("", entries)]
