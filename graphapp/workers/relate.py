"""The second worker: turns new assertions into edges."""

from graphapp.derive.edges import Triple, derive_edges
from graphapp.models import Assertion
from memory.jobs.stages import Batch, Commit
from memory.models import Subject


def prepare_relating(batch: Batch) -> Commit:
    return relate_assertions


def relate_assertions(subject: Subject) -> None:
    unrelated = Assertion.objects.filter(subject=subject, related=False)
    if touched := [Triple(*row) for row in unrelated.values_list("from_node", "type", "to_node").distinct()]:
        derive_edges(subject, touched)
        unrelated.update(related=True)
