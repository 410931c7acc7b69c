from memory.api.base import route
from shirube_site.integrations.responses import views

urlpatterns = route("responses", views.ResponsesView)
