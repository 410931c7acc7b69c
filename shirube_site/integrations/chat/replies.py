"""Answers, chunks and errors in the shapes of the OpenAI protocol."""

import json
import math
from dataclasses import replace

from django.http import JsonResponse

from memory.api.errors import Problem, error_body, explain_exception
from memory.lib.errors import NotFound
from memory.privacy.intake import scrub_for, scrub_json_for
from memory.providers.answers import Json, read_call
from memory.providers.failures import BAD_REQUESTS, OutOfCredit, ProviderBusy, ProviderRefused
from memory.providers.reasoning import BLOCK_FIELDS
from shirube_site.agents.active_run import ActiveRun
from shirube_site.agents.toolbox import parse_arguments
from shirube_site.web.detached import Events

ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
# With the memory tools, these wait for the end of a stream. Whose tool a call is for shows only once its name is whole,
# and a client must send back the signed reasoning of the last round alone.
HELD_BACK = ("tool_calls", *BLOCK_FIELDS)
LASTING = ("token_quota_exceeded", "provider_missing")


def _describe_head(active: ActiveRun) -> Json:
    run = active.run
    return {"id": f"chatcmpl-{run.id.hex}", "created": int(run.created_at.timestamp()), "model": active.model}


def _settle_reason(active: ActiveRun, index: int) -> str:
    reason = active.answers[-1].finish_reasons[index]
    return "stop" if reason == "tool_calls" and active.offers_tools and not active.calls_for_caller else reason


def describe_completion(active: ActiveRun) -> Json:
    """The provider's last reply, without the calls to the memory tools, and with the text and tokens of all rounds."""
    answer = active.answers[-1]
    first, *others = answer.body.get("choices") or [{"index": 0, "message": {"refusal": answer.refusal or None}}]
    if active.offers_tools or not answer.body:
        message = {name: value for name, value in first["message"].items() if name != "tool_calls"}
        calls = active.calls_for_caller
        message |= answer.reasoning
        message |= {"role": "assistant", "content": active.content or (None if calls or answer.refusal else "")}
        first = first | {"message": message | ({"tool_calls": calls} if calls else {})}
    choices = [first | {"finish_reason": _settle_reason(active, 0)}, *others]
    usage = (answer.usage if len(active.answers) == 1 else {}) | active.usage
    return answer.body | _describe_head(active) | {"object": "chat.completion", "choices": choices, "usage": usage}


def describe_for_retry(active: ActiveRun, body: Json) -> Json:
    """A retry's copy is stored. So it is the first choice alone, scrubbed, with nothing that was deleted meanwhile."""
    tenant, first = active.actor.tenant, body["choices"][0]
    message: Json = {"role": "assistant", "content": ""}
    if active.run.text_removed_at:
        body = body | {"shirube": body["shirube"] | {"warnings": [*active.warnings, "text_removed"]}}
    else:
        for name in ("content", "refusal"):
            text = first["message"].get(name)
            message[name] = text and active.scrub(text)
        for call in active.calls_for_caller:
            name, arguments = read_call(call)
            if "custom" in call:
                inner = {"custom": {"name": name, "input": scrub_for(tenant, arguments)}}
            else:
                parsed = parse_arguments(arguments)
                kept = json.dumps(scrub_json_for(tenant, parsed)) if parsed else scrub_for(tenant, arguments)
                inner = {"function": {"name": name, "arguments": kept}}
            message.setdefault("tool_calls", []).append({"id": call.get("id"), "type": call.get("type"), **inner})
    choice = {"index": 0, "message": message, "finish_reason": first["finish_reason"]}
    return {name: body[name] for name in ("id", "object", "created", "model", "usage", "shirube")} | {
        "choices": [choice]
    }


