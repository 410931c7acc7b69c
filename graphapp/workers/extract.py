"""The first worker: reads sources, and stores the nodes and assertions that they hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from graphapp.assertions import Reading, store_readings
from graphapp.extraction.claims import Claim, Turn
from graphapp.extraction.local import extract_claims
from graphapp.workers.threads import Thread, load_threads
from memory.jobs.stages import Batch, Commit
from memory.models import Memory, Message, Subject
from memory.tenancy.scope import tenant_scope

LOCAL = "local"


def warm_up() -> None:
    extract_claims([Turn("user", "I use Python.")])


def prepare_extraction(batch: Batch) -> Commit:
    with tenant_scope(batch.tenant.id):
        threads = load_threads(batch.source_ids)
    readings = [
        reading
        for thread in threads
        for reading in _readings(thread, extract_claims(thread.turns, first=min(thread.wanted)), LOCAL)
    ]
    return partial(_commit, readings)


def _readings(thread: Thread, claims: Iterable[Claim], extractor: str) -> Iterator[Reading]:
    by_turn = defaultdict(list)
    for claim in claims:
        by_turn[claim.turn].append(claim)
    for index in sorted(thread.wanted):
        for contributor_id in thread.contributors:
            yield Reading(thread.sources[index], contributor_id, extractor, by_turn[index])


def _commit(readings: list[Reading], subject: Subject) -> None:
    """The sources were read without the lock: drop those that have since been deleted, edited or moved."""
    if not readings:
        return
    ids = [reading.source.id for reading in readings]
    current = {
        *Message.objects.filter(id__in=ids, subject=subject).values_list("id", "sequence"),
        *Memory.objects.filter(id__in=ids, subject=subject).values_list("id", "sequence"),
    }
    contributors = {reading.contributor_id for reading in readings if reading.contributor_id}
    present = {None, *Subject.objects.filter(id__in=contributors).values_list("id", flat=True)}
    store_readings(
        subject,
        [r for r in readings if (r.source.id, r.source.sequence) in current and r.contributor_id in present],
    )
