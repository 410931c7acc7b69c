"""What the mem0 routes share: the error shape, and numbered pages."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from memory.api.base import ApiView
from memory.api.errors import explain_exception, request_id
from memory.api.fields import Input
from shirube_site.integrations.mem0.filters import read_filter

UNSUPPORTED = "memory, or a mem0 call that Shirube does not support"


class Mem0View(ApiView):
    auth_schemes = ("token", "bearer")
    http_method_names = ["get", "post", "put", "delete"]
    schema = None
    # The methods that read the query string. For the others, anything in it is an option that would go unheeded.
    reads_query: tuple[str, ...] = ()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in self.reads_query:
            self.read_query(Input)

    def handle_exception(self, exc: Exception) -> Response:
        rid = request_id(self.request)
        problem = explain_exception(exc, rid)
        body = {"detail": problem.message, "code": problem.code, "request_id": rid}
        return Response(body, problem.status, headers=problem.headers)

    def read_condition(self, data: dict[str, Any], *others: dict[str, Any]) -> Q:
        metadata = {"metadata": data["metadata"]} if data["metadata"] else {}
        condition = read_filter(self.actor.tenant, data["filters"], metadata, *others)
        return condition & Q(replaced_by=None) if data["latest_only"] else condition


def respond_with_page(request: Request, results: list[dict[str, Any]], *, count: int, page: int, size: int) -> Response:
    url = request.build_absolute_uri()
    return Response(
        {
            "count": count,
            "next": replace_query_param(url, "page", page + 1) if page * size < count else None,
            "previous": replace_query_param(url, "page", page - 1) if page > 1 else None,
            "results": results,
        }
    )


def report_deleted(count: int) -> Response:
    return Response({"message": "Deleted.", "deleted": count})


@csrf_exempt
def not_found(request: HttpRequest) -> JsonResponse:
    detail = f"No such {UNSUPPORTED}."
    return JsonResponse({"detail": detail, "code": "not_found", "request_id": request_id(request)}, status=404)
