"""Where memories and facts came from, in words, read in a fixed number of queries."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from graphapp.models import API, IMPORT, OPERATOR, Assertion
from graphapp.query.graph_json import describe_assertion
from memory.content.by_hand import find_writers
from memory.models import Memory, Message, Subject, unexpired, with_links
from shirube_site.console.listing import name_actors
from shirube_site.console.routing import ConsoleRequest, url_for

# Of a memory that was said many times, this many of the latest messages are read.
MESSAGES = 3
STATED = {OPERATOR: "Stated by staff", API: "Stated by an app", IMPORT: "Imported"}


@dataclass(frozen=True)
class Origin:
    words: str
    at: datetime
    url: str = ""
    quote: str = ""


def select_memories(subject: Subject) -> QuerySet[Memory]:
    return with_links(Memory.objects.filter(unexpired(), subject=subject)).select_related("contributor")


def link_memory(request: ConsoleRequest, memory: Memory) -> str:
    return f"{url_for(request, 'subject_memories', memory.subject_id)}?memory={memory.id}"


def _credit(speaker: str) -> str:
    return f"Said by {speaker}" if speaker else "Said in a conversation"


class Origins:
    """Of memories that were read by `select_memories`."""

    def __init__(self, request: ConsoleRequest, subject: Subject, memories: Collection[Memory]) -> None:
        self._request = request
        said = [each for memory in memories for each in memory.source_ids[-MESSAGES:]]
        self.messages = Message.objects.filter(unexpired()).in_bulk(said)
        self._writers = find_writers(subject, [memory for memory in memories if not memory.extractor])
        self._names = name_actors(actor for actor, _ in self._writers.values())

    def list_messages(self, memory: Memory) -> list[Message]:
        return [self.messages[each] for each in memory.source_ids[-MESSAGES:] if each in self.messages]

    def trace(self, memory: Memory) -> Origin:
        if memory.document_id:
            url = url_for(self._request, "document", memory.document_id)
            return Origin(f"From {memory.metadata.get(Memory.DOCUMENT, 'a document')}", memory.created_at, url)
        if not memory.extractor:
            return Origin(self._name_writer(memory), memory.said_at)
        if not (messages := self.list_messages(memory)):
            return Origin("From a message that has expired", memory.created_at)
        last = messages[-1]
        url = url_for(self._request, "turn", last.id)
        if memory.is_summary:
            return Origin("Summary of a conversation", last.created_at, url)
        # A quotation is the sentence itself.
        return Origin(_credit(last.name), last.created_at, url, "" if memory.is_quote else last.content)

    def _name_writer(self, memory: Memory) -> str:
        if memory.id in self._writers:
            actor, edited = self._writers[memory.id]
            return f"{'Reworded' if edited else 'Saved'} by {self._names[actor]}"
        if memory.contributor:
            return f"Saved by {memory.contributor.user_id}"
        return f"Saved by the agent {memory.agent_id}" if memory.agent_id else "Saved directly"


def trace_assertion(request: ConsoleRequest, assertion: Assertion) -> Origin:
    quote, at = describe_assertion(assertion)["quote"], assertion.said_at
    if quote is None:
        had_source = assertion.end > 0
        return Origin("Its sentence has expired" if had_source else STATED.get(assertion.extractor, "Imported"), at)
    if assertion.memory:
        words = "From a document" if assertion.memory.document_id else "From a memory"
        return Origin(words, at, link_memory(request, assertion.memory), quote)
    return Origin(_credit(assertion.speaker), at, url_for(request, "turn", assertion.message_id), quote)
