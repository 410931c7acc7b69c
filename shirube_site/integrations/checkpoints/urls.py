from memory.api.base import route
from shirube_site.integrations.checkpoints.api import CheckpointsView, PendingWritesView

urlpatterns = [*route("checkpoints", CheckpointsView), *route("checkpoints/writes", PendingWritesView)]
