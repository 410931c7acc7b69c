"""What the routes for users and for privacy requests both take and give."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers as s

from memory.api.downloads import respond_with_file
from memory.api.fields import Input
from memory.api.outputs import Output
from memory.compliance.export import encode_export
from memory.compliance.export_page.page import name_file, render_export
from memory.compliance.lookup import Ground
from memory.compliance.preview import MAX_ADDED_NAMES
from memory.lib.chunks import spool
from memory.models import PrivacyRequest

EXPORT_RESPONSES = {(200, "application/json"): OpenApiTypes.OBJECT, (200, "text/html"): OpenApiTypes.STR}


class ExportIn(Input):
    format = s.ChoiceField(["json", "html"], default="json", help_text="`html` is a page for the person to read.")


def respond_with_export(request: HttpRequest, export: dict[str, Any], format: str) -> HttpResponseBase:
    name = f"{name_file(export)}.{format}"
    if format == "html":
        return respond_with_file(request, spool([render_export(export).encode()]), name, "text/html; charset=utf-8")
    return respond_with_file(request, encode_export(export), name, "application/json")


class PreviewIn(Input):
    names = s.ListField(
        child=s.CharField(min_length=2, max_length=100),
        max_length=MAX_ADDED_NAMES,
        default=list,
        help_text="Names to look for in other people's data, besides those that the person gave.",
    )


class MentionOut(Output):
    store = s.CharField()
    id = s.UUIDField()
    subject = s.UUIDField(help_text="The internal id of whoever's data it is.")
    scope = s.CharField()
    user_id = s.CharField(allow_null=True)
    excerpt = s.CharField(allow_null=True)


class PreviewOut(Output):
    counts = s.DictField(child=s.IntegerField())
    groups = s.DictField(child=s.IntegerField(), help_text="The same rows, in a few plain groups.")
    merges_left = s.IntegerField(help_text="Other subjects that this user_id was once merged into. They are left out.")
    legal_hold_since = s.DateTimeField(allow_null=True)
    names = s.ListField(child=s.CharField())
    mentions = MentionOut(many=True, help_text="Where other subjects' data names the person. Erasure leaves these.")
    truncated = s.BooleanField()


class MatchOut(Output):
    user_id = s.CharField()
    match = s.ChoiceField([ground.value for ground in Ground])


def _finding(meaning: str) -> s.IntegerField:
    return s.IntegerField(allow_null=True, help_text=f"{meaning} Null if that was not counted.")


class ReceiptOut(Output):
    id = s.UUIDField()
    reference = s.CharField(help_text="The id's first eight characters, to quote to the person.")
    tenant = s.UUIDField()
    kind = s.ChoiceField(PrivacyRequest.Kind.values)
    law = s.ChoiceField(PrivacyRequest.Law.values)
    status = s.ChoiceField(PrivacyRequest.Status.values)
    received_on = s.DateField()
    due_on = s.DateField()
    late = s.BooleanField(help_text="A due date was missed, even if it was moved afterwards.")
    completed_at = s.DateTimeField(allow_null=True)
    subject_found = s.BooleanField()
    subjects = s.IntegerField(help_text="How many subjects it covers.")
    erased = s.DictField(child=s.IntegerField(), help_text="Rows, by store.")
    groups = s.DictField(child=s.IntegerField(), help_text="Rows erased, or for access held, in a few plain groups.")
    remaining = s.IntegerField(allow_null=True, help_text="Rows that a second scan found.")
    matches_left_out = _finding("Subjects that matched and are not covered, other than by a mention.")
    merges_left = _finding("Of those, subjects that this user_id was once merged into.")
    unreviewed = _finding("Rows that arrived after the last preview or export.")
    touched = s.DictField(child=s.IntegerField(), allow_null=True, help_text="What was done to other people's rows.")
    names_searched = _finding("How many names of the person's were looked for.")
    mentions_remaining = _finding("Other people's rows that still name the person.")
    quotes_remaining = _finding("Other people's rows that still quote the person's shared text.")
    format = s.CharField(required=False)
    version = s.IntegerField(required=False)
    signature = s.CharField(required=False, help_text="Ed25519, over every other field. Only once it is completed.")
