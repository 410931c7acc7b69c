"""The turns around the messages that are candidates. A turn is scored by its neighbours, and may be the answer."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

from memory.lib.prepared_sql import fetch, write_array

# On each side of a candidate: the turns that are ranked too, and beyond them those that their scores depend on.
RANKED, MARGIN = 2, 2

_SIDE = f"""ARRAY(
    SELECT id FROM memory_message
    WHERE session_id = found.session_id AND (created_at, sequence) {{0}} (found.created_at, found.sequence)
    ORDER BY created_at {{1}}, sequence {{1}} LIMIT {RANKED + MARGIN}
)"""
_READ_SIDES = f"""
    SELECT {_SIDE.format("<", "DESC")}, id, {_SIDE.format(">", "ASC")}
    FROM unnest(%(ids)s::uuid[]) wanted, LATERAL (SELECT * FROM memory_message WHERE id = wanted LIMIT 1) found
"""


class Stretches(NamedTuple):
    # For each message, the first of the unbroken stretch that it is in. A stretch is ranked as a thread of its own, so
    # that turns with a gap between them are not taken for neighbours.
    threads: dict[UUID, UUID]
    # Those whose own neighbours may be missing.
    margins: set[UUID]


def find_stretches(message_ids: Collection[UUID]) -> Stretches:
    following: dict[UUID, UUID] = {}
    ranked, turns = set(), set()
    for before, found, after in fetch(_READ_SIDES, ids=write_array(message_ids)) if message_ids else ():
        following.update(pairwise([*reversed(before), found, *after]))
        ranked.update([*before[:RANKED], found, *after[:RANKED]])
        turns.update([*before, found, *after])
    threads = {}
    for first in turns.difference(following.values()):
        turn: UUID | None = first
        while turn:
            threads[turn], turn = first, following.get(turn)
    return Stretches(threads, turns - ranked)
