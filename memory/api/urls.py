from memory.api import audit, jobs, keys, memories, messages, search
from memory.api.base import route

urlpatterns = [
    *route("search", search.SearchView),
    *route("messages", messages.MessagesView),
    *route("memories", memories.MemoriesView),
    *route("jobs/<uuid:job_id>", jobs.JobView),
    *route("jobs/<uuid:job_id>/retry", jobs.JobRetryView),
    *route("audit", audit.AuditView),
    *route("keys", keys.KeysView),
    *route("keys/<uuid:key_id>", keys.KeyView),
]
