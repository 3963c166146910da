package dev.cordon.postgres.containment;

import dev.cordon.postgres.claim.PostgresClaimStore;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.flow.PostgresCandidates;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.containment.IsolationUsage;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reserves kinds for isolation, and claims their suspects. A reservation is a column of the worker's row, so it ends
 * with the worker.
 */
public record PostgresIsolationStore(WorkerConnection connection, PostgresClaimStore claims) implements IsolationStore {
    private static final String USAGE = """
            SELECT count(*) AS workers,
                   count(*) FILTER (WHERE id <> :worker AND isolating IS NOT NULL) AS isolating,
                   count(*) FILTER (WHERE id <> :worker AND isolating = :kind) AS isolating_kind,
                   (SELECT count(*) FROM cordon.waiting
                    WHERE lane = 'alone' AND NOT parked AND run_at <= now() AND kind = :kind AND queue = ANY (:queues::text[]))
                   + (SELECT count(*) FROM cordon.running WHERE lane = 'alone' AND kind = :kind) AS suspects,
                   (SELECT on_trial FROM cordon.kind WHERE name = :kind) AS on_trial,
                   (SELECT CASE WHEN culprit IS NOT NULL THEN extract(epoch FROM now() - noticed_at) END
                    FROM cordon.death ORDER BY id DESC LIMIT 1) AS since_culprit
            FROM cordon.worker WHERE :kind = ANY (kinds) AND death_id IS NULL
            """;

    private static final String RESERVED = """
            SELECT EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND isolating = :kind)
               AND NOT EXISTS (SELECT FROM cordon.worker, cordon.kind k
                               WHERE isolating = :kind AND id <> :worker AND k.name = :kind AND on_trial)
            """;

    /** Walks death_by_era, then primary keys. It waits for no lock: a survival that goes unrecorded only delays forgiveness. */
    private static final String SURVIVED = """
            WITH noted AS (
                UPDATE cordon.death SET survived = coalesce(survived, '0') + :time::interval
                WHERE id = ANY (ARRAY(SELECT id FROM cordon.death WHERE era = ANY (:epochs) FOR NO KEY UPDATE SKIP LOCKED))
                RETURNING id, survived
            )
            SELECT task_id FROM cordon.waiting WHERE task_id = ANY (ARRAY(
                SELECT task_id FROM cordon.death_task
                WHERE death_id = ANY (ARRAY(SELECT id FROM noted WHERE survived >= :enough::interval))))
            FOR UPDATE SKIP LOCKED
            """;

    @Override
    public boolean reserve(long worker, String kind, List<String> queues, Predicate<IsolationUsage> rule) {
        return connection.transaction(handle -> {
            // Reservations are rare, so one lock serves for all kinds.
            handle.execute("SELECT pg_advisory_xact_lock('cordon.worker'::regclass::oid::integer, 0)");
            IsolationUsage usage = handle.createQuery(USAGE)
                    .bind("worker", worker)
                    .bind("kind", kind)
                    .bindArray("queues", String.class, queues)
                    .mapTo(IsolationUsage.class)
                    .one();
            return rule.test(usage) && setReservation(handle, worker, kind);
        });
    }

    @Override
    public Optional<StoredTask> claim(long worker, String kind, AdmissionRule rule) {
        return connection.transaction(handle -> PostgresCandidates.lockKind(handle, worker, claims.nextNumber(), kind)
                .filter(candidates -> handle.createQuery(RESERVED)
                        .bind("worker", worker)
                        .bind("kind", kind)
                        .mapTo(boolean.class)
                        .one())
                .flatMap(candidates -> candidates.admit(rule).chosen())
                .map(taken ->
                        StoredTasks.read(handle, List.of(taken.claim().id())).get(0)));
    }

    @Override
    public Optional<Admission> preview(long worker, String kind, AdmissionRule rule) {
        return connection.transaction(handle -> PostgresCandidates.lockKind(handle, worker, claims.nextNumber(), kind)
                .map(candidates -> candidates.admit(rule)));
    }

    @Override
    public List<Transition> recordSurvival(
            Set<Long> epochs, Duration time, Duration enough, Function<List<StoredTask>, List<Transition>> rule) {
        return connection.transaction(handle -> {
            List<Long> waiting = handle.createQuery(SURVIVED)
                    .bindArray("epochs", Long.class, epochs)
                    .bind("time", time)
                    .bind("enough", enough)
                    .mapTo(Long.class)
                    .list();
            List<Transition> transitions = rule.apply(StoredTasks.read(handle, waiting));
            // They fall due one by one, and the next poll finds them, so no worker needs waking.
            new TransitionWriter(false).apply(handle, transitions, null);
            return transitions;
        });
    }

    @Override
    public void release(long worker) {
        connection.call(handle -> setReservation(handle, worker, null));
    }

    private static boolean setReservation(Handle handle, long worker, @Nullable String kind) {
        return handle.createUpdate("UPDATE cordon.worker SET isolating = :kind WHERE id = :worker AND death_id IS NULL")
                        .bind("kind", kind)
                        .bind("worker", worker)
                        .execute()
                > 0;
    }
}
