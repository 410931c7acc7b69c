from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from memory.expiry import delete_expired, delete_old_audit_events
        from memory.jobs.progress import delete_done_jobs
        from memory.jobs.stages import register_chore, register_stage
        from memory.privacy.fulfilment import resume_requests
        from memory.privacy.idempotency import delete_old_records
        from memory.privacy.stores import register_stores
        from memory.recall.indexing import EMBED_STAGE
        from memory.recall.reembedding import resume_embedding

        register_stores()
        register_stage(EMBED_STAGE)
        register_chore(resume_embedding, worker=EMBED_STAGE.name)
        for chore in (resume_requests, delete_expired, delete_old_audit_events, delete_done_jobs, delete_old_records):
            register_chore(chore)
