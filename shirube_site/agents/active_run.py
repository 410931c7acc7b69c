"""A run while it is under way: what the model is asked, and what has come of it so far."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import UUID

from memory.lib.text import clean_text
from memory.models import TokenUse
from memory.privacy.intake import scrub_for, scrub_once
from memory.privacy.scrubbing import Asked, Scrubbed
from memory.providers.answers import Answer, Json, read_call
from memory.providers.reasoning import EXTRA
from memory.providers.services import Service
from memory.providers.usage import count_call, read_token_counts
from memory.tenancy.actors import Actor
from shirube_site.agents.models import Agent, Run
from shirube_site.agents.records import lock_run_subject
from shirube_site.agents.tools import ToolResult
from shirube_site.context.fitting import Context
from shirube_site.context.reasons import Recalled

RECALL_ONLY = "recall-only"
BETWEEN_ROUNDS = "\n\n"
CHARS_PER_TOKEN = 4


@dataclass(repr=False)
class ActiveRun:
    actor: Actor
    agent: Agent
    run: Run
    user_id: str
    prompt: str
    # None makes the run recall-only.
    service: Service | None
    # If not, the run leaves only its record, with no text.
    stores: bool = True
    # What the turn before the prompt asked for.
    asked: Asked = ()
    context: Context = field(default_factory=Context)
    # The model's messages, and any options.
    request: Json = field(default_factory=dict)
    offers_tools: bool = False
    answers: list[Answer] = field(default_factory=list)
    # {name, arguments, result}. The caller's own tools have no result here.
    tool_calls: list[Json] = field(default_factory=list)
    sources: set[UUID] = field(default_factory=set)
    quotes_shared: bool = False
    edges: set[UUID] = field(default_factory=set)
    quotes_name: bool = False
    recalled: list[Recalled] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    timings: Counter[str] = field(default_factory=Counter)
    started: float = field(default_factory=time.monotonic)
    # An answer is kept as a message, as the run's output and for a retry. This has it scrubbed once.
    scrubbed: dict[str, Scrubbed] = field(default_factory=dict)
    _spent: list[dict[str, int]] = field(default_factory=list)
    _counted: int = 0

    @property
    def model(self) -> str:
        return self.answers[-1].model if self.answers else self.run.model

    @property
    def content(self) -> str:
        """What the model said in every round, since a stream has shown all of it."""
        return BETWEEN_ROUNDS.join(answer.content for answer in self.answers if answer.content)

    @property
    def output(self) -> str:
        return clean_text(self.content or "".join(answer.refusal for answer in self.answers)).strip()

    @property
    def usage(self) -> dict[str, int]:
        return {name: sum(spent[name] for spent in self._spent) for name in read_token_counts({})}

    def scrub(self, text: str) -> Scrubbed:
        return scrub_once(self.actor.tenant, text, self.scrubbed)

    def scrub_prompt(self) -> Scrubbed:
        return scrub_for(self.actor.tenant, self.prompt, self.asked) if self.asked else self.scrub(self.prompt)

    def is_for_caller(self, call: Json) -> bool:
        """A call to a tool that nobody offered is ours to answer, with an error."""
        theirs = {read_call(tool)[0] for tool in self.request.get("tools", [])}
        return not self.offers_tools or read_call(call)[0] in theirs

    @property
    def calls_for_caller(self) -> list[Json]:
        """Gemini signs only the first of several calls, and wants that back on the first. It may have been ours."""
        calls = list(self.answers[-1].calls.values())
        theirs = [call for call in calls if self.is_for_caller(call)]
        if theirs and EXTRA in calls[0]:
            theirs[0] = {EXTRA: calls[0][EXTRA]} | theirs[0]
        return theirs

    def lock_user_id(self) -> str:
        """Call it in the tenant's scope. Raises `SubjectErased` if the person has been erased since the run began."""
        subject = lock_run_subject(self.run, self.user_id)
        return (subject and subject.user_id) or self.user_id

    def quote(self, result: ToolResult, *, call: int | None = None) -> None:
        """`call` is the place in `tool_calls` of the one that gave the result."""
        self.recalled += (each if call is None else each | {"call": call} for each in result.recalled)
        self.sources.update(result.sources)
        self.quotes_shared |= result.quotes_shared
        self.edges.update(result.edges)
        self.quotes_name |= result.quotes_name

    @property
    def quoted(self) -> set[UUID]:
        """What the stored response of a closed run rests on."""
        return {*self.sources, *(self.run.grounds or ())}

    def warn(self, *codes: str) -> None:
        self.warnings = list(dict.fromkeys([*self.warnings, *codes]))

    def mark_time(self, name: str) -> None:
        self.timings.setdefault(name, round((time.monotonic() - self.started) * 1000))

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self.timings[name] += round((time.monotonic() - started) * 1000)

    def note_call(self, answer: Answer, *, refused: bool) -> None:
        """Where the provider gave no count, it is estimated. Otherwise leaving early would get round the quota."""
        usage = answer.usage
        if not usage and not refused:
            asked = math.ceil(_count_characters(self.request) / CHARS_PER_TOKEN)
            said = math.ceil(answer.characters / CHARS_PER_TOKEN)
            usage = {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said}
            self.warn("usage_estimated")
        self._spent.append(read_token_counts(usage))

    def count_calls(self) -> None:
        """Call it outside any transaction."""
        for usage in self._spent[self._counted :]:
            count_call(self.actor.tenant.id, TokenUse.Purpose.RUNS, self.run.model, usage)
            self._counted += 1


def read_text(message: Json) -> str:
    """A message's content is a string, a list of parts, or missing."""
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def _count_characters(request: Json) -> int:
    return sum(len(read_text(message)) for message in request["messages"]) + len(str(request.get("tools", "")))
