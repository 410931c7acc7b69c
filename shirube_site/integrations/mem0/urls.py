from django.urls import path, re_path

from memory.api.base import route
from shirube_site.integrations.mem0 import base, entity_views, views

# An entity by its name, or by its `id`. A name may hold slashes, so here the final one is required.
ENTITY_PATHS = ("v2/entities/{kind}/<path:name>/", "v1/entities/{kind}/{kind}:<path:name>/")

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
    *route("v1/entities", entity_views.EntitiesView),
    *(path(pattern.format(kind="user"), entity_views.UserView.as_view()) for pattern in ENTITY_PATHS),
    *(
        path(pattern.format(kind=kind), entity_views.GroupView.as_view(), {"field": f"{kind}_id"})
        for pattern in ENTITY_PATHS
        for kind in ("agent", "app", "run")
    ),
    re_path("", base.not_found),
]
