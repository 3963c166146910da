package dev.cordon.postgres.containment;

import dev.cordon.Death;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.LoadAtDeath;
import dev.cordon.spi.containment.PastDeath;
import dev.cordon.spi.task.StoredTask;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Writes and reads the log of workers' deaths. */
public final class DeathLog {
    private record TaskOfDeath(long deathId, Death.HeldTask task) {}

    private DeathLog() {}

    /** Logs the death unless it is logged already, and adds the tasks of this decision. The worker's row is locked. */
    public static void record(Handle handle, DeathDecision decision) {
        long worker = decision.evidence().status().worker();
        handle.createUpdate("""
                        WITH logged AS (
                            INSERT INTO cordon.death (era, worker, host, pid, cause, started_at, last_heartbeat, heap_used, heap_max)
                            SELECT era, name, host, pid, :cause, started_at, heartbeat_at, heap_used, heap_max
                            FROM cordon.worker WHERE id = :worker AND death_id IS NULL
                            RETURNING id
                        )
                        UPDATE cordon.worker w SET death_id = logged.id, isolating = NULL FROM logged WHERE w.id = :worker
                        """)
                .bind("worker", worker)
                .bind("cause", decision.cause())
                .execute();
        try (PreparedBatch batch = handle.prepareBatch("""
                INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, at_most_once, schedule)
                SELECT death_id, :id, :queue, :kind, :payloadBytes, :age::interval, :alone, :kind = ANY (at_most_once),
                       (SELECT schedule FROM cordon.task WHERE id = :id AND :againstSchedule)
                FROM cordon.worker WHERE id = :worker
                ON CONFLICT DO NOTHING
                """)) {
            Set<Long> withoutProgress = decision.evidence().owned().stream()
                    .map(DeathEvidence.OwnedTask::task)
                    .filter(task -> !task.madeProgress())
                    .map(StoredTask::id)
                    .collect(Collectors.toSet());
            decision.evidence()
                    .heldTasks()
                    .forEach(task -> batch.bind("worker", worker)
                            .bind("againstSchedule", withoutProgress.contains(task.id()))
                            .bindMethods(task)
                            .add());
            batch.execute();
        }
        decision.culprits()
                .forEach((epoch, culprit) -> handle.execute(
                        "UPDATE cordon.death SET culprit = ? WHERE era = ? AND culprit IS NULL", culprit, epoch));
    }

    /** Walks the log from its end. No task in {@code ready} counts an interruption. */
    public static List<PastDeath> pastDeaths(Handle handle) {
        return handle.createQuery("""
                SELECT era AS epoch, extract(epoch FROM now() - started_at) AS joined_ago,
                       extract(epoch FROM now() - last_heartbeat) AS died_ago
                FROM (SELECT id, era, started_at, last_heartbeat, culprit FROM cordon.death ORDER BY id DESC LIMIT :searched) d
                WHERE culprit IS NULL AND NOT EXISTS (
                    SELECT FROM cordon.death_task t WHERE death_id = d.id
                    AND ((SELECT interruptions FROM cordon.waiting WHERE task_id = t.task_id) > 0
                         OR (SELECT interruptions FROM cordon.running WHERE task_id = t.task_id) > 0
                         OR (SELECT interruptions FROM cordon.ended WHERE task_id = t.task_id AND state = 'cancelled') > 0) OFFSET 0)
                ORDER BY id DESC LIMIT :sample
                """)
                .bind("searched", PastDeath.SEARCHED)
                .bind("sample", PastDeath.SAMPLE)
                .mapTo(PastDeath.class)
                .list();
    }

    /** Walks the log from its end, then death_task's primary key. */
    public static List<LoadAtDeath> loads(Handle handle, Scope scope, Duration within) {
        return handle.createQuery("""
                        SELECT owned.queue, owned.tasks, survived IS NOT NULL AS survived,
                               extract(epoch FROM now() - started_at) AS joined_ago, extract(epoch FROM now() - last_heartbeat) AS died_ago
                        FROM (SELECT id, started_at, last_heartbeat, noticed_at, culprit, survived FROM cordon.death
                              ORDER BY id DESC LIMIT 1000) d, LATERAL (
                            SELECT queue, count(*) AS tasks FROM cordon.death_task
                            WHERE death_id = d.id AND NOT alone AND queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[])
                            GROUP BY queue) owned
                        WHERE culprit IS NULL AND noticed_at > now() - :within::interval
                          AND NOT EXISTS (SELECT FROM cordon.death_task WHERE death_id = d.id AND at_most_once OFFSET 0)
                        ORDER BY last_heartbeat, d.id, queue
                        """)
                .bindMethods(scope)
                .bind("within", within)
                .mapTo(LoadAtDeath.class)
                .list();
    }

    /** A death's tasks commit with it, so reading them second misses none. */
    public static List<Death> latest(Handle handle, long beforeId, int limit) {
        List<Long> ids = handle.createQuery(
                        "SELECT id FROM cordon.death WHERE id < :beforeId ORDER BY id DESC LIMIT :limit")
                .bind("beforeId", beforeId)
                .bind("limit", limit)
                .mapTo(long.class)
                .list();
        Map<Long, List<Death.HeldTask>> tasks = handle.createQuery("""
                        SELECT death_id, task_id AS id, queue, kind, payload_bytes, alone, extract(epoch FROM age) AS age
                        FROM cordon.death_task WHERE death_id = ANY (:ids) ORDER BY death_id, task_id
                        """)
                .bindArray("ids", Long.class, ids)
                .mapTo(TaskOfDeath.class)
                .collect(Collectors.groupingBy(
                        TaskOfDeath::deathId, Collectors.mapping(TaskOfDeath::task, Collectors.toList())));
        return handle.createQuery("""
                        SELECT id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, culprit
                        FROM cordon.death WHERE id = ANY (:ids) ORDER BY id DESC
                        """)
                .bindArray("ids", Long.class, ids)
                .map(RecordMapper.of(Death.class)
                        .with("tasks", (row, context) -> tasks.getOrDefault(row.getLong("id"), List.of())))
                .list();
    }
}
