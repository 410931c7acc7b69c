"""The OpenAPI descriptions of what `content_json` makes. Responses are plain dictionaries, which is faster."""

from typing import Any

from rest_framework import serializers as s

from memory.lib.categories import CATEGORIES
from memory.models import Job, Memory, Message


class Output(s.Serializer[Any]):
    pass


class SourceOut(Output):
    id = s.UUIDField()
    content = s.CharField(allow_blank=True)
    type = s.ChoiceField(Memory.Type.values)
    scope = s.ChoiceField(["user", "shared"])
    agent_id = s.CharField(allow_null=True)
    metadata = s.DictField()
    created_at = s.DateTimeField()
    expires_at = s.DateTimeField(allow_null=True)


class MemoryOut(SourceOut):
    updated_at = s.DateTimeField(allow_null=True)
    access_count = s.IntegerField()
    inferred = s.BooleanField(help_text="An extractor drew it from a message.")
    extractor = s.CharField(allow_null=True)
    category = s.ChoiceField(CATEGORIES)
    pinned = s.BooleanField()
    event_date = s.DateField(allow_null=True, help_text="The day that the text speaks of, if it names one.")
    sources = s.ListField(child=s.UUIDField(), help_text="The stored messages that an inferred memory came from.")
    replaces = s.UUIDField(allow_null=True, help_text="The memory that this one replaced. Of several, the latest.")
    replaces_all = s.ListField(child=s.UUIDField())
    replaced_by = s.UUIDField(allow_null=True, help_text="Null while the memory is current.")
    document_id = s.UUIDField(allow_null=True, help_text="The document that it is a section of.")


class MessageOut(SourceOut):
    role = s.ChoiceField(Message.Role.values)
    name = s.CharField(allow_null=True)
    session_id = s.CharField()


class HitOut(SourceOut):
    kind = s.ChoiceField(["memory", "message"])
    score = s.FloatField()
    explain = s.DictField(child=s.FloatField(), required=False)
    updated_at = s.DateTimeField(allow_null=True, required=False)
    access_count = s.IntegerField(required=False)
    inferred = s.BooleanField(required=False)
    extractor = s.CharField(allow_null=True, required=False)
    category = s.ChoiceField(CATEGORIES, required=False)
    pinned = s.BooleanField(required=False)
    event_date = s.DateField(allow_null=True, required=False)
    sources = s.ListField(child=s.UUIDField(), help_text="Empty unless it is an inferred memory.")
    replaces = s.UUIDField(allow_null=True, required=False)
    replaces_all = s.ListField(child=s.UUIDField(), required=False)
    replaced_by = s.UUIDField(allow_null=True, required=False)
    document_id = s.UUIDField(allow_null=True, required=False)
    role = s.ChoiceField(Message.Role.values, required=False)
    name = s.CharField(allow_null=True, required=False)
    session_id = s.CharField(required=False)


class JobOut(Output):
    id = s.UUIDField()
    status = s.ChoiceField(Job.Status.values)
    stage = s.CharField(allow_blank=True, help_text="Where it is waiting, or where it died.")
    tries = s.IntegerField()
    error = s.CharField(allow_null=True)
    fallback = s.BooleanField(help_text="The local extractor read some or all of it in the model's place.")
    fallback_cause = s.CharField(allow_null=True)


def warnings_field() -> s.ListField:
    return s.ListField(child=s.CharField(), help_text="A code for each fallback or cut that shaped this answer.")
