from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from memory.accounts.keys import BOUND_KEYS, replay_revocation
        from memory.accounts.members import replay_member_change
        from memory.accounts.rates import delete_idle_buckets
        from memory.compliance.fulfilment import resume_requests, when_requests_run
        from memory.compliance.holds import replay_hold
        from memory.compliance.notes import delete_old_notes, when_notes_expire
        from memory.compliance.replay import register_replay, replay_erasure
        from memory.compliance.stores import register_stores
        from memory.content.deletion import replay_session_deletion, replay_source_deletion
        from memory.content.documents import replay_document_deletion
        from memory.content.expiry import delete_expired, when_sources_expire
        from memory.content.idempotency import delete_old_records, when_records_expire
        from memory.jobs.stages import INSTANCE_CHORES, register_chore, register_stage
        from memory.jobs.status import delete_done_jobs, when_jobs_expire
        from memory.ledger.entries import complete_ledger_once, when_ledger_lags, write_ledger
        from memory.ledger.lines import Kind
        from memory.privacy.registry import register_store
        from memory.privacy.seals.expiry import delete_old_audit_events, when_audit_events_expire
        from memory.privacy.seals.sealing import seal_audit_log, when_rows_await_seal
        from memory.providers.refusals import delete_old_refusals, when_refusals_expire
        from memory.recall.indexing import EMBED_STAGE
        from memory.recall.reembedding import resume_embedding, when_embedding_stalls

        register_stores()
        register_store(BOUND_KEYS)
        register_stage(EMBED_STAGE)
        register_chore(resume_embedding, when_embedding_stalls, worker=EMBED_STAGE.name)
        register_chore(write_ledger, when_ledger_lags)
        register_chore(resume_requests, when_requests_run)
        register_chore(delete_expired, when_sources_expire)
        register_chore(delete_done_jobs, when_jobs_expire)
        register_chore(delete_old_records, when_records_expire)
        register_chore(delete_old_notes, when_notes_expire)
        register_chore(delete_old_refusals, when_refusals_expire)
        # In this order, because only sealed rows expire.
        register_chore(seal_audit_log, when_rows_await_seal)
        register_chore(delete_old_audit_events, when_audit_events_expire)
        INSTANCE_CHORES.extend([delete_idle_buckets, complete_ledger_once])
        register_replay(Kind.SUBJECT, replay_erasure)
        register_replay(Kind.HOLD, replay_hold)
        register_replay(Kind.SOURCES, replay_source_deletion)
        register_replay(Kind.SESSION, replay_session_deletion)
        register_replay(Kind.DOCUMENT, replay_document_deletion)
        register_replay(Kind.KEY, replay_revocation)
        register_replay(Kind.MEMBER, replay_member_change)
