"""Which stored memories an imported one may repeat, though scrubbing would now give it other words."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from memory.content.new_sources import NewMemory
from memory.models import Endorsement, Memory, MemoryVersion, Tenant
from shirube_site.integrations.transfer.originals import Originals
from shirube_site.integrations.transfer.rows import Owner, Row


def find_wordings(tenant: Tenant, owner: Owner, entries: Sequence[tuple[Row, NewMemory]]) -> None:
    """Give each memory its `stored_as`. Call it in the tenant's scope."""
    if (author := owner.find_author()) is None:
        return
    memories = Memory.objects.filter(subject=tenant.id if owner.shared else author.id, document=None)
    if owner.shared:
        contributor = None if author.is_shared else author
        endorsed = Endorsement.objects.filter(contributor=contributor).values("memory")
        memories = memories.filter(Q(contributor=contributor) | Q(id__in=endorsed))
    rows: list[tuple[Memory, Memory | MemoryVersion]] = [(memory, memory) for memory in memories]
    rows += [(row.memory, row) for row in MemoryVersion.objects.filter(memory__in=memories).select_related("memory")]
    originals = Originals(tenant, author, [(memory.id, row.content, memory.stored_at) for memory, row in rows])
    by_text = defaultdict(list)
    for _, row in rows:
        by_text[row.content].append(row)
    # Texts that differ only in a removed value were stored as one, which is known only by the first of them.
    found: dict[object, set[str]] = defaultdict(set)
    for row_of_file, new in entries:
        texts = found[new.content if tenant.numbered_placeholders else " ".join(new.scrub(tenant).content.split())]
        texts |= originals.find(new)
        stored = (row for text in sorted(texts) for row in by_text[text])
        new.stored_as = [row for row in stored if _has_labels(tenant, originals, row, new, row_of_file)]


def _has_labels(tenant: Tenant, originals: Originals, stored: Memory | MemoryVersion, new: NewMemory, row: Row) -> bool:
    # What was only inferred has to give way to what a file states.
    if stored.extractor and not new.extractor:
        return False
    intake = new.scrub(tenant)
    return originals.has_label(stored.agent_id, new.agent_id, intake.agent_id) and (
        not new.distinct
        or any(
            originals.has_label(_spell(stored.metadata), _spell(given), _spell(intake.metadata))
            for given in (new.metadata, row.data.get("metadata", {}))  # The first has mem0's ids scrubbed.
        )
    )


def _spell(metadata: dict[str, Any]) -> str:
    """With no quotes, because a number that is scrubbed becomes a string."""
    return json.dumps(metadata, sort_keys=True, ensure_ascii=False).replace('"', "")
