from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "shirube_site"

    def ready(self) -> None:
        from memory.compliance.replay import register_replay
        from memory.ledger.lines import Kind
        from memory.privacy.registry import register_impersonal, register_kept
        from shirube_site.agents.records import register_runs
        from shirube_site.console.accounts.invitations import replay_closing
        from shirube_site.console.accounts.resets import replay_reset_closing

        register_runs()
        register_replay(Kind.INVITATION, replay_closing)
        register_replay(Kind.RESET_LINK, replay_reset_closing)
        register_kept(
            "shirube_site.Invitation",
            "shirube_site.ResetLink",
            "auth.User",
            "auth.User_groups",
            "auth.User_user_permissions",
            "sessions.Session",
            "admin.LogEntry",
            "axes.AccessAttempt",
            "axes.AccessAttemptExpiration",
            "axes.AccessFailureLog",
            "axes.AccessLog",
            reason="It is about staff and their logins, not about subjects.",
        )
        register_impersonal(
            "shirube_site.Agent",
            "auth.Group",
            "auth.Group_permissions",
            "auth.Permission",
            "contenttypes.ContentType",
            # A task's only argument is a worker's name.
            "django_q.OrmQ",
            "django_q.Schedule",
            "django_q.Task",
        )
