package dev.cordon.postgres;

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

/** The column {@code trouble}: the part of a standing that few tasks have. The names here are stored, and so never change. */
record Trouble(int failures, int quarantines, boolean convicted, List<Strike> strikes) {
    /** A later release may have added names. */
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private static final Trouble NONE = new Trouble(0, 0, false, List.of());

    record Strike(long era, long ageMillis, boolean alone, boolean accused, boolean pardoned) {}

    /** Null for a task that has had none. */
    static @Nullable String json(TaskCounters counters) {
        List<Strike> strikes = counters.evidence().stream()
                .map(s -> new Strike(s.epoch(), s.age().toMillis(), s.alone(), s.ownThread(), s.forgiven()))
                .toList();
        Trouble trouble = new Trouble(counters.failures(), counters.quarantines(), counters.blamed(), strikes);
        try {
            return trouble.equals(NONE) ? null : JSON.writeValueAsString(trouble);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** From the columns {@code attempts}, {@code interruptions} and {@code trouble}. */
    static TaskCounters standing(ResultSet row) throws SQLException {
        Trouble trouble = parse(row.getString("trouble"));
        return new TaskCounters(
                row.getInt("attempts"),
                trouble.failures,
                trouble.quarantines,
                row.getInt("interruptions"),
                trouble.convicted,
                trouble.strikes.stream()
                        .map(s -> new TaskCounters.Interruption(
                                s.era(), Duration.ofMillis(s.ageMillis()), s.alone(), s.accused(), s.pardoned()))
                        .toList());
    }

    private static Trouble parse(@Nullable String json) {
        try {
            return json == null ? NONE : JSON.readValue(json, Trouble.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