class Chunks:
    """Passes a stream on. The chunk that ends it is held back until the exchange is stored."""

    def __init__(self, events: Events, active: ActiveRun | None, *, wants_usage: bool) -> None:
        self._events, self._active, self._wants_usage = events, active, wants_usage
        self._opened: set[int] = set()

    async def hear_chunk(self, chunk: Json) -> None:
        assert self._active
        choices = []
        for choice in chunk["choices"]:
            held = ("role", *HELD_BACK) if self._active.offers_tools else ("role",)
            delta = {name: value for name, value in choice["delta"].items() if name not in held}
            if any(delta.values()) or choice.get("logprobs"):
                choices.append(choice | {"delta": delta, "finish_reason": None})
        if choices:
            await self._send(chunk | _describe_head(self._active), choices)

    async def hear_tool(self, call: Json) -> None:
        """The protocol has no place for it."""

    async def end(self, body: Json) -> None:
        head = {name: body[name] for name in ("id", "created", "model")}
        first, active = body["choices"][0], self._active
        held = HELD_BACK if active and active.offers_tools else ()
        unsent = (name for name in first["message"] if name in held or not self._opened)
        rest = {name: first["message"][name] for name in unsent if name != "role"}
        if calls := rest.get("tool_calls"):
            rest["tool_calls"] = [call | {"index": at} for at, call in enumerate(calls)]
        if rest:
            await self._send(head, [{"index": 0, "delta": rest, "finish_reason": None}])
        reasons = (active.answers[-1].finish_reasons if active else {}) | {0: first["finish_reason"]}
        for index, reason in sorted(reasons.items()):
            await self._send(
                head | {"shirube": body["shirube"]}, [{"index": index, "delta": {}, "finish_reason": reason}]
            )
        if self._wants_usage:
            await self._send(head, [], body["usage"])
        await self._events.send("[DONE]")

    async def _send(self, head: Json, choices: list[Json], usage: Json | None = None) -> None:
        for choice in choices:
            # Once only, however many rounds there are: clients join the strings of all deltas.
            if choice["index"] not in self._opened:
                self._opened.add(choice["index"])
                choice["delta"] = {"role": "assistant"} | choice["delta"]
        chunk = head | {"object": "chat.completion.chunk", "choices": choices, "usage": usage}
        if not self._wants_usage:
            del chunk["usage"]
        await self._events.send(chunk)


def explain_to_client(request_id: str, error: Exception) -> JsonResponse:
    """Shirube's error, with the fields and the status from which an OpenAI client picks its exception."""
    problem = explain_exception(error, request_id)
    param = next(iter(problem.fields or ()), None)
    # The official clients try a 409, a 429 and any 5xx again. After an erasure, that would bring the person back.
    may_retry = problem.status != 409 and problem.code not in LASTING
    if isinstance(error, NotFound):
        problem, param = Problem(404, "model_not_found", "No agent has this name. GET /models lists them."), "model"
    elif isinstance(error, ProviderRefused):
        problem, param = _explain_refusal(problem, error), error.param or None
        may_pass = error.provider_status in (408, 409, 429) or error.provider_status >= 500
        may_retry = may_pass and not isinstance(error, OutOfCredit)
    kind = "server_error" if problem.status >= 500 else "invalid_request_error"
    body = error_body(problem.code, problem.message, request_id, problem.fields)
    body["error"] |= {"type": ERROR_TYPES.get(problem.status, kind), "param": param}
    headers = problem.headers | ({} if may_retry else {"X-Should-Retry": "false"})
    return JsonResponse(body, status=problem.status, headers=headers)


def _explain_refusal(problem: Problem, error: ProviderRefused) -> Problem:
    """A provider's 401 or 404 stays a 502: it is not about the caller's key or the agent's name."""
    if error.provider_status in BAD_REQUESTS:
        why = ", ".join(filter(None, [error.reason, error.param])) or f"status {error.provider_status}"
        return Problem(400, error.reason or "provider_refused", f"The model provider refused this request ({why}).")
    if isinstance(error, OutOfCredit):
        return Problem(429, error.reason, problem.message)
    pause = math.ceil(error.retry_after) if isinstance(error, ProviderBusy) else 0
    if error.provider_status == 429:
        return Problem(429, "provider_rate_limited", problem.message, retry_after=pause or 1)
    return replace(problem, retry_after=pause)
