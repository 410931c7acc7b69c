from memory.api.base import route
from shirube_site.agents.api import agents, runs

urlpatterns = [
    *route("agents", agents.AgentsView),
    *route("agents/<str:name>", agents.AgentView),
    *route("agents/<str:name>/runs", runs.RunsView),
    *route("runs", runs.RunListView),
    *route("runs/<uuid:run_id>", runs.RunView),
]
