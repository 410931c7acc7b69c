from dataclasses import replace
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView, respond
from memory.api.fields import Metadata, Text, Time, Write
from memory.api.outputs import MemoryOut
from memory.jobs.progress import wait_for_job
from memory.memories import save_memory
from memory.models import Job, Memory
from memory.privacy.idempotency import Outcome
from memory.shapes import describe_memory


class MemoryIn(Write):
    content = Text()
    type = s.ChoiceField(Memory.Type.values, required=False, help_text="`long_term` by default.")
    metadata = Metadata(required=False)
    created_at = Time(required=False)
    expires_at = Time(required=False, help_text="By default, the tenant's retention for this type.")


class SavedMemoryOut(MemoryOut):
    job_id = s.UUIDField(allow_null=True, help_text="Null if nothing had to be queued.")
    status = s.ChoiceField(Job.Status.values, allow_null=True, help_text="The job's status.")


class MemoriesView(ApiView):
    scopes = {"post": "write"}

    @extend_schema(request=MemoryIn, responses={201: SavedMemoryOut, 200: SavedMemoryOut})
    def post(self, request: Request) -> Response:
        """Scrub and save one statement. An exact repeat answers 200 with the existing memory."""
        data = self.read_body(MemoryIn)
        wait = data.pop("wait")

        def write() -> Outcome:
            saved = save_memory(actor=self.actor, **data)
            body = describe_memory(saved.memory) | _describe_job(saved.job_id)
            return Outcome(201 if saved.created else 200, body, saved.author, quotes_text=True)

        outcome = self.create_once(write)
        if wait and outcome.body["job_id"]:
            status = wait_for_job(actor=self.actor, ticket=UUID(outcome.body["job_id"])).status
            outcome = replace(outcome, body=outcome.body | {"status": status})
        return respond(outcome)


def _describe_job(job_id: UUID | None) -> dict[str, str | None]:
    return {"job_id": str(job_id), "status": Job.Status.QUEUED.value} if job_id else {"job_id": None, "status": None}
