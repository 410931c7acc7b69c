"""The routes that mem0's `MemoryClient` calls, except those of entities."""

from functools import partial
from uuid import UUID

from django.db.models import Q
from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ANY_SCOPE, respond
from memory.api.waiting import answer_after
from memory.content.bulk_deletion import delete_memories
from memory.content.deletion import delete_source
from memory.content.idempotency import Outcome
from memory.jobs.status import read_job
from memory.models import Job, Memory, unexpired
from memory.recall.access_counts import count_accesses
from memory.recall.search import Recall
from memory.tenancy.scope import tenant_scope
from shirube_site.integrations.mem0 import inputs, memory_json
from shirube_site.integrations.mem0.base import Mem0View, report_deleted, respond_with_page
from shirube_site.integrations.mem0.filters import read_filter
from shirube_site.integrations.mem0.searching import search_memories
from shirube_site.integrations.mem0.writing import (
    add_messages,
    assign_categories,
    delete_with_replaced,
    find_own_memory,
    lock_owners,
    update_memory,
)

EVENT_STATUS = {"queued": "PENDING", "running": "RUNNING", "done": "SUCCEEDED", "dead": "FAILED"}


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

    def post(self, request: Request) -> HttpResponse:
        data = self.read_body(inputs.SearchIn)
        search = partial(
            search_memories,
            actor=self.actor,
            query=data["query"],
            condition=self.read_condition(data),
            limit=data["limit"],
            min_score=data["threshold"],
            asked_on=data["reference_date"],
        )

        def answer(recall: Recall) -> Response:
            count_accesses(hit.source for hit in recall.hits)
            scored = [
                memory_json.describe(hit.source) | {"score": round(hit.score, 6)}
                for hit in recall.hits
                if isinstance(hit.source, Memory)
            ]
            results = [memory_json.keep_fields(each, data["fields"]) for each in scored]
            return Response({"results": results, "warnings": recall.warnings})

        recall, wait = search()
        # After a wait it searches afresh, because what it had found may have been erased meanwhile.
        return answer_after(self, wait, lambda: answer(search()[0])) if wait else answer(recall)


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
        results = [memory_json.keep_fields(memory_json.describe(memory), data["fields"]) for memory in shown]
        return respond_with_page(request, results, count=count, page=page, size=size)


class DeleteAllView(Mem0View):
    scopes = {"delete": "write"}
    reads_query = ("DELETE",)

    def delete(self, request: Request) -> Response:
        query = self.read_deletion_query(inputs.DeleteAllIn)
        filters = {"AND": [query.pop("filters")]} if "filters" in query else None
        condition = read_filter(self.actor.tenant, filters, query, deleting=True)
        return report_deleted(delete_memories(actor=self.actor, condition=condition))


class MemoryView(Mem0View):
    scopes = {"get": "read", "put": "write", "delete": "write"}
    reads_query = ("DELETE",)

    def get(self, request: Request, memory_id: UUID) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return Response(memory_json.describe(find_own_memory(memory_id)))

    def put(self, request: Request, memory_id: UUID) -> Response:
        memory = update_memory(actor=self.actor, memory_id=memory_id, changes=self.read_body(inputs.UpdateIn))
        return Response(memory_json.describe(memory) | {"text": memory.content})

    def delete(self, request: Request, memory_id: UUID) -> Response:
        if self.read_query(inputs.DeleteIn)["delete_linked"]:
            return report_deleted(delete_with_replaced(actor=self.actor, memory_id=memory_id))
        with tenant_scope(self.actor.tenant.id):
            delete_source(actor=self.actor, model=Memory, source_id=find_own_memory(memory_id).id)
        return report_deleted(1)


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
            return report_deleted(delete_memories(actor=self.actor, condition=Q(id__in=ids)))
