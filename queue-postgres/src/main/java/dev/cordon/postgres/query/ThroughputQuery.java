package dev.cordon.postgres.query;

import dev.cordon.Throughput;
import dev.cordon.postgres.jdbc.SessionSettings;
import dev.cordon.spi.worker.ActivityReport;
import dev.cordon.spi.worker.ReportedSuccesses;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Counts the tasks that ended in each step of time. It reads those rows alone, and locks nothing. The successes of a kind come either from its history or, if it keeps none, from its activity. */
final class ThroughputQuery {
    /**
     * Walks ended_by_age for each kind, and ended_in_failure. A task whose {@code aged_from} is later than its end is
     * past its retention and is kept only for its unique key, so it is not counted.
     */
    private static final String COUNT = """
            WITH kinds AS MATERIALIZED (
                SELECT digest FROM cordon.kind_in_history
                EXCEPT SELECT cordon.digest('', name) FROM cordon.kind WHERE retained_for = '0')
            SELECT start,
                   (SELECT coalesce(sum((
                        SELECT count(*) FILTER (WHERE state = 'succeeded' AND ended_at = aged_from) FROM cordon.ended
                        WHERE state <> 'failed' AND cordon.digest('', kind) = kinds.digest
                          AND aged_from >= start AND aged_from < start + :step::interval)), 0) FROM kinds) AS succeeded,
                   (SELECT count(*) FROM cordon.ended
                    WHERE state = 'failed' AND ended_at >= start AND ended_at < start + :step::interval) AS failed
            FROM (SELECT :from::timestamptz + n * :step::interval AS start FROM generate_series(0, :steps - 1) n) step
            ORDER BY start
            """;

    /** Walks activity_by_kind for each kind that keeps no history, and returns one row for each report. */
    private static final String REPORTED = """
            SELECT first_at, last_at, sum(succeeded)::bigint AS succeeded FROM cordon.kind k, LATERAL (
                SELECT first_at, last_at, succeeded FROM cordon.activity
                WHERE kind = k.name AND last_at >= :from
                  AND last_at < :from::timestamptz + :steps * :step::interval + :maxSpan::interval OFFSET 0) reported
            WHERE retained_for = '0' GROUP BY first_at, last_at
            """;

    /** See {@link SessionSettings}. */
    private static final Map<String, String> SETTINGS =
            Map.of("enable_seqscan", "off", "enable_bitmapscan", "off", "jit", "off");

    private ThroughputQuery() {}

    static List<Throughput> count(Handle connection, Instant from, Duration step, int steps) {
        return connection.inTransaction(handle -> {
            SessionSettings.apply(handle, SETTINGS, true);
            Map<String, Object> range = Map.of("from", from, "step", step, "steps", steps);
            List<Throughput> inHistory = handle.createQuery(COUNT)
                    .bindMap(range)
                    .mapTo(Throughput.class)
                    .list();
            List<ReportedSuccesses> reported = handle.createQuery(REPORTED)
                    .bindMap(range)
                    .bind("maxSpan", ActivityReport.MAX_SPAN)
                    .mapTo(ReportedSuccesses.class)
                    .list();
            return ReportedSuccesses.addTo(inHistory, step, reported);
        });
    }
}
