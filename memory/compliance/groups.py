"""The register's stores, grouped as a person would name them. It needs no database."""

from collections.abc import Mapping

# Each group's title, and its stores.
GROUPS = {
    "conversations": ("Conversations and messages", ("sessions", "messages")),
    "memories": ("Memories and documents", ("memories", "memory_history", "endorsements", "documents")),
    "facts": ("Facts and their sources", ("nodes", "edges", "evidence", "annotations", "inferences")),
    "agent_records": ("Records of agents' work", ("runs", "checkpoints", "checkpoint_writes")),
    "identity": ("Ids, contact details and keys", ("user_id", "identifiers", "bound_keys", "placeholder_numbers")),
    "technical": (
        "Search and processing records",
        ("passages", "indexed_vectors", "node_vectors", "jobs", "idempotency_records"),
    ),
}
GROUP_OF = {store: group for group, (_, stores) in GROUPS.items() for store in stores}

# What an erasure did to other people's rows: see `Erasure.touched`.
TOUCHED = {
    "runs_cleared": "Records of agents' answers that quoted the erased text, and lost their text",
    "runs_held": "Such records that were kept because of a legal hold",
    "memories_restored": "Shared memories that went back to someone else's earlier wording",
    "memories_handed_over": "Shared memories that someone else had also saved, and are now theirs",
    "facts_restored": "Shared facts that the person had corrected, and that stand again",
}


def group_counts(counts: Mapping[str, int]) -> dict[str, int]:
    """An old request can name a store that is gone. Its rows still count."""
    totals = dict.fromkeys(GROUPS, 0)
    for store, count in counts.items():
        totals[GROUP_OF.get(store, "technical")] += count
    return totals


def title_groups(groups: Mapping[str, int]) -> list[tuple[str, int]]:
    return [(title, groups[group]) for group, (title, _) in GROUPS.items() if group in groups]


def title_touched(touched: Mapping[str, int] | None) -> list[tuple[str, int]]:
    return [(TOUCHED.get(name, name), count) for name, count in (touched or {}).items() if count]
