from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Input, Text
from memory.api.outputs import Output
from memory.privacy.intake import scrub_for
from memory.privacy.placeholders import number_alone


class ScrubIn(Input):
    text = Text(allow_blank=True)


class EntityOut(Output):
    type = s.CharField()
    score = s.FloatField()
    start = s.IntegerField(help_text="In characters of the text that was sent.")
    end = s.IntegerField()


class ScrubOut(Output):
    text = s.CharField(allow_blank=True)
    entities = EntityOut(many=True)


class ScrubView(ApiView):
    scopes = {"post": "read"}

    @extend_schema(request=ScrubIn, responses=ScrubOut)
    def post(self, request: Request) -> Response:
        """Try the tenant's scrubbing policy on some text. Nothing is stored."""
        text = scrub_for(self.actor.tenant, self.read_body(ScrubIn)["text"])
        entities = [
            {name: getattr(found, name) for name in ("type", "score", "start", "end")} for found in text.findings
        ]
        shown = number_alone(text) if self.actor.tenant.numbered_placeholders else text
        return Response({"text": shown, "entities": entities})
