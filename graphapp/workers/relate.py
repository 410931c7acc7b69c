"""The second worker: turns new assertions into edges."""

from graphapp.derive.edges import Triple, derive_edges
from graphapp.models import Assertion
from memory.jobs.stages import Batch, Commit
from memory.lib.prepared_sql import fetch
from memory.models import Subject

UNRELATED_FACTS = """
    SELECT DISTINCT from_node_id, type, to_node_id FROM graphapp_assertion
    WHERE subject_id = %(subject)s AND NOT related
"""


def prepare_relating(batch: Batch) -> Commit:
    return relate_assertions


def relate_assertions(subject: Subject) -> None:
    if touched := [Triple(*row) for row in fetch(UNRELATED_FACTS, subject=subject.id)]:
        derive_edges(subject, touched)
        Assertion.objects.filter(subject=subject, related=False).update(related=True)
