"""Agents, their runs, and their answers in OpenAI's Responses protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from shirube_client import calls
from shirube_client.binding import Resource, Via, answer, events, pages
from shirube_client.calls import Call, segment
from shirube_client.options import AgentChanges, AgentOptions
from shirube_client.types import Agent, Run, RunEvent, RunRecord, RunStatus, RunSummary

# What a model may take, on top of the client's timeout.
MODEL_SECONDS = 120


def _ask_model(path: str, idempotency_key: str | None, remember: bool, /, **body: Any) -> Call[Any]:
    headers = {} if remember else {"Shirube-Store": "false"}
    call = calls.create(path, idempotency_key, **body)
    return replace(call, waits=MODEL_SECONDS, headers=headers, streams=body.get("stream", False))


def _start_run(name: str, idempotency_key: str | None, store: bool, **body: Any) -> Call[Any]:
    return _ask_model(f"/agents/{segment(name)}/runs", idempotency_key, store, **body)


class Agents(Resource[Via]):
    @answer
    def create(
        self, name: str, instructions: str, *, idempotency_key: str | None = None, **options: Unpack[AgentOptions]
    ) -> Call[Agent]:
        """Each of `graph`, `memory`, `sessions` and `tools` is off unless it is set.

        `options` is added to each request to the model, such as `{"reasoning_effort": "none"}`.
        """
        return calls.create("/agents", idempotency_key, name=name, instructions=instructions, **options)

    @pages
    def list(self, *, page_size: int | None = None) -> Call[Agent]:
        return calls.get("/agents", limit=page_size)

    @answer
    def get(self, name: str) -> Call[Agent]:
        return calls.get(f"/agents/{segment(name)}")

    @answer
    def update(self, name: str, /, **changes: Unpack[AgentChanges]) -> Call[Agent]:
        return replace(calls.patch(f"/agents/{segment(name)}", **changes), repeatable="name" not in changes)

    @answer
    def delete(self, name: str) -> Call[None]:
        return calls.delete(f"/agents/{segment(name)}")

    @answer
    def run(
        self,
        name: str,
        prompt: str,
        *,
        user_id: str,
        session_id: str | None = None,
        idempotency_key: str | None = None,
        store: bool = True,
    ) -> Call[Run]:
        """Answer a prompt with what is remembered, and store the exchange unless `store` is false."""
        return _start_run(name, idempotency_key, store, prompt=prompt, user_id=user_id, session_id=session_id)

    @events
    def stream(
        self,
        name: str,
        prompt: str,
        *,
        user_id: str,
        session_id: str | None = None,
        idempotency_key: str | None = None,
        store: bool = True,
    ) -> Call[RunEvent]:
        """A run as it happens, with `done` last. It starts at the first read, and closing it cancels the model call."""
        return _start_run(
            name, idempotency_key, store, prompt=prompt, user_id=user_id, session_id=session_id, stream=True
        )


class Responses(Resource[Via]):
    """`fields` are the protocol's own, such as `tools`. With `remember=False` nothing at all is stored."""

    @answer
    def create(
        self,
        model: str,
        input: str | Sequence[Mapping[str, Any]],
        *,
        user: str,
        remember: bool = True,
        idempotency_key: str | None = None,
        **fields: Any,
    ) -> Call[dict[str, Any]]:
        """`model` is an agent's name, and `user` the `user_id`."""
        return _ask_model("/responses", idempotency_key, remember, model=model, input=input, user=user, **fields)

    @events
    def stream(
        self,
        model: str,
        input: str | Sequence[Mapping[str, Any]],
        *,
        user: str,
        remember: bool = True,
        idempotency_key: str | None = None,
        **fields: Any,
    ) -> Call[dict[str, Any]]:
        """The protocol's events. The last has the whole `response`."""
        body = fields | {"model": model, "input": input, "user": user, "stream": True}
        return _ask_model("/responses", idempotency_key, remember, **body)


class Runs(Resource[Via]):
    """The scrubbed records of runs."""

    @pages
    def list(
        self,
        *,
        agent: str | None = None,
        user_id: str | None = None,
        status: RunStatus | None = None,
        page_size: int | None = None,
    ) -> Call[RunSummary]:
        return calls.get("/runs", agent=agent, user_id=user_id, status=status, limit=page_size)

    @answer
    def get(self, run_id: str) -> Call[RunRecord]:
        return calls.get(f"/runs/{segment(run_id)}")
