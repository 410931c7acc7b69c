from memory.api.base import route
from shirube_site.context.api import ContextView

urlpatterns = route("context", ContextView)
