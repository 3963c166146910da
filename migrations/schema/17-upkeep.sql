-- Work that workers do in the background.

-- Moves up to `most` due tasks to `ready`. It walks waiting_by_time from after the given position, and skips locked rows.
-- It returns the position at which it stopped, and the cost of the search: its time, and the number of index entries that it
-- passed over. That leaves out the entries which no snapshot needs and an earlier search has marked as dead.
CREATE FUNCTION cordon.promote(
    after_run_at timestamptz, after_task_id bigint, most integer,
    OUT promoted integer, OUT last_run_at timestamptz, OUT last_task_id bigint, OUT search_time interval, OUT passed_over bigint
) LANGUAGE plpgsql AS $$
DECLARE
    began       timestamptz := clock_timestamp();
    read_before bigint := pg_stat_get_xact_tuples_returned('cordon.waiting_by_time'::regclass);
    due         bigint[];
BEGIN
    due := ARRAY(
        SELECT task_id FROM cordon.waiting
        WHERE lane = 'backlog' AND NOT parked AND (run_at, task_id + 0) > (after_run_at, after_task_id) AND run_at <= now()
        ORDER BY run_at, task_id + 0 LIMIT most FOR UPDATE SKIP LOCKED);
    search_time := clock_timestamp() - began;
    passed_over := pg_stat_get_xact_tuples_returned('cordon.waiting_by_time'::regclass) - read_before - cardinality(due);
    last_task_id := coalesce(due[most], 0);
    last_run_at := coalesce((SELECT run_at FROM cordon.waiting WHERE task_id = due[most]), now());
    promoted := cordon.make_ready(due);
END $$;

-- The changes that workers have yet to complete:
--   * a null for each row of batch_cancellation, and for each wakeup of a task that does not run;
--   * each task that does not run, and whose deadline has passed;
--   * each replaced task that no longer runs, whose replacement is to be unparked;
--   * each task whose stuck run has ended, which is to be unparked;
--   * each task that was cancelled while it ran, but went back to waiting, or failed for good, before that committed.
CREATE VIEW cordon.unsettled AS
SELECT NULL::bigint AS task_id FROM cordon.batch_cancellation WHERE batch_id > 0
UNION ALL
SELECT NULL FROM cordon.wakeup w WHERE task_id > 0 AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = w.task_id OFFSET 0)
UNION ALL
SELECT task_id FROM cordon.deadline d WHERE at <= now() AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = d.task_id OFFSET 0)
UNION ALL
SELECT replaced_id FROM cordon.replacement r
WHERE NOT EXISTS (SELECT FROM cordon.running WHERE task_id = r.replaced_id OFFSET 0)
  AND NOT EXISTS (SELECT FROM cordon.stuck_run WHERE task_id = r.replaced_id OFFSET 0)
UNION ALL
SELECT task_id FROM cordon.stuck_run s
WHERE task_id > 0 AND worker_id IS NULL AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = s.task_id OFFSET 0)
UNION ALL
SELECT task_id FROM cordon.cancellation c
WHERE (SELECT state FROM cordon.place WHERE task_id = c.task_id) NOT IN ('running', 'succeeded', 'cancelled');

-- Deletes the steps, signals, deadlines and links of tasks. Checking the range of ids first usually avoids a lookup for each task.
CREATE FUNCTION cordon.forget_work(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    first_id bigint := (SELECT min(id) FROM unnest(ids) id);
    last_id  bigint := (SELECT max(id) FROM unnest(ids) id);
BEGIN
    IF EXISTS (SELECT FROM cordon.step WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM cordon.signal WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM cordon.child_result WHERE parent_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM cordon.deadline WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM cordon.clean_up WHERE task_id BETWEEN first_id AND last_id)
    THEN
        DELETE FROM cordon.step WHERE task_id = ANY (ids);
        DELETE FROM cordon.signal WHERE task_id = ANY (ids);
        DELETE FROM cordon.child WHERE parent_id = ANY (ids);
        DELETE FROM cordon.child_result WHERE parent_id = ANY (ids);
        DELETE FROM cordon.deadline WHERE task_id = ANY (ids);
        DELETE FROM cordon.clean_up WHERE task_id = ANY (ids);
    END IF;
END $$;

-- Deletes tasks, and every row that refers to them. The caller has deleted their rows in the state tables.
CREATE FUNCTION cordon.forget(ids bigint[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    DELETE FROM cordon.task_key WHERE task_id = ANY (ids);
    DELETE FROM cordon.event WHERE task_id = ANY (ids);
    DELETE FROM cordon.checkpoint WHERE task_id = ANY (ids);
    DELETE FROM cordon.progress WHERE task_id = ANY (ids);
    PERFORM cordon.forget_work(ids);
    IF (SELECT max(task_id) FROM cordon.member) >= ANY (ids) THEN
        DELETE FROM cordon.member WHERE task_id = ANY (ids);
    END IF;
    DELETE FROM cordon.task WHERE id = ANY (ids);
END $$;
