from functools import partial

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from memory.api.schema import describe_events
from shirube_site.agents.api.headers import STORE_PARAMETERS
from shirube_site.integrations.chat.answering import AnsweringView
from shirube_site.integrations.responses.parsing import ResponseIn, read_response_asking
from shirube_site.integrations.responses.responding import finish_response, prepare_response
from shirube_site.integrations.responses.streaming import EVENT_NAMES, ResponseEvents

EVENTS = describe_events(*EVENT_NAMES, data="The event as JSON, with its `type` and its `sequence_number`.")
RESPONSE = {
    "type": "object",
    "description": "OpenAI's response. It also repeats the request's options.",
    "properties": {
        "id": {"type": "string"},
        "object": {"type": "string", "enum": ["response"]},
        "created_at": {"type": "integer"},
        "model": {"type": "string"},
        "status": {"type": "string", "enum": ["completed", "incomplete"]},
        "output": {"type": "array", "items": {"type": "object"}},
        "usage": {"type": "object"},
        "shirube": {"type": "object"},
    },
    "required": ["id", "object", "created_at", "model", "status", "output", "usage", "shirube"],
}


class ResponsesView(AnsweringView):
    @extend_schema(
        request=ResponseIn,
        parameters=STORE_PARAMETERS,
        responses={(200, "application/json"): RESPONSE, (200, "text/event-stream"): EVENTS},
    )
    def post(self, request: Request) -> HttpResponse:
        """OpenAI's Responses protocol, with memory. `model` is an agent's name. It needs the `read` scope too."""
        asking = read_response_asking(dict(request.data), user_id=self.read_named_user())
        open_stream = partial(ResponseEvents, echo=asking.echo)
        return self.answer(asking, prepare_response, finish_response, open_stream, asking.echo)
