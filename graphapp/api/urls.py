from graphapp.api import control, reading
from memory.api.base import route

urlpatterns = [
    *route("graph", reading.GraphView),
    *route("graph/stats", control.StatsView),
    *route("graph/flush", control.FlushView),
    *route("graph/pause", control.PauseView),
    *route("graph/resume", control.ResumeView),
    *route("graph/reset", control.ResetView),
]
