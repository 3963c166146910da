package dev.cordon.postgres;

import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Applies the moves that policies decide on. The caller's transaction has locked each task's row. */
record Mover(boolean notifications) {
    private static final String TO_READY = """
            INSERT INTO cordon.ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble)
            SELECT id, now() + :dueIn::interval, payload_bytes, :attempts, priority, queue, kind, :trouble::jsonb
            FROM cordon.task WHERE id = :id
            """;

    private static final String TO_WAITING = """
            INSERT INTO cordon.waiting (task_id, run_at, suspicion, payload_bytes, attempts, interruptions, priority,
                                        lane, reason, queue, kind, trouble)
            SELECT id, now() + :dueIn::interval, :suspicion, payload_bytes, :attempts, :interruptions, priority,
                   :lane, :reason, queue, kind, :trouble::jsonb
            FROM cordon.task WHERE id = :id
            """;

    private static final String TO_FAILED = """
            WITH freed AS (DELETE FROM cordon.task_key WHERE task_id = :id)
            INSERT INTO cordon.ended (task_id, run_at, attempts, interruptions, state, trouble)
            VALUES (:id, now() + :dueIn::interval, :attempts, :interruptions, 'failed', :trouble::jsonb)
            """;

    private static final String IN_PLACE = """
            WITH if_waiting AS (
                UPDATE cordon.waiting
                SET attempts = :attempts, interruptions = :interruptions, trouble = :trouble::jsonb, lane = :lane,
                    suspicion = :suspicion
                WHERE task_id = :id
            )
            UPDATE cordon.running
            SET attempts = :attempts, interruptions = :interruptions, trouble = :trouble::jsonb, lane = :lane
            WHERE task_id = :id
            """;

    /** Applies the moves, and names the worker, if any, in the history. */
    void apply(Handle handle, List<Move> moves, @Nullable String worker) {
        if (moves.isEmpty()) {
            return;
        }
        vacate(
                handle,
                moves.stream()
                        .filter(move -> !(move.to() instanceof Move.Unmoved))
                        .map(move -> move.task().id())
                        .toList());
        boolean anyDue = false;
        try (PreparedBatch ready = handle.prepareBatch(TO_READY);
                PreparedBatch waiting = handle.prepareBatch(TO_WAITING);
                PreparedBatch failed = handle.prepareBatch(TO_FAILED);
                PreparedBatch inPlace = handle.prepareBatch(IN_PLACE)) {
            for (Move move : moves) {
                if (move.to() instanceof Move.Waiting to) {
                    boolean due = to.dueIn().compareTo(Duration.ZERO) <= 0;
                    anyDue |= due;
                    bind(due && to.lane() == Lane.BACKLOG ? ready : waiting, move)
                            .bind("dueIn", to.dueIn())
                            .bind("lane", Sql.word(to.lane()))
                            .bind("reason", Sql.word(to.reason()))
                            .bind("suspicion", to.suspicion())
                            .add();
                } else if (move.to() instanceof Move.Unmoved to) {
                    bind(inPlace, move)
                            .bind("lane", Sql.word(to.lane()))
                            .bind("suspicion", to.suspicion())
                            .add();
                } else {
                    bind(failed, move).bind("dueIn", move.task().dueIn()).add();
                }
            }
            List.of(ready, waiting, failed, inPlace).forEach(PreparedBatch::execute);
        }
        History.append(handle, moves, worker);
        if (anyDue && notifications) {
            handle.execute("SELECT cordon.wake()");
        }
    }

    /** Deletes the row that says where each task is, by primary key. */
    static void vacate(Handle handle, Collection<Long> ids) {
        handle.createUpdate("""
                        WITH if_ready AS (DELETE FROM cordon.ready WHERE task_id = ANY (:ids)),
                             if_waiting AS (DELETE FROM cordon.waiting WHERE task_id = ANY (:ids)),
                             if_running AS (DELETE FROM cordon.running WHERE task_id = ANY (:ids))
                        DELETE FROM cordon.ended WHERE task_id = ANY (:ids)
                        """).bindArray("ids", Long.class, ids).execute();
    }

    private static PreparedBatch bind(PreparedBatch batch, Move move) {
        return batch.bind("id", move.task().id())
                .bind("attempts", move.standing().attempts())
                .bind("interruptions", move.standing().interruptions())
                .bind("trouble", Entries.trouble(move.standing()));
    }
}
