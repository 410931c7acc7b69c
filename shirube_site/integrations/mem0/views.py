"""The routes that mem0's `MemoryClient` calls."""

from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from memory.api.base import ANY_SCOPE, ApiView, respond
from memory.api.errors import explain_exception, request_id
from memory.api.fields import Input
from memory.compliance.fulfilment import forget_user
from memory.compliance.request_json import describe_receipt
from memory.content.bulk_deletion import delete_memories
from memory.content.deletion import delete_source
from memory.content.idempotency import Outcome
from memory.jobs.status import read_job
from memory.lib.errors import Conflict
from memory.models import Job, Memory, PrivacyRequest, unexpired
from memory.tenancy.scope import tenant_scope
from shirube_site.integrations.mem0 import inputs, memory_json
from shirube_site.integrations.mem0.entities import is_id, list_entities
from shirube_site.integrations.mem0.filters import read_filter
from shirube_site.integrations.mem0.searching import search_memories
from shirube_site.integrations.mem0.writing import (
    add_messages,
    assign_categories,
    find_own_memory,
    lock_owners,
    update_memory,
)

EVENT_STATUS = {"queued": "PENDING", "running": "RUNNING", "done": "SUCCEEDED", "dead": "FAILED"}


class Mem0View(ApiView):
    auth_schemes = ("token", "bearer")
    http_method_names = ["get", "post", "put", "delete"]
    schema = None
    # The methods that read the query string. For the others, anything in it is an option that would go unheeded.
    reads_query: tuple[str, ...] = ()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in self.reads_query:
            self.read_query(Input)

    def handle_exception(self, exc: Exception) -> Response:
        rid = request_id(self.request)
        problem = explain_exception(exc, rid)
        body = {"detail": problem.message, "code": problem.code, "request_id": rid}
        return Response(body, problem.status, headers=problem.headers)

    def read_condition(self, data: dict[str, Any], *others: dict[str, Any]) -> Q:
        metadata = {"metadata": data["metadata"]} if data["metadata"] else {}
        return read_filter(self.actor.tenant, data["filters"], metadata, *others)


class PingView(Mem0View):
    scopes = {"get": ANY_SCOPE}

    def get(self, request: Request) -> Response:
        tenant_id = str(self.actor.tenant.id)
        return Response({"status": "ok", "org_id": tenant_id, "project_id": tenant_id, "user_email": None})


class AddView(Mem0View):
    scopes = {"post": "write"}

    def post(self, request: Request) -> Response:
        data = self.read_body(inputs.AddIn)

        def write() -> Outcome:
            added = add_messages(
                actor=self.actor,
                messages=data["messages"],
                ids=data["ids"],
                metadata=data["metadata"],
                created_at=data["timestamp"],
                expires_at=data["expiration_date"],
            )
            body = {
                "message": "Stored. Facts are drawn in the background.",
                "status": "PENDING",
                "event_id": str(added.event_id),
                "results": [memory_json.describe_added(memory) for memory in added.memories],
                "skipped": added.skipped,
            }
            return Outcome(200, body, added.subject, [memory.id for memory in added.memories])

        return respond(self.create_once(write))


class EventView(Mem0View):
    scopes = {"get": "read"}

    def get(self, request: Request, event_id: UUID) -> Response:
        job = read_job(actor=self.actor, ticket=event_id)
        with tenant_scope(self.actor.tenant.id):
            ids = {each for row in Job.objects.filter(ticket=event_id) for each in row.source_ids}
            memories = Memory.objects.filter(unexpired(), id__in=ids).exclude(subject=self.actor.tenant.id)
            results = [
                memory_json.describe_added(each) for each in memories.select_related("subject").order_by("sequence")
            ]
        status = EVENT_STATUS[job.status]
        return Response({"id": event_id, "event_type": "ADD", "status": status, "error": job.error, "results": results})


class SearchView(Mem0View):
    scopes = {"post": "read"}

    def post(self, request: Request) -> Response:
        data = self.read_body(inputs.SearchIn)
        recall = search_memories(
            actor=self.actor,
            query=data["query"],
            condition=self.read_condition(data),
            limit=data["limit"],
            min_score=data["threshold"],
        )
        results = [
            memory_json.keep_fields(memory_json.describe(hit.source) | {"score": round(hit.score, 6)}, data["fields"])
            for hit in recall.hits
            if isinstance(hit.source, Memory)
        ]
        return Response({"results": results, "warnings": recall.warnings})


