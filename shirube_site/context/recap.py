"""What the last conversation was about. Everything here runs inside a tenant scope."""

from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import F, Q, QuerySet

from memory.models import Inference, Memory, Message, Subject, Tenant, unexpired, with_links
from memory.recall.sources import Filters
from shirube_site.context.intent import asks_for_recap, is_small_talk

LATEST_TURNS = 200


def read_recap(
    tenant: Tenant, subject: Subject, filters: Filters, *, now: datetime, present: Collection[UUID]
) -> list[Message | Memory]:
    """Its summary, or else its turns, the main ones first. `present` has messages of the conversation in progress.

    A person's conversations include those that they sent to the shared scope.
    """
    kinds, theirs = filters.allowed_kinds(), Q(subject=subject) | Q(contributor=subject)
    turns = _read_last_turns(tenant, theirs, filters, now, present)
    summaries = Memory.objects.filter(
        unexpired(), filters.as_memory_condition(), theirs, metadata__has_key=Memory.SUMMARY
    )
    if turns:
        summaries = summaries.filter(id__in=Inference.objects.filter(message__in=turns[:1]).values("memory"))
    summaries = with_links(summaries.filter(extractor=Memory.Extractor.LLM)).order_by("-created_at")
    if "memory" in kinds and (summary := summaries.first()):
        return [summary]
    return _put_main_first(turns) if "message" in kinds else []


def _read_last_turns(
    tenant: Tenant, theirs: Q, filters: Filters, now: datetime, present: Collection[UUID]
) -> list[Message]:
    """The latest first. An app may keep one session for ever, so a conversation also ends where that has idled."""
    in_progress = Message.objects.filter(id__in=present).values("session")
    said: QuerySet[Message] = (
        Message.objects.filter(unexpired(), filters.as_condition(), theirs, created_at__lte=now)
        .filter(role__in=[Message.Role.USER, Message.Role.ASSISTANT])
        .exclude(session__in=in_progress, stored_at__gte=F("session__resumed_at"))
    )
    turns = [
        turn
        for turn in said.select_related("session").order_by("-created_at", "-sequence")[:LATEST_TURNS]
        if not (is_small_talk(turn.content) or asks_for_recap(turn.content))
    ]
    last = next((turn for turn in turns if turn.role == Message.Role.USER), None)
    idle = timedelta(hours=tenant.session_idle_hours)
    return [
        turn
        for turn in turns
        if last and turn.session_id == last.session_id and abs(turn.created_at - last.created_at) < idle
    ]


def _put_main_first(turns: list[Message]) -> list[Message | Memory]:
    """How it began and ended, then what the person said, the longest first, and then the replies."""
    asked = [turn for turn in turns if turn.role == Message.Role.USER]
    longest = sorted(asked, key=lambda turn: -len(turn.content))
    return list(dict.fromkeys([*asked[-1:], *asked[:1], *turns[:1], *longest, *turns]))
