from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from memory.accounts.keys import BOUND_KEYS
        from memory.accounts.rates import delete_idle_buckets
        from memory.compliance.fulfilment import resume_requests
        from memory.compliance.notes import delete_old_notes
        from memory.compliance.stores import register_stores
        from memory.content.expiry import delete_expired, delete_old_audit_events
        from memory.content.idempotency import delete_old_records
        from memory.jobs.stages import INSTANCE_CHORES, register_chore, register_stage
        from memory.jobs.status import delete_done_jobs
        from memory.privacy.registry import register_store
        from memory.recall.indexing import EMBED_STAGE
        from memory.recall.reembedding import resume_embedding

        register_stores()
        register_store(BOUND_KEYS)
        register_stage(EMBED_STAGE)
        register_chore(resume_embedding, worker=EMBED_STAGE.name)
        for chore in (resume_requests, delete_expired, delete_old_audit_events, delete_done_jobs, delete_old_records):
            register_chore(chore)
        register_chore(delete_old_notes)
        INSTANCE_CHORES.append(delete_idle_buckets)
