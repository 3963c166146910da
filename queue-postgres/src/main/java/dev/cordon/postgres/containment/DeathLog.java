package dev.cordon.postgres.containment;

import dev.cordon.Death;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.LoadAtDeath;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The log of deaths. */
public final class DeathLog {
    private DeathLog() {}

    /** Logs the death unless it is logged already, and adds the tasks of this verdict. The worker's row is locked. */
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
                .bind("cause", Sql.word(decision.cause()))
                .execute();
        try (PreparedBatch batch = handle.prepareBatch("""
                INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule)
                SELECT death_id, :task, :queue, :kind, :bytes, :age::interval, :alone,
                       (SELECT schedule FROM cordon.task WHERE id = :task AND NOT :advanced)
                FROM cordon.worker WHERE id = :worker
                """)) {
            for (DeathEvidence.OwnedTask owned : decision.evidence().owned()) {
                batch.bind("worker", worker)
                        .bind("task", owned.task().id())
                        .bind("queue", owned.task().queue())
                        .bind("kind", owned.task().kind())
                        .bind("bytes", owned.task().payloadBytes())
                        .bind("age", owned.age())
                        .bind("alone", owned.alone())
                        .bind("advanced", owned.task().madeProgress())
                        .add();
            }
            batch.execute();
        }
        decision.culprits()
                .forEach((era, culprit) -> handle.createUpdate(
                                "UPDATE cordon.death SET culprit = :culprit WHERE era = :era AND culprit IS NULL")
                        .bind("era", era)
                        .bind("culprit", culprit)
                        .execute());
    }

    /** Walks the log from its end, then death_task's primary key. */
    public static List<LoadAtDeath> loads(Handle handle, Scope scope, Duration within) {
        return Sql.query(handle, """
                        SELECT held.queue, held.tasks, survived IS NOT NULL AS survived,
                               extract(epoch FROM now() - started_at) AS joined_ago, extract(epoch FROM now() - last_heartbeat) AS died_ago
                        FROM (SELECT id, started_at, last_heartbeat, noticed_at, culprit, survived FROM cordon.death
                              ORDER BY id DESC LIMIT 1000) d, LATERAL (
                            SELECT queue, count(*) AS tasks FROM cordon.death_task
                            WHERE death_id = d.id AND NOT alone AND queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[])
                            GROUP BY queue) held
                        WHERE culprit IS NULL AND noticed_at > now() - :within::interval
                        ORDER BY last_heartbeat, d.id, queue
                        """, scope)
                .bind("within", within)
                .map((row, context) -> new LoadAtDeath(
                        row.getString("queue"),
                        row.getInt("tasks"),
                        Sql.seconds(row, "joined_ago"),
                        Sql.seconds(row, "died_ago"),
                        row.getBoolean("survived")))
                .list();
    }

    /** A death's tasks commit with it, so reading them second misses none. */
    public static List<Death> latest(Handle handle, int limit) {
        List<Long> ids = handle.createQuery("SELECT id FROM cordon.death ORDER BY id DESC LIMIT :limit")
                .bind("limit", limit)
                .mapTo(long.class)
                .list();
        Map<Long, List<Death.HeldTask>> tasks = handle.createQuery("""
                        SELECT death_id, task_id, queue, kind, payload_bytes, alone, extract(epoch FROM age) AS age_seconds
                        FROM cordon.death_task WHERE death_id = ANY (:ids) ORDER BY death_id, task_id
                        """)
                .bindArray("ids", Long.class, ids)
                .map((row, context) -> Map.entry(row.getLong("death_id"), heldTask(row)))
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        return handle.createQuery("""
                        SELECT id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, culprit
                        FROM cordon.death WHERE id = ANY (:ids) ORDER BY id DESC
                        """)
                .bindArray("ids", Long.class, ids)
                .map((row, context) -> death(row, tasks.getOrDefault(row.getLong("id"), List.of())))
                .list();
    }

    private static Death.HeldTask heldTask(ResultSet row) throws SQLException {
        return new Death.HeldTask(
                row.getLong("task_id"),
                row.getString("queue"),
                row.getString("kind"),
                row.getInt("payload_bytes"),
                Sql.seconds(row, "age_seconds"),
                row.getBoolean("alone"));
    }

    private static Death death(ResultSet row, List<Death.HeldTask> tasks) throws SQLException {
        Long culprit = row.getObject("culprit", Long.class);
        return new Death(
                row.getLong("id"),
                row.getString("worker"),
                row.getString("host"),
                row.getLong("pid"),
                Sql.word(row, "cause", Death.Cause.class),
                Sql.instant(row, "last_heartbeat"),
                Sql.instant(row, "noticed_at"),
                row.getLong("heap_used"),
                row.getLong("heap_max"),
                tasks,
                culprit == null ? OptionalLong.empty() : OptionalLong.of(culprit));
    }
}
