from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.accounts.tenant_settings import change_settings, describe_settings
from memory.api.base import ApiView
from memory.api.fields import Input, TimeZone
from memory.api.outputs import Output
from memory.compliance.notice import TOPICS
from memory.lib.categories import CATEGORIES
from memory.models import Tenant
from memory.privacy.scrubbing import ENTITY_TYPES, OPTIONAL_TYPES
from memory.recall.reembedding import describe_change
from memory.tenancy.models import MIN_AUDIT_DAYS


def _days(least: int = 1) -> s.IntegerField:
    return s.IntegerField(min_value=least, max_value=36_500, allow_null=True, help_text="Null keeps it until deleted.")


def _terms(help_text: str) -> s.ListField:
    return s.ListField(child=s.CharField(max_length=200), max_length=500, help_text=help_text)


class PrivacyNoticeIn(Input):
    def get_fields(self) -> dict[str, s.Field]:
        return {
            name: s.CharField(max_length=topic.max_length, allow_blank=True, required=False, help_text=topic.hint)
            for name, topic in TOPICS.items()
        }


class SettingsIn(Input):
    embedding_model = s.CharField(
        max_length=120, help_text="english, multilingual, openai or local:NAME. A change re-embeds in the background."
    )
    disabled_types = s.ListField(child=s.ChoiceField(sorted(ENTITY_TYPES)), help_text="Types not to scrub.")
    enabled_types = s.ListField(child=s.ChoiceField(sorted(OPTIONAL_TYPES)), help_text="These need a spaCy model.")
    deny_terms = _terms("Words that are always removed.")
    allow_terms = _terms("Values that are never removed.")
    infer_memories = s.BooleanField(
        help_text="With no LLM, keep lasting statements as memories, and extract facts about people's lives."
    )
    skip_categories = s.ListField(
        child=s.ChoiceField(CATEGORIES),
        max_length=len(CATEGORIES),
        help_text="Categories that no extractor keeps, as a memory or as a fact.",
    )
    standing_profile = s.BooleanField(help_text="Whether a context opens with the standing profile, unless it says.")
    timezone = TimeZone()
    scrub_model_input = s.BooleanField(help_text="Scrub a run's live turn too before it goes to the model.")
    numbered_placeholders = s.BooleanField(help_text="Write <EMAIL_ADDRESS_1>, so that two values can be told apart.")
    require_second_approver = s.BooleanField(help_text="Whoever verified a privacy request cannot approve it.")
    session_idle_hours = s.IntegerField(min_value=1, max_value=8760)
    episodic_days = _days()
    long_term_days = _days()
    semantic_days = _days()
    audit_days = _days(MIN_AUDIT_DAYS)
    request_note_days = _days()
    privacy_notice = PrivacyNoticeIn(
        help_text="Shown in exports, and not scrubbed. A field that is left out stays, and an empty one is cleared."
    )


class DeadJobOut(Output):
    id = s.UUIDField()
    error = s.CharField()


class ReembeddingOut(Output):
    searching_with = s.CharField(help_text="The model that searches use for now.")
    done = s.IntegerField(help_text="Passages that have a vector from the chosen model.")
    total = s.IntegerField()
    dead_jobs = DeadJobOut(many=True, help_text="The oldest few.")


class SettingsOut(SettingsIn):
    name = s.CharField()
    language = s.CharField()
    reembedding = ReembeddingOut(allow_null=True, help_text="Null unless the embedding model is being changed.")


def _show(tenant: Tenant) -> Response:
    return Response(describe_settings(tenant) | {"reembedding": describe_change(tenant)})


class SettingsView(ApiView):
    scopes = {"get": "admin", "patch": "admin"}

    @extend_schema(responses=SettingsOut)
    def get(self, request: Request) -> Response:
        return _show(self.actor.tenant)

    @extend_schema(request=SettingsIn, responses=SettingsOut)
    def patch(self, request: Request) -> Response:
        """A new retention period or scrubbing policy applies to what is stored from now on."""
        changes: dict[str, Any] = self.read_body(SettingsIn, partial=True)
        return _show(change_settings(actor=self.actor, changes=changes))
