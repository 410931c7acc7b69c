"""A memory's earlier wordings. In the shared scope each is its own contributor's, and outlasts whoever reworded it."""

from typing import Any

from django.db.models import Subquery

from memory.content.repeats import read_words
from memory.models import Endorsement, Inference, Memory, MemoryVersion

# What a version copies from its memory.
COLUMNS = (
    *("contributor_id", "type", "content", "agent_id", "metadata"),
    *("category", "event_date", "created_at", "restated_at", "extractor"),
)


def keep_version(memory: Memory, **differing: Any) -> None:
    """Call it before the memory is changed. An inferred wording still goes with the messages that it came from."""
    columns = {name: getattr(memory, name) for name in COLUMNS} | {"written_at": memory.updated_at or memory.stored_at}
    version = MemoryVersion.objects.create(subject_id=memory.subject_id, memory=memory, **columns | differing)
    if memory.extractor:
        Inference.objects.filter(memory=memory).update(version=version)


def retire_endorsements(memory: Memory) -> None:
    """Before it is reworded: those who also saved it stand behind the old words, and not the new."""
    endorsements = Endorsement.objects.filter(memory=memory)
    for each in endorsements:
        own = {"contributor_id": each.contributor_id, "metadata": each.metadata}
        keep_version(memory, created_at=each.created_at, written_at=each.created_at, **own)
    endorsements.delete()


def bring_back(memory: Memory, versions: list[MemoryVersion]) -> None:
    """Give the row the words of the last of these. Whoever wrote them first owns them, and the others endorse them."""
    alike = {each.contributor_id: each for each in versions if read_words(each) == read_words(versions[-1])}
    heir, *endorsers = alike.values()
    heir.created_at = heir.created_at or heir.written_at
    columns = {name: getattr(heir, name) for name in COLUMNS} | _copy_text(heir, "content", "agent_id", "metadata")
    Memory.objects.filter(id=memory.id).update(feeds_graph=memory.feeds_graph and not heir.extractor, **columns)
    for each in endorsers:
        own = _copy_text(each, "metadata") | {"contributor_id": each.contributor_id, "created_at": each.written_at}
        Endorsement.objects.bulk_create([Endorsement(memory=memory, **own)], ignore_conflicts=True)
    Inference.objects.filter(version=heir).update(memory=memory, version=None, dismissed_at=None)
    MemoryVersion.objects.filter(id__in=[each.id for each in alike.values()], contributor__held_since=None).delete()
    memory.refresh_from_db()


def _copy_text(version: MemoryVersion, *names: str) -> dict[str, Any]:
    """Within the database, since a memory's columns take no text from Python that the scrubber did not just make."""
    return {name: Subquery(MemoryVersion.objects.filter(id=version.id).values(name)) for name in names}
