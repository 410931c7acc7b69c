"""Puts the page's parts together."""

import json
import re
from typing import Any

from django.template.loader import render_to_string

from memory.compliance.export_page.conversations import write_conversations
from memory.compliance.export_page.entries import UUID_SHAPE, Entry, Group, list_details
from memory.compliance.export_page.facts import write_facts
from memory.compliance.export_page.history import write_history
from memory.compliance.export_page.language import Language, load_wording
from memory.compliance.export_page.rights import name_sender, write_notice
from memory.compliance.export_page.saved import write_annotations, write_memory, write_saved
from memory.compliance.export_page.working_notes import write_working_notes
from memory.compliance.own_data import Row
from memory.privacy.registry import Origin
from memory.privacy.scrubbing import ENTITY_TYPES

_PLACEHOLDER = re.compile(r"<([A-Z][A-Z_]*[A-Z])(_\d+)?>")
_INTERNAL_FIELD = re.compile(r"(.*_)?(ids?|hash|confidence|restore|scope|extractor)")
# These are there even when they are empty, so that the reader is told so.
_ALWAYS = ("conversations", "saved", "inferred")


def name_file(export: dict[str, Any]) -> str:
    return f"{load_wording(export['tenant']['language'])['file']}-{export['reference']}"


def render_export(export: dict[str, Any]) -> str:
    """One page that needs nothing else to be read."""
    language = Language(export["tenant"]["language"], export["tenant"]["timezone"])
    words, found = language.words, export["subject_found"]
    parts = (_write_data(language, export) if found else {}) | {"notice": write_notice(language, export)}
    parts = {name: [group for group in groups if group.entries] for name, groups in parts.items()}
    accounts = [row["user_id"] for row in export[Origin.RECORDS]["user_id"]] or [export["user_id"]]
    opening = words["opening"]["found" if found else "nothing"]
    context = {
        "words": words,
        "reference": export["reference"],
        "sender": name_sender(export),
        "contact": export["privacy_notice"]["contact"],
        "day": language.write_day(export["exported_at"]),
        "accounts": ", ".join(filter(None, accounts)),
        "opening": [line.format(sender=name_sender(export), zone=language.name_zone()) for line in opening],
        "parts": [
            words["parts"][name] | {"name": name, "groups": groups}
            for name, groups in parts.items()
            if groups or name in _ALWAYS
        ],
    }
    return render_to_string("privacy/export.html", context)


def _write_data(language: Language, export: dict[str, Any]) -> dict[str, list[Group]]:
    """Each part takes the stores that it has words for. Any that are left are shown plainly."""
    provided, inferred, records = (dict(export[origin]) for origin in Origin)
    runs = records.pop("runs", [])
    del provided["sessions"]

    def take(stores: dict[str, list[Row]], *names: str) -> list[list[Row]]:
        return [stores.pop(name, []) for name in names]

    noted = [write_memory(language, memory, []) for memory in inferred.pop("memories", [])]
    return {
        "conversations": write_conversations(language, provided.pop("messages"), runs),
        "saved": [
            *write_saved(language, *take(provided, "memories", "memory_history", "endorsements", "documents")),
            write_annotations(language, provided.pop("annotations", [])),
        ],
        "inferred": [
            *write_facts(language, *take(inferred, "nodes", "edges", "evidence", "corrections")),
            Group(language.words["saved"]["noted"], noted),
        ],
        "working": write_working_notes(
            language, provided.pop("checkpoints", []), provided.pop("checkpoint_writes", []), runs
        ),
        "history": write_history(language, *take(records, "user_id", "audit")),
        "other": _write_rest(language, export, [*provided.values(), *inferred.values(), *records.values()]),
        "placeholders": [_explain_placeholders(language, export)],
    }


def _write_rest(language: Language, export: dict[str, Any], stores: list[list[Row]]) -> list[Group]:
    words = language.words["other"]
    entries = [
        Entry(details=details)
        for rows in stores
        for row in rows
        if (details := list_details(_drop_internals(language, row), language))
    ]
    if withheld := sum(export["withheld"].values()):
        entries.append(Entry(language.count(words["withheld"], withheld)))
    entries += [Entry(sentence) for store, sentence in words["unreadable"].items() if export["counts"].get(store)]
    return [Group("", entries)]


def _drop_internals(language: Language, row: Row) -> Row:
    return {
        key: language.write_day(value) if key.endswith("_at") and value else value
        for key, value in row.items()
        if not _INTERNAL_FIELD.fullmatch(key) and not UUID_SHAPE.fullmatch(str(value))
    }


def _explain_placeholders(language: Language, export: dict[str, Any]) -> Group:
    words = language.words["placeholders"]
    found = _PLACEHOLDER.findall(json.dumps([export[origin] for origin in Origin]))
    known = [(kind, number) for kind, number in found if kind in words["kinds"] or kind in ENTITY_TYPES]
    meanings = {f"<{kind}>": words["kinds"].get(kind, words["any_kind"]) for kind, _ in known}
    entries = [Entry(details=sorted(meanings.items()))] * bool(meanings)
    if numbered := next((f"<{kind}{number}>" for kind, number in known if number), None):
        entries.append(Entry(words["numbered"].format(example=numbered)))
    return Group("", entries)
