"""What happens to the graph when a message or memory is deleted or rewritten."""

from collections.abc import Sequence
from uuid import UUID

from graphapp.derive.assertions import remove_assertions, resting_on
from graphapp.extraction.local import CONTEXT_TURNS
from graphapp.models import Assertion
from memory.content.inference import remove_borrowed_memories
from memory.content.sessions import said_after
from memory.jobs.queue import enqueue
from memory.models import Message, Subject


def retract_assertions(subject: Subject, source_ids: Sequence[UUID]) -> None:
    remove_assertions(subject, Assertion.objects.filter(resting_on(source_ids)))
    # The next turns may have leaned on what is going ("he owns beacon", "yes"), so they are read again without it.
    staying = Message.objects.exclude(id__in=source_ids).order_by("created_at", "sequence")
    going = Message.objects.filter(id__in=source_ids)
    following = {
        later.id
        for message in going.filter(session__in=staying.filter(session__in=going.values("session")).values("session"))
        for later in staying.filter(said_after(message), session=message.session_id)[:CONTEXT_TURNS]
    }
    if following:
        remove_borrowed_memories(subject, list(following), going)
        enqueue(subject, list(following), stages=["extract"])