class ListView(Mem0View):
    scopes = {"post": "read"}
    reads_query = ("POST",)

    def post(self, request: Request) -> Response:
        data, query = self.read_body(inputs.ListIn), self.read_query(inputs.PageIn)
        page, size = query["page"], query["page_size"]
        bounds = {"start_date": "gte", "end_date": "lte"}
        condition = self.read_condition(data, *({"created_at": {bounds[n]: data[n]}} for n in bounds if n in data))
        with tenant_scope(self.actor.tenant.id):
            memories = Memory.objects.filter(unexpired(), condition)
            rows = memories.select_related("subject").order_by("-created_at", "-sequence", "-id")
            count, shown = memories.count(), list(rows[(page - 1) * size : page * size])
        url = request.build_absolute_uri()
        return Response(
            {
                "count": count,
                "next": replace_query_param(url, "page", page + 1) if page * size < count else None,
                "previous": replace_query_param(url, "page", page - 1) if page > 1 else None,
                "results": [memory_json.keep_fields(memory_json.describe(memory), data["fields"]) for memory in shown],
            }
        )


class DeleteAllView(Mem0View):
    scopes = {"delete": "write"}
    reads_query = ("DELETE",)

    def delete(self, request: Request) -> Response:
        query = self.read_deletion_query(inputs.DeleteAllIn)
        filters = {"AND": [query.pop("filters")]} if "filters" in query else None
        condition = read_filter(self.actor.tenant, filters, query, deleting=True)
        return _report_deleted(delete_memories(actor=self.actor, condition=condition))


class MemoryView(Mem0View):
    scopes = {"get": "read", "put": "write", "delete": "write"}

    def get(self, request: Request, memory_id: UUID) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return Response(memory_json.describe(find_own_memory(memory_id)))

    def put(self, request: Request, memory_id: UUID) -> Response:
        memory = update_memory(actor=self.actor, memory_id=memory_id, changes=self.read_body(inputs.UpdateIn))
        return Response(memory_json.describe(memory) | {"text": memory.content})

    def delete(self, request: Request, memory_id: UUID) -> Response:
        with tenant_scope(self.actor.tenant.id):
            delete_source(actor=self.actor, model=Memory, source_id=find_own_memory(memory_id).id)
        return _report_deleted(1)


class HistoryView(Mem0View):
    scopes = {"get": "read"}

    def get(self, request: Request, memory_id: UUID) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return Response(memory_json.describe_history(find_own_memory(memory_id)))


class BatchView(Mem0View):
    """All or none."""

    scopes = {"put": "write", "delete": "write"}

    def put(self, request: Request) -> Response:
        edits = self.read_body(inputs.BatchUpdateIn)["memories"]
        assign_categories(self.actor.tenant, edits)
        with tenant_scope(self.actor.tenant.id):
            lock_owners(edit["memory_id"] for edit in edits)
            for edit in edits:
                update_memory(actor=self.actor, memory_id=edit.pop("memory_id"), changes=edit)
        return Response({"message": "Updated.", "updated": len(edits)})

    def delete(self, request: Request) -> Response:
        ids = [item["memory_id"] for item in self.read_body(inputs.BatchDeleteIn)["memories"]]
        with tenant_scope(self.actor.tenant.id):
            lock_owners(ids)
            return _report_deleted(delete_memories(actor=self.actor, condition=Q(id__in=ids)))


class EntitiesView(Mem0View):
    scopes = {"get": "read"}

    def get(self, request: Request) -> Response:
        """In one page, because `reset()` deletes the first page and then reports that everything is gone."""
        with tenant_scope(self.actor.tenant.id):
            results = list(list_entities(self.actor.tenant))
        return Response({"count": len(results), "next": None, "previous": None, "results": results})


class UserView(Mem0View):
    scopes = {"delete": "erase"}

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
        return _report_deleted(delete_memories(actor=self.actor, condition=condition))


def _report_deleted(count: int) -> Response:
    return Response({"message": "Deleted.", "deleted": count})


@csrf_exempt
def not_found(request: HttpRequest) -> JsonResponse:
    detail = "No such memory, or a mem0 call that Shirube does not support."
    return JsonResponse({"detail": detail, "code": "not_found", "request_id": request_id(request)}, status=404)
