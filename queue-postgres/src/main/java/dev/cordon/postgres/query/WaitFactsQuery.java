package dev.cordon.postgres.query;

import dev.cordon.spi.task.WaitFacts;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Reads all that could keep tasks from starting, in one statement and so as of one moment. */
final class WaitFactsQuery {
    /**
     * A key can have any number of delayed tasks. The first of them comes from waiting_by_flow, so that {@code earlier_tasks}
     * need look only below it. The bound {@code id + 0 > 0} makes that a range, for which the planner uses the index too.
     */
    private static final String READ = """
        SELECT facts.* FROM unnest((SELECT :ids)::bigint[]) AS wanted (wanted_id), LATERAL (
            WITH t AS MATERIALIZED (
            SELECT p.*, flow_key, schedule FROM (
                SELECT task_id AS id, queue, kind, flow, run_at, 'delay' AS reason, 'backlog' AS lane, false AS parked, trouble
                FROM cordon.ready WHERE task_id = wanted_id
                UNION ALL
                SELECT task_id, queue, kind, flow, run_at, reason, lane, parked, trouble FROM cordon.waiting WHERE task_id = wanted_id
            ) p, cordon.task WHERE task.id = wanted_id
        ), k AS MATERIALIZED (
            SELECT * FROM cordon.kind WHERE name = (SELECT kind FROM t)
        ), used AS MATERIALIZED (
            SELECT scope.flow, runs.*, suspects.*, starts.* FROM t, k, LATERAL (
                SELECT -1::bigint AS flow WHERE coalesce(max_running, rate_starts) IS NOT NULL
                UNION ALL
                SELECT t.flow WHERE t.flow > 0 AND (key_order <> 'any' OR coalesce(max_running_per_key, key_rate_starts) IS NOT NULL)
            ) scope, LATERAL (
                SELECT count(*) AS runs, min(task_id) AS first_run FROM (
                    SELECT task_id, kind, flow FROM cordon.running WHERE flow IS NOT NULL
                    UNION ALL
                    SELECT task_id, kind, flow FROM cordon.stuck_run WHERE worker_id IS NOT NULL AND flow IS NOT NULL
                ) run WHERE run.kind = ANY (names) AND scope.flow IN (-1, run.flow)
            ) runs, LATERAL (
                SELECT count(*) AS suspects, min(task_id) AS first_suspect FROM cordon.waiting w
                WHERE w.lane = 'alone' AND NOT w.parked AND w.run_at <= now() AND w.kind = ANY (names) AND scope.flow IN (-1, w.flow + 0)
                  AND NOT EXISTS (SELECT FROM cordon.pause WHERE what = 'queue' AND name = w.queue)
                  AND (cordon.hold_end(names, w.flow) > now()) IS NOT TRUE
                  AND (key_order = 'any' OR w.flow = 0 OR NOT cordon.is_behind(w.task_id, w.flow, w.queue, names, names, key_order))
            ) suspects, LATERAL (
                SELECT coalesce(sum(count), 0) AS starts, min(until) AS next_drop
                FROM cordon.rate r, unnest(counts, untils) AS starts (count, until)
                WHERE r.kind = cordon.first_name(names) AND r.flow = scope.flow AND until > now()
            ) starts
        )
        SELECT now(), t.id, t.queue, t.kind, t.flow_key, t.run_at, t.reason, t.lane, t.parked,
               coalesce((t.trouble ->> 'snoozes')::integer, 0) AS snoozes,
               step.name AS waiting_for_step, step.type AS waiting_for_type, coalesce(step.signals, '{}') AS waiting_for_signals,
               (SELECT c.task_id FROM cordon.child c WHERE parent_id = t.id AND c.step = step.children_of
                AND EXISTS (SELECT FROM cordon.place p WHERE p.task_id = c.task_id AND NOT finished OFFSET 0)
                ORDER BY c.task_id + 0 DESC LIMIT 1) AS unfinished_child,
               (SELECT max(replaced_id) FROM cordon.replacement WHERE task_id = t.id) AS replaced,
               stuck.task_id AS stuck_run_task_id, (SELECT name FROM cordon.worker WHERE id = stuck.worker_id) AS stuck_run_worker,
               EXISTS (SELECT FROM cordon.pause WHERE what = 'queue' AND name = t.queue) AS queue_paused,
               EXISTS (SELECT FROM cordon.pause WHERE what = 'kind' AND (name = t.kind OR name = ANY (k.names))) AS kind_paused,
               (SELECT name FROM cordon.schedule WHERE name = t.schedule AND task_id = t.id AND paused) AS paused_schedule,
               EXISTS (SELECT FROM cordon.live_worker WHERE t.queue = ANY (queues) AND t.kind = ANY (kinds)) AS served,
                   NOT EXISTS (
                       SELECT FROM cordon.live_worker l JOIN cordon.worker w USING (id)
                       WHERE t.queue = ANY (l.queues) AND t.kind = ANY (l.kinds) AND NOT EXISTS (
                           SELECT FROM unnest(w.notice_types, w.notice_kinds) AS notice (type, kind)
                           WHERE notice.type = 'BREAKER_OPEN' AND notice.kind = ANY (k.names))) AS breakers_open,
               earlier.id AS earlier_id, (SELECT state FROM cordon.place WHERE task_id = earlier.id) AS earlier_state,
               hold.until AS key_hold_until, hold.task_id AS key_hold_task_id,
               k.on_trial AS stored_on_trial, k.held_until AS stored_held_until, k.key_order AS stored_order,
               k.max_running AS stored_max_running, k.max_running_per_key AS stored_max_running_per_key,
               k.rate_starts AS stored_rate_limit_starts, extract(epoch FROM k.rate_period) AS stored_rate_limit_period,
               k.key_rate_starts AS stored_rate_limit_per_key_starts, extract(epoch FROM k.key_rate_period) AS stored_rate_limit_per_key_period,
               of_kind.*, of_key.*
        FROM t LEFT JOIN k ON true
        LEFT JOIN cordon.step step ON step.task_id = wanted_id AND step.state = 'waiting'
        LEFT JOIN cordon.stuck_run stuck ON stuck.task_id = wanted_id
        LEFT JOIN LATERAL (
            SELECT until, task_id FROM cordon.key_hold h WHERE h.flow = t.flow AND h.kind = ANY (k.names) AND until > now()
            ORDER BY until DESC LIMIT 1) hold ON true
        LEFT JOIN LATERAL (
            SELECT least(delayed.id, (
                SELECT min(id) FROM cordon.earlier_tasks(coalesce(delayed.id, t.id), t.flow, t.queue, k.names, k.names, k.key_order) id
                WHERE id + 0 > 0)) AS id
            FROM (
                SELECT min(task_id) AS id FROM unnest(k.names) alias, LATERAL (
                    SELECT task_id FROM cordon.waiting w
                    WHERE w.flow > 0 AND w.flow = t.flow AND w.kind = alias COLLATE "C" AND task_id + 0 < t.id AND w.reason <> 'quarantine'
                    ORDER BY task_id + 0 LIMIT 1) first) delayed
            WHERE k.key_order <> 'any' AND t.flow > 0 OFFSET 0) earlier ON true
        LEFT JOIN used AS of_kind (
            kind_flow, stored_of_kind_runs, stored_of_kind_first_run, stored_of_kind_suspects, stored_of_kind_first_suspect,
            stored_of_kind_starts, stored_of_kind_next_drop) ON kind_flow < 0
        LEFT JOIN used AS of_key (
            key_flow, stored_of_key_runs, stored_of_key_first_run, stored_of_key_suspects, stored_of_key_first_suspect,
            stored_of_key_starts, stored_of_key_next_drop) ON key_flow > 0
            ) facts
        """;

    private WaitFactsQuery() {}

    static List<WaitFacts> read(Handle handle, Set<Long> taskIds) {
        return handle.createQuery(READ)
                .bindArray("ids", Long.class, taskIds)
                .mapTo(WaitFacts.class)
                .list();
    }
}
