from django.apps import AppConfig


class CheckpointsConfig(AppConfig):
    name = "shirube_site.integrations.checkpoints"

    def ready(self) -> None:
        from memory.jobs.stages import register_chore
        from memory.privacy.registry import register_store
        from shirube_site.integrations.checkpoints.lifetime import STORES, delete_expired_checkpoints

        for store in STORES:
            register_store(store)
        register_chore(delete_expired_checkpoints)
