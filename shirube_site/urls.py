from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from memory.api.errors import error_response
from shirube_site.console import problems
from shirube_site.console.site import console
from shirube_site.web import health, metrics

urlpatterns = [
    # Patterns are tried in order, so the busiest routes come first.
    path("api/v1/", include("shirube_site.context.urls")),
    path("api/v1/", include("memory.api.urls")),
    path("api/v1/", include("shirube_site.agents.api.urls")),
    path("api/v1/", include("graphapp.api.urls")),
    path("api/v1/", include("shirube_site.integrations.chat.urls")),
    path("api/v1/", include("shirube_site.integrations.responses.urls")),
    path("api/v1/", include("shirube_site.integrations.checkpoints.urls")),
    path("compat/mem0/", include("shirube_site.integrations.mem0.urls")),
    re_path(r"^api/schema/?$", SpectacularAPIView.as_view(), name="schema"),
    re_path(r"^api/docs/?$", SpectacularSwaggerView.as_view(url_name="schema")),
    re_path(r"^healthz/?$", health.report_alive),
    re_path(r"^readyz/?$", health.report_ready),
    re_path(r"^metrics/?$", metrics.report_metrics),
    path("admin/", include("shirube_site.console.login.urls")),
    path("admin/", console.urls),
    re_path(r"^(?:admin)?$", RedirectView.as_view(url="/admin/")),
]


def _is_page(request: HttpRequest) -> bool:
    return request.path.startswith("/admin/")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 400, "invalid_request", "The request is malformed, or its Host is not allowed.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_page(request):
        return problems.not_found()
    return error_response(request, 404, "not_found", "No such route or object. /api/docs lists the routes.")


def server_error(request: HttpRequest) -> HttpResponse:
    if _is_page(request):
        return problems.server_error(request)
    return error_response(request, 500, "internal_error", "Something went wrong. The server's log has this request id.")


handler400, handler403, handler404, handler500 = bad_request, problems.forbidden, not_found, server_error
