"""The requests of the mem0 client. An option that is not listed here is refused by name."""

from typing import Any

from rest_framework import serializers as s

from memory.api.fields import Id, Input, Metadata, Text
from memory.lib.limits import MAX_ID_CHARS, MAX_MESSAGES
from memory.models import Message
from shirube_site.integrations.mem0.entities import ID_FIELDS, STAND_IN_PREFIX, WILDCARD
from shirube_site.integrations.mem0.fields import (
    DayOrTimestamp,
    Expiration,
    ObjectInQuery,
    Only,
    OwnMetadata,
    Timestamp,
)
from shirube_site.integrations.mem0.memory_json import FIELDS

MAX_RESULTS = 1000


class Ids(Input):
    user_id = Id(required=False)
    agent_id = Id(required=False)
    app_id = Id(required=False)
    run_id = Id(required=False)


class Common(Input):
    """Options that change nothing."""

    # Programs written for earlier clients still pass these.
    version = Only("v2", "v3")
    output_format = Only("v1.1")

    def get_fields(self) -> dict[str, Any]:
        # It names the calling program, for mem0's statistics. A serializer has an attribute of this name.
        return super().get_fields() | {"source": Id(required=False)}


class TurnIn(Input):
    role = s.ChoiceField(Message.Role.values)
    content = Text(allow_blank=True)
    name = Text(max_length=MAX_ID_CHARS, allow_blank=True, required=False)


class AddIn(Ids, Common):
    messages = s.ListSerializer[Any](child=TurnIn(), allow_empty=False, max_length=MAX_MESSAGES)
    filters = Ids(required=False)
    metadata = OwnMetadata(default=dict)
    timestamp = Timestamp(default=None)
    expiration_date = Expiration(default=None)
    # Either way the words are stored as said before the answer, and their facts are drawn afterwards.
    infer = Only(True, False)
    async_mode = Only(True, False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        ids = dict(attrs.get("filters", {}))
        for field in attrs.keys() & ID_FIELDS:
            if ids.setdefault(field, attrs[field]) != attrs[field]:
                raise s.ValidationError({field: ["This differs from the one in filters."]})
        if not ids:
            raise s.ValidationError({"user_id": ["Give a user_id, agent_id, app_id or run_id."]})
        for field, given in ids.items():
            if given == WILDCARD:
                raise s.ValidationError({field: [f"'{WILDCARD}' is the wildcard of filters, and cannot be an id."]})
        if ids.get("user_id", "").startswith(STAND_IN_PREFIX):
            raise s.ValidationError({"user_id": [f"The prefix '{STAND_IN_PREFIX}' is reserved."]})
        return attrs | {"ids": ids}


class ReadIn(Common):
    filters = s.JSONField(default=None)
    metadata = Metadata(default=dict)
    show_expired = Only(False)
    latest_only = s.BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        # A serializer cannot declare a field of this name.
        chosen = s.ListField(child=s.ChoiceField(FIELDS), allow_empty=False, default=None)
        return super().get_fields() | {"fields": chosen}


class SearchIn(ReadIn):
    query = Text()
    top_k = s.IntegerField(min_value=1, max_value=MAX_RESULTS, required=False)
    limit = s.IntegerField(min_value=1, max_value=MAX_RESULTS, required=False)
    threshold = s.FloatField(min_value=0, max_value=1, default=None)
    reference_date = DayOrTimestamp(default=None)
    rerank = Only(False)
    keyword_search = Only(True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "limit" in attrs and "top_k" in attrs:
            raise s.ValidationError({"limit": ["This is another name for top_k. Give only one."]})
        return attrs | {"limit": attrs.get("top_k") or attrs.get("limit", 10)}


class ListIn(ReadIn):
    start_date = s.JSONField(required=False)
    end_date = s.JSONField(required=False)


class PageIn(Input):
    page = s.IntegerField(min_value=1, max_value=10**9, default=1)
    page_size = s.IntegerField(min_value=1, max_value=MAX_RESULTS, default=100)


class DeleteIn(Input):
    delete_linked = s.BooleanField(default=False)


class DeleteAllIn(Ids):
    filters = ObjectInQuery()
    metadata = ObjectInQuery()


class UpdateIn(Input):
    text = Text(source="content", required=False)
    metadata = OwnMetadata(required=False)
    timestamp = Timestamp(source="created_at", required=False)
    expiration_date = Expiration(source="expires_at", required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.keys() - {"memory_id"}:
            raise s.ValidationError("Give text, metadata, timestamp or expiration_date.")
        return attrs


class BatchItem(Input):
    memory_id = s.UUIDField()


class BatchEdit(BatchItem, UpdateIn):
    pass


class BatchUpdateIn(Input):
    memories = s.ListSerializer[Any](child=BatchEdit(), allow_empty=False, max_length=MAX_RESULTS)


class BatchDeleteIn(Input):
    memories = s.ListSerializer[Any](child=BatchItem(), allow_empty=False, max_length=MAX_RESULTS)
