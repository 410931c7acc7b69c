from graphapp.api import control, editing, graph_settings, reading, transfer
from memory.api.base import route

urlpatterns = [
    *route("graph", reading.GraphView),
    *route("graph/query", reading.PatternView),
    *route("graph/facts", editing.FactsView),
    *route("graph/edges/<uuid:edge_id>", editing.EdgeView),
    *route("graph/nodes/<uuid:node_id>", editing.NodeView),
    *route("graph/nodes/<uuid:node_id>/merge", editing.NodeMergeView),
    *route("graph/export", transfer.ExportView),
    *route("graph/import", transfer.ImportView),
    *route("graph/settings", graph_settings.GraphSettingsView),
    *route("graph/stats", control.StatsView),
    *route("graph/flush", control.FlushView),
    *route("graph/pause", control.PauseView),
    *route("graph/resume", control.ResumeView),
    *route("graph/reextract", control.ReextractView),
    *route("graph/reset", control.ResetView),
]
