from dataclasses import asdict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.outputs import JobOut
from memory.jobs.retrying import retry_jobs
from memory.jobs.status import read_job


class JobView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(responses=JobOut)
    def get(self, request: Request, job_id: UUID) -> Response:
        """How a write's background work stands. A finished job is kept for seven days."""
        return Response(asdict(read_job(actor=self.actor, ticket=job_id)))


class JobRetryView(ApiView):
    scopes = {"post": "admin"}

    @extend_schema(request=None, responses=JobOut)
    def post(self, request: Request, job_id: UUID) -> Response:
        """Give a dead job three more tries."""
        retry_jobs(actor=self.actor, ticket=job_id)
        return Response(asdict(read_job(actor=self.actor, ticket=job_id)))
