"""What the routes for users and for privacy requests both take and give."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers as s

from memory.api.fields import Input
from memory.api.outputs import Output
from memory.compliance.export_page.page import name_file, render_export
from memory.models import PrivacyRequest

EXPORT_RESPONSES = {(200, "application/json"): OpenApiTypes.OBJECT, (200, "text/html"): OpenApiTypes.STR}


class ExportIn(Input):
    format = s.ChoiceField(["json", "html"], default="json", help_text="`html` is a page for the person to read.")


def respond_with_export(export: dict[str, Any], format: str) -> HttpResponse:
    if format == "html":
        response = HttpResponse(render_export(export))
    else:
        response = JsonResponse(export, json_dumps_params={"ensure_ascii": False, "indent": 1})
    response["Content-Disposition"] = str(content_disposition_header(True, f"{name_file(export)}.{format}"))
    return response


class PreviewIn(Input):
    names = s.ListField(
        child=s.CharField(min_length=2, max_length=100),
        max_length=20,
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
    legal_hold_since = s.DateTimeField(allow_null=True)
    names = s.ListField(child=s.CharField())
    mentions = MentionOut(many=True, help_text="Where other subjects' data names the person. Erasure leaves these.")
    truncated = s.BooleanField()


class MatchOut(Output):
    user_id = s.CharField()
    match = s.ChoiceField(["registered", "mentioned"])


class ReceiptOut(Output):
    id = s.UUIDField()
    status = s.ChoiceField(PrivacyRequest.Status.values)
    subject_found = s.BooleanField()
    erased = s.DictField(child=s.IntegerField(), help_text="Rows, by store.")
    remaining = s.IntegerField(allow_null=True, help_text="Rows that a second scan found.")
    completed_at = s.DateTimeField(allow_null=True)
