package dev.cordon.postgres.task;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.spi.task.TaskCounters;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JSON column {@code trouble}, with the counters that are zero for most tasks. The names of the components are
 * stored, and so never change.
 */
record CountersJson(int failures, int quarantines, boolean convicted, List<Interruption> strikes, int snoozes) {
    /** Other releases have other names. */
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private static final CountersJson NONE = new CountersJson(0, 0, false, List.of(), 0);

    record Interruption(
            long era, long ageMillis, boolean alone, boolean accused, boolean progress, boolean sandboxed) {}

    /** Returns null if all of these counters are zero. */
    static @Nullable String json(TaskCounters counters) {
        if (counters.failures() == 0
                && counters.quarantines() == 0
                && counters.snoozes() == 0
                && !counters.blamed()
                && counters.evidence().isEmpty()) {
            return null;
        }
        List<Interruption> strikes = counters.evidence().stream()
                .map(s -> new Interruption(
                        s.epoch(), s.age().toMillis(), s.alone(), s.ownThread(), s.progress(), s.sandboxed()))
                .toList();
        CountersJson stored = new CountersJson(
                counters.failures(), counters.quarantines(), counters.blamed(), strikes, counters.snoozes());
        try {
            return JSON.writeValueAsString(stored);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** From the columns {@code attempts}, {@code interruptions} and {@code trouble}. */
    static TaskCounters counters(ResultSet row) throws SQLException {
        CountersJson stored = parse(row.getString("trouble"));
        return new TaskCounters(
                row.getInt("attempts"),
                stored.failures,
                stored.quarantines,
                row.getInt("interruptions"),
                stored.convicted,
                stored.strikes.stream()
                        .map(s -> new TaskCounters.Interruption(
                                s.era(),
                                Duration.ofMillis(s.ageMillis()),
                                s.alone(),
                                s.accused(),
                                s.progress(),
                                s.sandboxed()))
                        .toList(),
                stored.snoozes);
    }

    private static CountersJson parse(@Nullable String json) {
        try {
            return json == null ? NONE : JSON.readValue(json, CountersJson.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
