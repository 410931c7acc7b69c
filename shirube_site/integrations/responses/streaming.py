"""A response as a stream of numbered events."""

from typing import Any

from memory.lib.errors import Conflict
from memory.providers.answers import Json
from shirube_site.agents.active_run import ActiveRun
from shirube_site.agents.runs import CANCELLATIONS
from shirube_site.integrations.responses.output_items import (
    describe_begun,
    describe_item,
    describe_part,
    read_reasoning_text,
)
from shirube_site.web.detached import Events

# By a part's type: the type of its item, the name of its text's events, and the field that holds the text.
PARTS = {
    "summary_text": ("reasoning", "reasoning_summary_text", "text"),
    "output_text": ("message", "output_text", "text"),
    "refusal": ("message", "refusal", "refusal"),
}
# By an item's type: the field that holds its parts, and the name of their events.
HOLDERS = {"reasoning": ("summary", "reasoning_summary_part"), "message": ("content", "content_part")}
# A failed response may have only OpenAI's codes. The `error` event before it has Shirube's.
FAILURES = {"rate_limit_error": "rate_limit_exceeded", "invalid_request_error": "invalid_prompt"}
EVENT_NAMES = (
    "error",
    *(f"response.{state}" for state in ("created", "in_progress", "completed", "incomplete", "failed")),
    *(
        f"response.{name}.{step}"
        for name in ("output_item", "content_part", "reasoning_summary_part")
        for step in ("added", "done")
    ),
    *(
        f"response.{name}.{step}"
        for name in ("output_text", "refusal", "reasoning_summary_text", "function_call_arguments")
        for step in ("delta", "done")
    ),
)


class ResponseEvents:
    """Text is passed on as it comes. Calls, and the end of each item, wait until the exchange is stored."""

    def __init__(self, events: Events, active: ActiveRun | None, *, echo: Json) -> None:
        self._events, self._active, self._echo = events, active, echo
        self._sent = 0
        self._response: Json = {}
        self._items: list[Json] = []
        # The part that is being written, with the fields that say where it is.
        self._open: tuple[Json, Json] | None = None
        events.send_error = self._fail

    async def hear_chunk(self, chunk: Json) -> None:
        assert self._active
        for delta in (choice["delta"] for choice in chunk["choices"]):
            texts = [read_reasoning_text(delta), delta.get("content"), delta.get("refusal")]
            for kind, text in zip(PARTS, texts, strict=True):
                if text:
                    await self._begin(self._echo | describe_begun(self._active))
                    await self._write(describe_item(self._active.run, PARTS[kind][0], []), kind, text)

    async def hear_tool(self, call: Json) -> None:
        """A client would try to carry out any call that it was shown."""

    async def end(self, body: Json) -> None:
        await self._begin(body | {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None})
        if body["id"] != self._response["id"]:
            # What was streamed is not what was stored, and could not be continued.
            raise Conflict(f"{CANCELLATIONS['repeated']} Send this one again for its answer.", code="repeated")
        await self._close_part()
        whole = {item["id"]: item for item in body["output"]}
        for at, item in enumerate(self._items):
            await self._finish_item(at, whole.pop(item["id"], item))
        for item in whole.values():
            await self._send_whole(item)
        await self._send(f"response.{body['status']}", response=body | {"output": self._items})

    async def _fail(self, body: Json) -> None:
        """The error is there twice: flat, as OpenAI documents it, and nested, as its Python client raises it."""
        error = body["error"]
        await self._send("error", **body, **{name: error[name] for name in ("code", "message", "param")})
        failure = {"code": FAILURES.get(error["type"], "server_error"), "message": error["message"]}
        failed = {"status": "failed", "error": failure, "output": self._items}
        await self._send("response.failed", response=self._response | failed)

    async def _begin(self, response: Json) -> None:
        """Not before there is something to say, so that a provider's refusal can still have its own status."""
        if not self._response:
            self._response = response
            await self._send("response.created", response=response)
            await self._send("response.in_progress", response=response)

    async def _send_whole(self, item: Json) -> None:
        if item["type"] == "function_call":
            at = await self._add_item(item | {"arguments": "", "status": "in_progress"})
            place, arguments = {"item_id": item["id"], "output_index": at}, item["arguments"]
            await self._send("response.function_call_arguments.delta", **place, delta=arguments)
            await self._send("response.function_call_arguments.done", **place, name=item["name"], arguments=arguments)
        else:
            holder, _ = HOLDERS[item["type"]]
            at = await self._add_item(item | {holder: []})
            for part in item[holder]:
                await self._write(item, part["type"], part[PARTS[part["type"]][2]])
            await self._close_part()
        await self._finish_item(at, item)

    async def _add_item(self, empty: Json) -> int:
        ids = [item["id"] for item in self._items]
        if empty["id"] in ids:
            return ids.index(empty["id"])
        self._items.append(empty)
        await self._send("response.output_item.added", output_index=len(ids), item=empty)
        return len(ids)

    async def _finish_item(self, at: int, whole: Json) -> None:
        """Its parts stay as they were streamed."""
        streamed = self._items[at]
        self._items[at] = whole | {holder: streamed[holder] for holder, _ in HOLDERS.values() if holder in streamed}
        await self._send("response.output_item.done", output_index=at, item=self._items[at])

    async def _write(self, item: Json, kind: str, text: str) -> None:
        (holder, part_events), (_, text_events, field) = HOLDERS[item["type"]], PARTS[kind]
        if self._open is None or self._open[0]["type"] != kind:
            await self._close_part()
            at = await self._add_item(item)
            parts, part = self._items[at][holder], describe_part(kind, "")
            self._open = part, {"item_id": item["id"], "output_index": at, f"{holder}_index": len(parts)}
            parts.append(part)
            await self._send(f"response.{part_events}.added", **self._open[1], part=part)
        part, place = self._open
        part[field] += text
        await self._send(f"response.{text_events}.delta", **place, **_list_logprobs(part), delta=text)

    async def _close_part(self) -> None:
        if self._open:
            (part, place), self._open = self._open, None
            item_type, text_events, field = PARTS[part["type"]]
            await self._send(f"response.{text_events}.done", **place, **_list_logprobs(part), **{field: part[field]})
            await self._send(f"response.{HOLDERS[item_type][1]}.done", **place, part=part)

    async def _send(self, name: str, /, **fields: Any) -> None:
        self._sent += 1
        await self._events.send({"type": name, "sequence_number": self._sent - 1, **fields}, name)


def _list_logprobs(part: Json) -> Json:
    """The events of an answer's text must have the field."""
    return {"logprobs": []} if "logprobs" in part else {}
