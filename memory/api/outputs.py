"""The OpenAPI descriptions of what `content_json` makes. Responses are plain dictionaries, which is faster."""

from typing import Any

from rest_framework import serializers as s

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
    inferred = s.BooleanField(help_text="A model drew it from a message.")
    extractor = s.CharField(allow_null=True)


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
