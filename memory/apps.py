from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from memory.accounts.keys import BOUND_KEYS, replay_revocation
        from memory.accounts.members import replay_member_change
        from memory.accounts.rates import delete_idle_buckets
        from memory.compliance.fulfilment import resume_requests
        from memory.compliance.holds import replay_hold
        from memory.compliance.notes import delete_old_notes
        from memory.compliance.replay import register_replay, replay_erasure
        from memory.compliance.stores import register_stores
        from memory.content.deletion import replay_session_deletion, replay_source_deletion
        from memory.content.documents import replay_document_deletion
        from memory.content.expiry import delete_expired
        from memory.content.idempotency import delete_old_records
        from memory.jobs.stages import INSTANCE_CHORES, register_chore, register_stage
        from memory.jobs.status import delete_done_jobs
        from memory.ledger.entries import complete_ledger_once, write_ledger
        from memory.ledger.lines import Kind
        from memory.privacy.registry import register_store
        from memory.privacy.seals.expiry import delete_old_audit_events
        from memory.privacy.seals.sealing import seal_audit_log
        from memory.providers.refusals import delete_old_refusals
        from memory.recall.indexing import EMBED_STAGE
        from memory.recall.reembedding import resume_embedding

        register_stores()
        register_store(BOUND_KEYS)
        register_stage(EMBED_STAGE)
        register_chore(resume_embedding, worker=EMBED_STAGE.name)
        for chore in (write_ledger, resume_requests, delete_expired, delete_done_jobs, delete_old_records):
            register_chore(chore)
        # The last two in this order, because only sealed rows expire.
        for chore in (delete_old_notes, delete_old_refusals, seal_audit_log, delete_old_audit_events):
            register_chore(chore)
        INSTANCE_CHORES.extend([delete_idle_buckets, complete_ledger_once])
        register_replay(Kind.SUBJECT, replay_erasure)
        register_replay(Kind.HOLD, replay_hold)
        register_replay(Kind.SOURCES, replay_source_deletion)
        register_replay(Kind.SESSION, replay_session_deletion)
        register_replay(Kind.DOCUMENT, replay_document_deletion)
        register_replay(Kind.KEY, replay_revocation)
        register_replay(Kind.MEMBER, replay_member_change)
