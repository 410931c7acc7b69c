from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from memory.jobs.progress import delete_done_jobs
        from memory.jobs.stages import register_chore, register_stage
        from memory.privacy.idempotency import delete_old_records
        from memory.privacy.stores import register_stores
        from memory.recall.indexing import EMBED_STAGE

        register_stores()
        register_stage(EMBED_STAGE)
        register_chore(delete_done_jobs)
        register_chore(delete_old_records)
