from memory.api.base import route
from shirube_site.integrations.chat import views

urlpatterns = [
    *route("chat/completions", views.CompletionsView),
    *route("models", views.ModelsView),
    *route("models/<str:name>", views.ModelView),
]
