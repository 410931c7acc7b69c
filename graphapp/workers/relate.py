"""The second worker: turns new assertions into edges."""

from functools import partial

from graphapp.derive.edges import Triple, derive_edges
from graphapp.models import Assertion, Edge
from memory.jobs.stages import Batch, Commit
from memory.models import Subject


def prepare_relating(batch: Batch) -> Commit:
    return partial(relate_assertions, bulk=batch.bulk)


def relate_assertions(subject: Subject, *, bulk: bool = False) -> None:
    unrelated = Assertion.objects.filter(subject=subject, related=False)
    touched = [Triple(*row) for row in unrelated.values_list(*Triple._fields).distinct()]
    if bulk:
        # Reading old messages again can add memories and no assertion. One that tells of an ended fact is replaced.
        ended = Edge.objects.filter(subject=subject).exclude(valid_to=None)
        touched += [Triple(*row) for row in ended.values_list(*Triple._fields)]
    if touched:
        derive_edges(subject, touched)
        unrelated.update(related=True)
