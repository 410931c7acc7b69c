from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Input
from memory.api.outputs import Output
from memory.models import TokenUse
from memory.providers.usage import read_usage


class UsageQuery(Input):
    since = s.DateField(default=None, help_text="The first day. By default, 30 days are given.")
    until = s.DateField(default=None, help_text="The last day. By default, today (UTC).")


class UsageTotalsOut(Output):
    calls = s.IntegerField(help_text="Failed ones too.")
    prompt_tokens = s.IntegerField()
    completion_tokens = s.IntegerField()
    total_tokens = s.IntegerField()


class UsageDayOut(UsageTotalsOut):
    day = s.DateField()
    purpose = s.ChoiceField(TokenUse.Purpose.values)
    model = s.CharField()


class UsageOut(Output):
    results = UsageDayOut(many=True)
    next = s.CharField(allow_null=True, help_text="Always null: the period comes whole.")
    totals = UsageTotalsOut()


class UsageView(ApiView):
    scopes = {"get": "admin"}

    @extend_schema(parameters=[UsageQuery], responses=UsageOut)
    def get(self, request: Request) -> Response:
        """Calls to chat models and the tokens that the provider reported, by day, purpose and model."""
        return Response(read_usage(actor=self.actor, **self.read_query(UsageQuery)))
