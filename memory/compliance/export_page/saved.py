"""Memories with their earlier wordings, and documents."""

from collections import defaultdict

from memory.compliance.export_page.entries import Entry, Group, list_details, list_metadata
from memory.compliance.export_page.language import Language
from memory.compliance.own_data import Row
from memory.models import Memory


def write_saved(
    language: Language, memories: list[Row], versions: list[Row], endorsements: list[Row], documents: list[Row]
) -> list[Group]:
    words, earlier, sections = language.words["saved"], defaultdict(list), defaultdict(list)
    for version in versions:
        when = words["earlier"].format(day=language.write_day(version["written_at"]))
        entry = Entry(version["content"], when=when, details=list_metadata(version, language))
        earlier[version["restore"]["memory"]].append(entry)
    for memory in memories:
        sections[memory["document_id"]].append(memory)
    notes = [write_memory(language, memory, earlier.pop(memory["id"], [])) for memory in sections[None]]
    notes += [write_memory(language, row | {"scope": "shared"}, []) for row in endorsements]
    return [
        Group(words["notes"], notes),
        Group(words["reworded"], [entry for entries in earlier.values() for entry in entries], words["reworded_about"]),
        *(_write_document(language, document, sections[document["id"]]) for document in documents),
    ]


def write_memory(language: Language, memory: Row, earlier: list[Entry]) -> Entry:
    words, metadata = language.words["saved"], dict(memory["metadata"])
    entry = Entry(memory["content"], when=language.write_day(memory["created_at"]), behind=earlier)
    if memory.get("inferred") and metadata.pop(Memory.SUMMARY, None):
        entry.label = words["summary"]
    if metadata.get(Memory.SAID_BY) in ("assistant", "tool"):
        entry.label = language.words["speakers"][metadata.pop(Memory.SAID_BY)]
    entry.details = list_details(metadata, language)
    for version in earlier:
        version.details = [detail for detail in version.details if detail not in entry.details]
    if memory.get("event_date"):
        entry.notes.append(words["event"].format(day=language.write_day(memory["event_date"])))
    if memory.get("replaced_by"):
        entry.notes.append(words["replaced"])
    if memory["scope"] == "shared":
        entry.notes.append(language.words["shared"])
    return entry


def _write_document(language: Language, document: Row, sections: list[Row]) -> Group:
    words = language.words["saved"]
    sections = sorted(sections, key=lambda section: section["restore"]["position"])
    # A section's first line is its headings.
    cut = (section["content"].partition("\n") for section in sections)
    entries = [Entry(text, headings, is_markdown=True) for headings, _, text in cut]
    if details := list_details(document["metadata"], language):
        entries.append(Entry(details=details))
    about = [words["document_about"].format(day=language.write_day(document["updated_at"]))]
    about += [language.words["shared"]] * (document["scope"] == "shared")
    return Group(words["document"].format(name=document["name"]), entries, " ".join(about))


def write_annotations(language: Language, annotations: list[Row]) -> Group:
    """Each is about a node, which it names, or about a fact, of which it gives the type."""
    words, about = language.words["saved"], defaultdict(list)
    for row in annotations:
        is_named = row["about"] and row["about"] not in language.words["facts"]["types"]
        about[row["about"] if is_named else words["entry"]].append({row["name"]: row["value"]})
    return Group(words["details"], [Entry(name, details=list_details(rows, language)) for name, rows in about.items()])
