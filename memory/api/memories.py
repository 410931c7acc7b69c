from dataclasses import replace
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Id, Input, Metadata, MetadataInQuery, OneOrMoreIds, Scoped, Text, Time, Write
from memory.api.outputs import MemoryOut, Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.api.search import read_filters
from memory.api.waiting import respond_to_write
from memory.content.bulk_deletion import check_matchable, delete_memories, of_user
from memory.content.content_json import describe_labels, describe_memory, describe_version
from memory.content.deletion import delete_source
from memory.content.editing import edit_memory
from memory.content.idempotency import Outcome
from memory.content.memories import SavedMemory, find_memory, save_memory
from memory.lib.categories import CATEGORIES
from memory.models import Job, Memory, MemoryVersion, unexpired, with_links
from memory.recall.access_counts import store_accesses
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_scope


class MemoryIn(Write):
    content = Text()
    type = s.ChoiceField(Memory.Type.values, required=False, help_text="`long_term` by default.")
    metadata = Metadata(required=False)
    created_at = Time(required=False)
    expires_at = Time(
        required=False, allow_null=True, help_text="By default, the tenant's retention. In an edit, null means never."
    )
    category = s.ChoiceField(CATEGORIES, required=False, help_text="By default, it is assigned from the text.")
    pinned = s.BooleanField(required=False)
    event_date = s.DateField(
        required=False, allow_null=True, help_text="By default, the day that the text speaks of. Null means none."
    )
    replaces = OneOrMoreIds(
        required=False, help_text="Memories of the same subject that this makes untrue. In an edit, the whole list."
    )


class SavedMemoryOut(MemoryOut):
    job_id = s.UUIDField(allow_null=True, help_text="Null if nothing had to be queued.")
    status = s.ChoiceField(Job.Status.values, allow_null=True, help_text="The job's status.")


class MemoryFilters(Input):
    type = s.ChoiceField(Memory.Type.values, required=False)
    category = s.ChoiceField(CATEGORIES, required=False)
    agent_id = Id(required=False)
    since = Time(required=False)
    until = Time(required=False)
    metadata = MetadataInQuery(required=False, help_text="A JSON object that the metadata must contain.")


class MemoryQuery(Scoped, PageQuery, MemoryFilters):
    pass


class DeletionQuery(MemoryFilters):
    user_id = Id()


class DeletedOut(Output):
    deleted = s.IntegerField()


class VersionOut(Output):
    content = s.CharField()
    type = s.ChoiceField(Memory.Type.values)
    agent_id = s.CharField(allow_null=True)
    metadata = s.DictField()
    written_at = s.DateTimeField()
    current = s.BooleanField()


def _describe_saved(saved: SavedMemory) -> dict[str, Any]:
    job = {"job_id": saved.job_id and str(saved.job_id), "status": saved.job_id and Job.Status.QUEUED.value}
    with tenant_scope(saved.memory.tenant_id):
        return describe_memory(saved.memory) | job


class MemoryWriter(ApiView):
    def relabel(self, outcome: Outcome) -> Outcome:
        """Its facts may have replaced another memory during the wait."""
        with tenant_scope(self.actor.tenant.id):
            memory = with_links(Memory.objects.filter(id=outcome.body["id"])).first()
        return replace(outcome, body=outcome.body | describe_labels(memory)) if memory else outcome


class MemoriesView(MemoryWriter):
    scopes = {"get": "read", "post": "write", "delete": "write"}

    @extend_schema(parameters=[MemoryQuery], responses=page_of(MemoryOut))
    def get(self, request: Request) -> Response:
        """One subject's memories, or the shared ones, newest first."""
        query, tenant = self.read_query(MemoryQuery), self.actor.tenant
        store_accesses(tenant.id)
        with tenant_scope(tenant.id):
            subject = find_scope(query["user_id"], shared=query["shared"])
            condition = read_filters(tenant, query).as_memory_condition()
            memories = Memory.objects.filter(unexpired(), condition, subject=subject)
            return paginate(request, query, with_links(memories), describe_memory)

    @extend_schema(request=MemoryIn, responses={201: SavedMemoryOut, 200: SavedMemoryOut})
    def post(self, request: Request) -> HttpResponse:
        """Scrub and save one statement. An exact repeat answers 200 with the existing memory."""
        data = self.read_body(MemoryIn)
        wait = data.pop("wait")

        def write() -> Outcome:
            saved = save_memory(actor=self.actor, **data)
            return Outcome(201 if saved.created else 200, _describe_saved(saved), saved.author, [saved.memory.id])

        return respond_to_write(self, self.create_once(write), wait=wait, amend=self.relabel)

    @extend_schema(parameters=[DeletionQuery], responses={200: DeletedOut})
    def delete(self, request: Request) -> Response:
        """Delete one subject's memories, or those that pass the filters. Their messages stay."""
        query, tenant = self.read_deletion_query(DeletionQuery), self.actor.tenant
        filters = read_filters(tenant, query)
        for name in query.keys() & {"agent_id", "metadata"}:
            check_matchable(name, query[name], scrubbed=getattr(filters, name))
        condition = of_user(tenant, query["user_id"]) & filters.as_memory_condition()
        return Response({"deleted": delete_memories(actor=self.actor, condition=condition)})


class MemoryView(MemoryWriter):
    scopes = {"get": "read", "patch": "write", "delete": "write"}

    @extend_schema(responses=MemoryOut)
    def get(self, request: Request, memory_id: UUID) -> Response:
        store_accesses(self.actor.tenant.id)
        with tenant_scope(self.actor.tenant.id):
            return Response(describe_memory(find_memory(memory_id)))

    @extend_schema(request=MemoryIn, responses=SavedMemoryOut)
    def patch(self, request: Request, memory_id: UUID) -> HttpResponse:
        """Edit a memory, keeping what it was as history. Its facts are drawn again from the new text."""
        data = self.read_body(MemoryIn, partial=True)
        saved = edit_memory(
            actor=self.actor, memory_id=memory_id, changes=data, user_id=data.get("user_id"), shared=data.get("shared")
        )
        outcome = Outcome(200, _describe_saved(saved))
        return respond_to_write(self, outcome, wait=data.get("wait", False), amend=self.relabel)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, memory_id: UUID) -> Response:
        """Delete the memory, its history, and the facts that rested on it alone."""
        delete_source(actor=self.actor, model=Memory, source_id=memory_id)
        return Response(status=204)


class HistoryView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(parameters=[PageQuery], responses=page_of(VersionOut))
    def get(self, request: Request, memory_id: UUID) -> Response:
        """Each version of the memory, oldest first. The last is the current one."""
        with tenant_scope(self.actor.tenant.id):
            memory = find_memory(memory_id)
            earlier = MemoryVersion.objects.filter(memory=memory)
            page = paginate(request, self.read_query(PageQuery), earlier, describe_version, ("written_at", "id"))
        if page.data["next"] is None:
            page.data["results"].append(describe_version(memory))
        return page
