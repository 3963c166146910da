package dev.cordon.postgres.query;

import dev.cordon.KindActivity;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.worker.RunCounts;
import java.time.Duration;
import org.jdbi.v3.core.Handle;

/** Sums the stored activity of one kind. It walks activity_by_kind. */
final class ActivityQuery {
    /** Returns one row for each bucket of run times, each with the totals too. */
    private static final String SUM = """
            WITH recent AS MATERIALIZED (
                SELECT * FROM cordon.activity WHERE kind = :kind AND last_at > now() - :window::interval AND last_at <= now()
            ), totals AS MATERIALIZED (
                SELECT sum(succeeded) AS succeeded, sum(failed) AS failed, sum(timed_out) AS timed_out, sum(deferred) AS deferred,
                       sum(stopped) AS stopped, max(longest_micros) AS longest_micros
                FROM recent
            )
            SELECT * FROM totals, (
                SELECT bucket, sum(runs) AS runs FROM (SELECT unnest(buckets) AS bucket, unnest(bucket_runs) AS runs FROM recent) counted
                GROUP BY bucket) times
            """;

    private ActivityQuery() {}

    static KindActivity read(Handle handle, String kind, Duration window) {
        return handle.createQuery(SUM)
                .bind("kind", kind)
                .bind("window", window)
                .reduceResultSet(new RunCounts(), (sums, row, context) -> {
                    if (row.isFirst()) {
                        for (RunCounts.Ending ending : RunCounts.Ending.values()) {
                            sums.add(ending, row.getLong(SqlValues.word(ending)));
                        }
                    }
                    sums.times().add(row.getInt("bucket"), row.getLong("runs"), row.getLong("longest_micros"));
                    return sums;
                })
                .activity(window);
    }
}
