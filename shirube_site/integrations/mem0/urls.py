from django.urls import path, re_path

from memory.api.base import route
from shirube_site.integrations.mem0 import views

urlpatterns = [
    *route("v1/ping", views.PingView),
    *route("v3/memories/add", views.AddView),
    *route("v3/memories/search", views.SearchView),
    *route("v3/memories", views.ListView),
    *route("v1/event/<uuid:event_id>", views.EventView),
    *route("v1/memories", views.DeleteAllView),
    *route("v1/memories/<uuid:memory_id>", views.MemoryView),
    *route("v1/memories/<uuid:memory_id>/history", views.HistoryView),
    *route("v1/batch", views.BatchView),
    *route("v1/entities", views.EntitiesView),
    # A name may hold slashes, so here the final one is required.
    path("v2/entities/user/<path:name>/", views.UserView.as_view()),
    *(
        path(f"v2/entities/{kind}/<path:name>/", views.GroupView.as_view(), {"field": f"{kind}_id"})
        for kind in ("agent", "app", "run")
    ),
    re_path("", views.not_found),
]
