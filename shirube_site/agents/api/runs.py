from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView, respond
from memory.api.fields import Id, Input, Text
from memory.api.outputs import Output, warnings_field
from memory.errors import Invalid
from memory.privacy.idempotency import Outcome
from memory.privacy.intake import scrub_for
from shirube_site.agents.runs import answer_prompt, store_run


class RunIn(Input):
    user_id = Id()
    prompt = Text()
    session_id = Id(default=None)
    stream = s.BooleanField(default=False, help_text="Only false is accepted: runs do not stream yet.")


class RunOut(Output):
    id = s.UUIDField()
    output = s.CharField()
    model = s.CharField(help_text='"recall-only" if no provider is set up.')
    usage = s.DictField(child=s.IntegerField())
    session_id = s.CharField()
    job_id = s.UUIDField()
    warnings = warnings_field()

    def get_fields(self) -> dict[str, s.Field]:
        return super().get_fields() | {"context": s.CharField(allow_blank=True)}


class RunsView(ApiView):
    scopes = {"post": "write"}

    @extend_schema(request=RunIn, responses=RunOut)
    def post(self, request: Request, name: str) -> Response:
        """Answer a prompt with what is remembered, and store the exchange. It needs the `read` scope too."""
        data = self.read_body(RunIn)
        if data.pop("stream"):
            raise Invalid.field("stream", "Runs do not stream yet.")
        if (key := self.idempotency_key()) and (earlier := key.replay()):
            return respond(earlier)
        run = answer_prompt(actor=self.actor, agent_name=name, **data)

        def write() -> Outcome:
            stored = store_run(actor=self.actor, run=run)
            body = {
                "id": str(run.id),
                "output": run.completion.text,
                "model": run.completion.model,
                "context": run.context.text,
                "usage": run.completion.usage,
                "session_id": stored.session_id,
                "job_id": str(stored.job_id),
                "warnings": run.context.warnings + ["output_cut"] * (run.completion.finish_reason == "length"),
            }
            # The record is stored, so its copy of the answer is scrubbed.
            kept = scrub_for(self.actor.tenant, run.completion.text)
            return Outcome(200, body, stored.author, quotes_text=True, replay_body=body | {"output": kept})

        return respond(self.create_once(write))
