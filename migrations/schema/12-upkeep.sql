-- Work that workers do in the background.

-- The cancellations and replacements that workers have yet to complete:
--   * a null for each row of batch_cancellation;
--   * each replaced task that no longer runs, whose replacement is to be unparked;
--   * each task that was cancelled while it ran, but went back to waiting, or failed for good, before that committed.
CREATE VIEW cordon.unsettled AS
SELECT NULL::bigint AS task_id FROM cordon.batch_cancellation WHERE batch_id > 0
UNION ALL
SELECT replaced_id FROM cordon.replacement r
WHERE NOT EXISTS (SELECT FROM cordon.running WHERE task_id = r.replaced_id OFFSET 0)
UNION ALL
SELECT task_id FROM cordon.cancellation c
WHERE (SELECT state FROM cordon.place WHERE task_id = c.task_id) NOT IN ('running', 'succeeded', 'cancelled');

-- Deletes tasks, and every row that refers to them. The caller has deleted their rows in the state tables.
CREATE FUNCTION cordon.forget(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    DELETE FROM cordon.task_key WHERE task_id = ANY (ids);
    DELETE FROM cordon.event WHERE task_id = ANY (ids);
    DELETE FROM cordon.checkpoint WHERE task_id = ANY (ids);
    DELETE FROM cordon.progress WHERE task_id = ANY (ids);
    IF (SELECT max(task_id) FROM cordon.member) >= ANY (ids) THEN
        DELETE FROM cordon.member WHERE task_id = ANY (ids);
    END IF;
    DELETE FROM cordon.task WHERE id = ANY (ids);
END $$;
