package dev.cordon.postgres.upkeep;

import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.worker.ActivityReport;
import dev.cordon.spi.worker.RunCounts;
import dev.cordon.spi.worker.RunTimeHistogram;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** Inserts a worker's report in one statement, however many kinds it has. */
final class ActivityWriter {
    private static final String INSERT = """
            INSERT INTO cordon.activity (
                first_at, last_at, kind, succeeded, failed, timed_out, deferred, stopped, longest_micros, buckets, bucket_runs)
            SELECT now() - :age::interval - :span::interval, now() - :age::interval,
                   unnest(:kinds::text[]), unnest(:succeeded::bigint[]), unnest(:failed::bigint[]), unnest(:timed_out::bigint[]),
                   unnest(:deferred::bigint[]), unnest(:stopped::bigint[]), unnest(:longest::bigint[]),
                   unnest(:buckets::text[])::smallint[], unnest(:runs::text[])::integer[]
            WHERE :worker::bigint IS NULL OR EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL)
            """;

    private ActivityWriter() {}

    /**
     * Call it in a transaction. It waits only briefly for a lock, since the worker claims and records nothing meanwhile.
     *
     * @param worker which must be alive, or null for one that has left
     */
    static int insert(Handle handle, @Nullable Long worker, ActivityReport report) {
        handle.execute("SET LOCAL lock_timeout = '100ms'");
        List<String> kinds = List.copyOf(report.kinds().keySet());
        List<RunCounts> counts = List.copyOf(report.kinds().values());
        List<RunTimeHistogram> times = counts.stream().map(RunCounts::times).toList();
        Update insert = handle.createUpdate(INSERT)
                .bind("worker", worker)
                .bind("age", report.age())
                .bind("span", report.span())
                .bindArray("kinds", String.class, kinds)
                .bindArray(
                        "longest",
                        Long.class,
                        times.stream().map(RunTimeHistogram::longestMicros).toList())
                .bindArray(
                        "buckets",
                        String.class,
                        arrays(times, each -> each.buckets().asLongStream()))
                .bindArray(
                        "runs",
                        String.class,
                        arrays(times, each -> each.buckets().mapToLong(each::runsIn)));
        for (RunCounts.Ending ending : RunCounts.Ending.values()) {
            insert.bindArray(
                    SqlValues.word(ending),
                    Long.class,
                    counts.stream().map(each -> each.count(ending)).toList());
        }
        return insert.execute();
    }

    /** Gives each array as text, because the rows of an SQL array cannot differ in length. */
    private static List<String> arrays(List<RunTimeHistogram> times, Function<RunTimeHistogram, LongStream> numbers) {
        return times.stream()
                .map(each -> numbers.apply(each).mapToObj(Long::toString).collect(Collectors.joining(",", "{", "}")))
                .toList();
    }
}
