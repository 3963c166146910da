package dev.cordon.postgres;

import dev.cordon.BatchStatus;
import dev.cordon.Retention;
import dev.cordon.spi.Dispatch.Scope;
import dev.cordon.spi.ScheduleEntry;
import dev.cordon.spi.Upkeep;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

record PostgresUpkeep(Line line, boolean notifications, Firings firings) implements Upkeep {
    private static final int PROMOTED_AT_ONCE = 1000;

    /** Walks waiting_by_time, skipping locked rows. A full batch means that more is due now. */
    private static final String PROMOTE = """
            WITH due AS (
                DELETE FROM cordon.waiting WHERE task_id = ANY (ARRAY(
                    SELECT task_id FROM cordon.waiting WHERE lane = 'backlog' AND NOT parked AND run_at <= now()
                    ORDER BY run_at LIMIT :limit FOR UPDATE SKIP LOCKED))
                RETURNING task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, cordon.turn(flow)
            ), promoted AS (
                INSERT INTO cordon.ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid) TABLE due
            )
            SELECT count(*), CASE WHEN count(*) > 0 AND :wake THEN cordon.wake() END,
                   CASE WHEN count(*) = :limit THEN 0 ELSE extract(epoch FROM (
                       SELECT min(next.run_at) FROM unnest(ARRAY['backlog', 'ahead', 'alone']) AS lanes (lane), LATERAL (
                           SELECT run_at FROM cordon.waiting WHERE lane = lanes.lane AND NOT parked AND run_at > now()
                           ORDER BY run_at LIMIT 1
                       ) next) - now()) END AS next_due
            FROM due
            """;

    @Override
    public Round promote() {
        return line.statement(handle -> handle.createQuery(PROMOTE)
                .bind("limit", PROMOTED_AT_ONCE)
                .bind("wake", notifications)
                .map((row, context) -> new Round(row.getInt("count"), Sql.optionalSeconds(row, "next_due")))
                .one());
    }

    @Override
    public Round fire(Scope scope, Function<ScheduleEntry, Firing> rule) {
        return firings.fire(scope, rule);
    }

    @Override
    public int settleBatches() {
        return line.statement(handle -> PostgresBatches.settle(handle, notifications));
    }

    @Override
    public Optional<BatchStatus> batch(String name) {
        return line.statement(handle -> PostgresBatches.find(handle, name));
    }

    @Override
    public List<Excess> excess(Retention fallback) {
        return line.statement(handle -> Trimming.excess(handle, fallback));
    }

    @Override
    public boolean trim(Excess excess) {
        return line.transaction(handle -> Trimming.trim(handle, excess));
    }
}
