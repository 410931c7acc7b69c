from django.apps import AppConfig


class CheckpointsConfig(AppConfig):
    name = "shirube_site.integrations.checkpoints"

    def ready(self) -> None:
        from memory.compliance.replay import register_replay
        from memory.jobs.stages import register_chore
        from memory.ledger.lines import Kind
        from memory.privacy.registry import register_store
        from shirube_site.integrations.checkpoints.lifetime import (
            STORES,
            delete_expired_checkpoints,
            when_checkpoints_expire,
        )
        from shirube_site.integrations.checkpoints.storage import replay_thread_deletion

        register_replay(Kind.THREAD, replay_thread_deletion)
        for store in STORES:
            register_store(store)
        register_chore(delete_expired_checkpoints, when_checkpoints_expire)
