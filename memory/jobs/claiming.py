"""The statement that claims jobs. It is one round trip, and its own transaction, because every write causes four."""

from memory.jobs.fairness import IN_STAGE, NEXT_JOB

MAX_JOBS_PER_CLAIM = 200

# Takes the next job, and those in line behind it that fit in a batch. A job that has been tried before runs alone, so
# that it cannot take its neighbours down again. It notes that the tenant has had its turn, and counts a job whose lease
# ran out as failed. The jobs are returned as they were before.
CLAIM = f"""
    WITH first AS ({NEXT_JOB.format(locking="FOR UPDATE OF job SKIP LOCKED")}),
    line AS (
        SELECT * FROM first
        UNION ALL
        SELECT follower.* FROM first, LATERAL (
            SELECT * FROM memory_job
            WHERE {IN_STAGE} AND tenant_id = first.tenant_id AND priority = first.priority
              AND subject_id = first.subject_id AND id <> first.id AND first.tries = 0
            ORDER BY created_at, id LIMIT {MAX_JOBS_PER_CLAIM} FOR UPDATE SKIP LOCKED
        ) follower
    ),
    batch AS (
        SELECT id FROM (
            SELECT id, row_number() OVER so_far = 1
                OR (sum(cardinality(source_ids)) OVER so_far <= %(sources)s AND max(tries) OVER so_far = 0) AS fits
            FROM line WINDOW so_far AS (ORDER BY created_at, id)
        ) sized WHERE fits
    ),
    leased AS (
        UPDATE memory_job SET status = 'running', lease = %(lease)s, tries = least(tries + 1, %(max_tries)s),
            available_at = statement_timestamp() + %(lease_seconds)s * interval '1 second'
        WHERE id = ANY(ARRAY(SELECT id FROM batch))
    ),
    turn AS (
        INSERT INTO memory_stagestats AS tally
            (id, tenant_id, stage, last_run_at, processed, fallbacks, dropped, failed, retried)
        SELECT gen_random_uuid(), tenant_id, stage, statement_timestamp(), 0, 0, 0,
            (status = 'running')::int, (tries > 0 AND tries < %(max_tries)s)::int
        FROM first
        ON CONFLICT (tenant_id, stage) DO UPDATE SET last_run_at = excluded.last_run_at,
            failed = tally.failed + excluded.failed, retried = tally.retried + excluded.retried
    )
    SELECT line.* FROM line JOIN batch USING (id) ORDER BY created_at, id
"""
