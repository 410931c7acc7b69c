"""The routes that list and delete users, agents, apps and runs."""

from rest_framework.exceptions import MethodNotAllowed
from rest_framework.request import Request
from rest_framework.response import Response

from memory.compliance.fulfilment import forget_user
from memory.compliance.request_json import describe_receipt
from memory.content.bulk_deletion import delete_memories
from memory.lib.errors import Conflict, NotFound
from memory.models import PrivacyRequest
from memory.tenancy.scope import tenant_scope
from shirube_site.integrations.mem0 import inputs
from shirube_site.integrations.mem0.base import UNSUPPORTED, Mem0View, report_deleted, respond_with_page
from shirube_site.integrations.mem0.entities import is_id, list_entities


class EntitiesView(Mem0View):
    scopes = {"get": "read"}
    reads_query = ("GET",)

    def get(self, request: Request) -> Response:
        """All, unless a page is asked for: `reset()` deletes one page and then reports that everything is gone."""
        query = self.read_query(inputs.PageIn)
        with tenant_scope(self.actor.tenant.id):
            entities = list(list_entities(self.actor.tenant))
        page, size = query["page"], query["page_size"] if request.query_params else len(entities)
        shown = entities[(page - 1) * size : page * size]
        return respond_with_page(request, shown, count=len(entities), page=page, size=size)


class UserView(Mem0View):
    scopes = {"delete": "erase"}

    def handle_exception(self, exc: Exception) -> Response:
        # A name may hold slashes, so the request for a user's profile comes here too.
        return super().handle_exception(NotFound(UNSUPPORTED) if isinstance(exc, MethodNotAllowed) else exc)

    def delete(self, request: Request, name: str) -> Response:
        """The client takes any 2xx for done, so an erasure that has to wait is answered as an error."""
        erasure = forget_user(actor=self.actor, **inputs.Ids().run_validation({"user_id": name}))
        if erasure.status != PrivacyRequest.Status.COMPLETED:
            waiting = erasure.status == PrivacyRequest.Status.VERIFIED
            state = "waits for a second approver" if waiting else f"is {erasure.status}. {erasure.error}".rstrip(". ")
            raise Conflict(f"Not erased yet: privacy request {erasure.id} {state}.", code="erasure_incomplete")
        return Response({"message": "Erased.", "receipt": describe_receipt(erasure)})


class GroupView(Mem0View):
    """An agent, app or run is only a label, so deleting it deletes the memories that have it."""

    scopes = {"delete": "write"}

    def delete(self, request: Request, name: str, field: str) -> Response:
        condition = is_id(self.actor.tenant, field, inputs.Ids().run_validation({field: name})[field])
        return report_deleted(delete_memories(actor=self.actor, condition=condition))
