from dataclasses import replace
from typing import Any
from uuid import UUID, uuid4

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Id, Input, Metadata, Text, Time, Write
from memory.api.outputs import Output
from memory.api.waiting import respond_to_write
from memory.content.deletion import delete_source
from memory.content.idempotency import ErasedSince, Outcome
from memory.content.messages import StoredMessages, scrub_messages, store_messages
from memory.content.new_sources import NewMessage
from memory.lib.limits import MAX_ID_CHARS, MAX_MESSAGES
from memory.models import Job, Message


class MessageIn(Input):
    role = s.ChoiceField(Message.Role.values)
    content = Text(allow_blank=True)
    name = Text(max_length=MAX_ID_CHARS, allow_blank=True, required=False, help_text="Who spoke, if several people do.")
    created_at = Time(required=False, help_text="When it was said. Now, by default.")
    metadata = Metadata(required=False)


class MessagesIn(Write):
    messages = s.ListSerializer[Any](child=MessageIn(), allow_empty=False, max_length=MAX_MESSAGES)
    session_id = Id(required=False, help_text="Your own id for the thread. A new session, by default.")


class MessagesOut(Output):
    job_id = s.UUIDField(allow_null=True, help_text="Null if every message was skipped.")
    status = s.ChoiceField(Job.Status.values)
    session_id = s.CharField(allow_null=True)
    message_ids = s.ListField(child=s.UUIDField(allow_null=True))
    skipped = s.IntegerField(help_text="Messages from before their subject was erased. Their ids are null.")


def _describe(stored: StoredMessages) -> Outcome:
    body = {
        "job_id": stored.job_id and str(stored.job_id),
        "status": Job.Status.QUEUED.value if stored.job_id else Job.Status.DONE.value,
        "session_id": stored.session_id,
        "message_ids": [message and str(message.id) for message in stored.messages],
        "skipped": stored.messages.count(None),
    }
    if stored.job_id is None:
        return Outcome(200, body, replay_body=body | {"session_id": None})
    return Outcome(202, body, stored.author)


def _say_if_done(outcome: Outcome) -> Outcome:
    return replace(outcome, status=200 if outcome.body["status"] == Job.Status.DONE else 202)


class MessagesView(ApiView):
    scopes = {"post": "write"}

    @extend_schema(request=MessagesIn, responses={202: MessagesOut, 200: MessagesOut})
    def post(self, request: Request) -> HttpResponse:
        """Scrub and store some turns of a conversation, and queue them for embedding and the graph."""
        data = self.read_body(MessagesIn)
        wait = data.pop("wait")
        common = {name: data.pop(name) for name in ("session_id", "agent_id") if name in data}
        data["messages"] = [NewMessage(**message, **common) for message in data["messages"]]
        # Before an Idempotency-Key opens the transaction.
        scrub_messages(self.actor.tenant, data["user_id"], data["messages"], shared=data["shared"])

        try:
            outcome = self.create_once(lambda: _describe(store_messages(actor=self.actor, **data)))
        except ErasedSince:  # They are from before the erasure, and so are skipped as if they were dated.
            session_id = data["messages"][0].session_id or str(uuid4())
            outcome = _describe(StoredMessages([None] * len(data["messages"]), session_id))
        return respond_to_write(self, outcome, wait=wait, amend=_say_if_done)


class MessageView(ApiView):
    scopes = {"delete": "write"}

    @extend_schema(responses={204: None})
    def delete(self, request: Request, message_id: UUID) -> Response:
        """Delete the message, and the facts that rested on it alone."""
        delete_source(actor=self.actor, model=Message, source_id=message_id)
        return Response(status=204)
