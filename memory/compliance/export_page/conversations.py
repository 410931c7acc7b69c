"""What the person and the assistant said."""

from collections import defaultdict

from memory.compliance.export_page.entries import Entry, Group, list_metadata
from memory.compliance.export_page.language import Language
from memory.compliance.own_data import Row


def write_turn(language: Language, role: str, text: str, name: str | None = None) -> Entry:
    """An app may name a turn's speaker, who need not be the person."""
    speaker = language.words["speakers"][role]
    if name:
        speaker = name if role == "user" else f"{speaker} ({name})"
    return Entry(text, speaker, style=f"turn {role}", is_markdown=role == "assistant")


def write_conversations(language: Language, messages: list[Row], runs: list[Row]) -> list[Group]:
    words, sessions = language.words["conversations"], defaultdict(list)
    for message in messages:
        sessions[message["scope"], message["session_id"]].append(message)
    groups = [
        Group(
            words["one"].format(days=language.write_days([turn["created_at"] for turn in turns])),
            _write_turns(language, turns),
            language.words["shared"] if scope == "shared" else "",
        )
        for (scope, _), turns in sessions.items()
    ]
    return [*groups, Group(words["other"], _write_unstored_turns(language, messages, runs), words["other_about"])]


def _write_turns(language: Language, messages: list[Row]) -> list[Entry]:
    entries, is_one_day = [], len({language.write_day(message["created_at"]) for message in messages}) == 1
    for message in messages:
        entry = write_turn(language, message["role"], message["content"], message["name"])
        entry.when = language.write_time(message["created_at"])
        if not is_one_day:
            entry.when = f"{language.write_day(message['created_at'])}, {entry.when}"
        entry.details = list_metadata(message, language)
        entries.append(entry)
    return entries


def _write_unstored_turns(language: Language, messages: list[Row], runs: list[Row]) -> list[Entry]:
    """Those that are only in a run's record, as when it failed."""
    stored, entries = {message["content"] for message in messages}, []
    for run in runs:
        turns = [("user", run["prompt"]), ("assistant", run["output"])]
        if any(text and text not in stored for _, text in turns):
            for entry in (write_turn(language, role, text) for role, text in turns if text):
                entry.when = f"{language.write_day(run['created_at'])}, {language.write_time(run['created_at'])}"
                entries.append(entry)
    return entries
