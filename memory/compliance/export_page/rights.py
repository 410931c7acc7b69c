"""The privacy notice. Where the tenant wrote nothing, it gives what the settings and the law say, or whom to ask."""

from typing import Any

from memory.compliance.export_page.entries import Entry, Group
from memory.compliance.export_page.language import Language


def name_sender(export: dict[str, Any]) -> str:
    return str(export["privacy_notice"]["controller"] or export["tenant"]["name"])


def write_notice(language: Language, export: dict[str, Any]) -> list[Group]:
    words, notice = language.words["notice"], export["privacy_notice"]
    law = words["laws"][export["law"]]
    known = {
        "retention": _list_periods(language, export["retention"]),
        "rights": [Entry(right, style="point") for right in law["rights"]],
        "authority": [Entry(law["complaint"])],
    }
    sender, groups = name_sender(export), []
    for topic, title in words["topics"].items():
        entries = known.get(topic, []) + [Entry(notice[topic])] * bool(notice[topic])
        unstated = words["unstated"].get(topic, words["ask"]).format(sender=sender)
        groups.append(Group(title, entries or [Entry(unstated)], law["about"] if topic == "rights" else ""))
    return groups


def _list_periods(language: Language, retention: dict[str, int | None]) -> list[Entry]:
    words, entries = language.words["notice"], []
    for setting, what in words["kept"].items():
        entries.append(Entry(f"{what}: {_write_period(language, retention.get(setting))}.", style="point"))
    return [*entries, Entry(words["kept_note"])]


def _write_period(language: Language, days: int | None) -> str:
    words = language.words["notice"]
    if days is None:
        return str(words["until_deleted"])
    return language.count(words["days"], days) if days % 365 else language.count(words["years"], days // 365)
