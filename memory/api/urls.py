from memory.api import (
    audit,
    documents,
    jobs,
    keys,
    memories,
    messages,
    privacy_requests,
    scrub,
    search,
    sessions,
    tenant_settings,
    usage,
    users,
)
from memory.api.base import route

urlpatterns = [
    *route("search", search.SearchView),
    *route("messages", messages.MessagesView),
    *route("memories", memories.MemoriesView),
    *route("memories/<uuid:memory_id>", memories.MemoryView),
    *route("memories/<uuid:memory_id>/history", memories.HistoryView),
    *route("documents", documents.DocumentsView),
    *route("documents/<uuid:document_id>", documents.DocumentView),
    *route("messages/<uuid:message_id>", messages.MessageView),
    *route("sessions", sessions.SessionsView),
    # A client's session id may hold slashes.
    *route("sessions/<path:session_id>/messages", sessions.SessionMessagesView),
    *route("sessions/<path:session_id>/end", sessions.EndSessionView),
    *route("sessions/<path:session_id>", sessions.SessionView),
    *route("jobs/<uuid:job_id>", jobs.JobView),
    *route("jobs/<uuid:job_id>/retry", jobs.JobRetryView),
    *route("audit", audit.AuditView),
    *route("usage", usage.UsageView),
    *route("keys", keys.KeysView),
    *route("keys/<uuid:key_id>", keys.KeyView),
    *route("settings", tenant_settings.SettingsView),
    *route("pii/scrub", scrub.ScrubView),
    *route("users", users.UsersView),
    *route("users/identifiers", users.IdentifiersView),
    *route("users/lookup", users.LookupView),
    *route("users/merge", users.MergeView),
    *route("users/hold", users.HoldView),
    *route("users/preview", users.PreviewView),
    *route("users/export", users.ExportView),
    *route("users/forget", users.ForgetView),
    *route("privacy-requests", privacy_requests.RequestsView),
    *route("privacy-requests/<uuid:request_id>", privacy_requests.RequestView),
    *route("privacy-requests/<uuid:request_id>/receipt", privacy_requests.ReceiptView),
    *route("receipts/public-key", privacy_requests.PublicKeyView),
    *(
        pattern
        for step, view in privacy_requests.STEP_VIEWS.items()
        for pattern in route(f"privacy-requests/<uuid:request_id>/{step}", view)
    ),
]
