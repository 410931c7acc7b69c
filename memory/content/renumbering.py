"""Keeps numbered placeholders true when text moves between subjects, by a merge or by an import."""

from collections.abc import Mapping, Sequence
from itertools import chain

from memory.content.copies import drop_quotes
from memory.content.repeats import fingerprint_memory, hash_gist
from memory.models import Memory, MemoryVersion, Message, Passage, Subject
from memory.privacy.placeholders import Slot, list_given_numbers, make_room
from memory.privacy.scrubbing import PLACEHOLDER, Scrubbed, list_numbers, renumber

WITH_CONTENT = (Message, Memory, MemoryVersion)


def settle_numbers(subject: Subject, into: Subject) -> None:
    """It must run before memories are compared, since "<PHONE_NUMBER_1>" is another phone for each of the two."""
    if not (moved := make_room(subject, into)):
        return
    rewritten = []
    for model in WITH_CONTENT:
        for row in model.objects.filter(subject=subject, content__regex=r"_\d+>").iterator():
            if not moved.keys().isdisjoint(list_numbers(row.content)):
                _rewrite(row, moved)
                rewritten.append(row.id)
    drop_quotes(subject, rewritten)


def _rewrite(row: Message | Memory | MemoryVersion, moved: Mapping[Slot, int]) -> None:
    def move(text: str) -> Scrubbed:
        return renumber(text, lambda name, number: moved.get((name, number), number))

    before, row.content, fields = row.content, move(row.content), ["content"]
    if isinstance(row, Memory):
        row.fingerprint = row.fingerprint if row.fingerprint == str(row.id) else fingerprint_memory(row)
        row.gist = row.gist and hash_gist(row)
        fields += ["fingerprint", "gist"]
    row.save(update_fields=fields)
    if len(row.content) != len(before) and not isinstance(row, MemoryVersion):
        # Keywords hold no numbers, so a passage needs only its place in the text put right.
        growth = [(match.end(), len(move(match[0])) - len(match[0])) for match in PLACEHOLDER.finditer(before)]
        for passage in Passage.objects.filter(**{row._meta.model_name or "": row}).only("start", "end"):
            edges = (passage.start, passage.end)
            passage.start, passage.end = (edge + sum(more for end, more in growth if end <= edge) for edge in edges)
            passage.save(update_fields=["start", "end"])


def drop_foreign_numbers(subject: Subject, texts: Sequence[Scrubbed]) -> list[Scrubbed]:
    """For an import. A number that was given here may stand for another value in the file, so the file's is dropped.

    A text that is already stored is the subject's own, and must still be known as a repeat.
    """
    numbered = [str(text) for text in texts if list_numbers(text)]
    if not numbered or not (given := list_given_numbers(subject)):
        return list(texts)
    stored = (model.objects.filter(subject=subject, content__in=numbered) for model in WITH_CONTENT)
    foreign = set(numbered).difference(chain.from_iterable(rows.values_list("content", flat=True) for rows in stored))
    return [
        renumber(text, lambda name, number: None if (name, number) in given else number) if text in foreign else text
        for text in texts
    ]
