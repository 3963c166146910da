package dev.cordon.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.TaskState;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Standing;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Reads entries from rows, and writes the column {@code trouble}. */
final class Entries {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private static final Trouble NONE = new Trouble(0, 0, false, List.of());

    private Entries() {}

    /** The stored form: its names are part of the schema. */
    record Trouble(int failures, int quarantines, boolean convicted, List<StoredStrike> strikes) {}

    record StoredStrike(long era, long ageMillis, boolean alone, boolean accused) {}

    /** Needs task_id, queue, kind, payload_bytes, state, lane, due_in, attempts, interruptions and trouble. */
    static Entry read(ResultSet row, StatementContext context) throws SQLException {
        Trouble trouble = parse(row.getString("trouble"));
        List<Standing.Strike> strikes = trouble.strikes().stream()
                .map(s -> new Standing.Strike(s.era(), Duration.ofMillis(s.ageMillis()), s.alone(), s.accused()))
                .toList();
        return new Entry(
                row.getLong("task_id"),
                row.getString("queue"),
                row.getString("kind"),
                row.getInt("payload_bytes"),
                Sql.word(row, "state", TaskState.class),
                Sql.word(row, "lane", Lane.class),
                Sql.seconds(row, "due_in"),
                new Standing(
                        row.getInt("attempts"),
                        trouble.failures(),
                        trouble.quarantines(),
                        row.getInt("interruptions"),
                        trouble.convicted(),
                        strikes));
    }

    static @Nullable String trouble(Standing standing) {
        List<StoredStrike> strikes = standing.strikes().stream()
                .map(s -> new StoredStrike(s.era(), s.age().toMillis(), s.alone(), s.accused()))
                .toList();
        Trouble trouble = new Trouble(standing.failures(), standing.quarantines(), standing.convicted(), strikes);
        try {
            return trouble.equals(NONE) ? null : JSON.writeValueAsString(trouble);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Trouble parse(@Nullable String json) {
        try {
            return json == null ? NONE : JSON.readValue(json, Trouble.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
