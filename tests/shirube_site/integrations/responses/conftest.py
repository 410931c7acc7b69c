"""The real client, with its requests handed to Django in this process. All that it is sent must fit its own types."""

import json

import httpx2
import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

EVENT = TypeAdapter(ResponseStreamEvent)
WEATHER = {"type": "function", "name": "weather", "parameters": {"type": "object"}, "strict": False}


def read_events(reply):
    events = []
    for number, block in enumerate(reply.content.decode().strip().split("\n\n")):
        name, data = (line.partition(": ")[2] for line in block.split("\n"))
        event = EVENT.validate_json(data)
        assert (event.type, event.sequence_number) == (name, number)
        events.append(json.loads(data))
    return events


@pytest.fixture
def client(api):
    def forward(request):
        kept = {name: value for name, value in request.headers.items() if name.startswith(("idempotency", "shirube"))}
        reply = api.request(request.method, request.url.path, request.content, headers=kept)
        if reply["Content-Type"] == "text/event-stream":
            read_events(reply)
        elif reply.status_code == 200:
            Response.model_validate_json(reply.content)
        return httpx2.Response(reply.status_code, headers=dict(reply.headers), content=reply.content)

    transport = httpx2.Client(transport=httpx2.MockTransport(forward))
    return openai.OpenAI(base_url="http://127.0.0.1", api_key=api.key, http_client=transport, max_retries=0)


def ask(client, given, *, stream=False, after=None, **options):
    request = {"model": "helper", "user": "ada", "input": given, "previous_response_id": after and after.id} | options
    if not stream:
        return client.responses.create(**request)
    with client.responses.stream(**request) as events:
        *_, last = events
    return last.response


def answer_calls(response, output):
    calls = [item for item in response.output if item.type == "function_call"]
    return [{"type": "function_call_output", "call_id": call.call_id, "output": output} for call in calls]


def read_sent(model_server):
    """The last request's turns after the system message: ">" is the assistant, "(" a call and "=" its output."""
    marks = {"user": "", "assistant": ">", "tool": "=", "system": "!"}
    return [
        marks[turn["role"]]
        + (turn["content"] or "")
        + "".join(f"({call['function']['name']})" for call in turn.get("tool_calls", []))
        for turn in model_server.requests[-1]["messages"][1:]
    ]
