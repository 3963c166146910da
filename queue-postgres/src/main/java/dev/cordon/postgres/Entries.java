package dev.cordon.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.TaskState;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.ScheduleEntry;
import dev.cordon.spi.Standing;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Locks tasks and reads them as policies see them, and writes the column {@code trouble}. */
final class Entries {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private static final Trouble NONE = new Trouble(0, 0, false, List.of());

    private Entries() {}

    /** The stored form: its names are part of the schema. */
    record Trouble(int failures, int quarantines, boolean convicted, List<StoredStrike> strikes) {}

    record StoredStrike(long era, long ageMillis, boolean alone, boolean accused, boolean pardoned) {}

    /** The tables that say where a task is. */
    enum Table {
        WAITING,
        READY,
        RUNNING,
        ENDED
    }

    /**
     * Locks tasks by primary key, table after table, and returns those that it found. It waits for other moves, but not
     * for a handler's transaction that has only saved a checkpoint.
     */
    static List<Long> lock(Handle handle, Collection<Long> ids, Table... tables) {
        return lock(handle, ids, "", tables);
    }

    /** The same, but it passes over those that are locked. */
    static List<Long> lockFree(Handle handle, Collection<Long> ids, Table... tables) {
        return lock(handle, ids, " SKIP LOCKED", tables);
    }

    private static List<Long> lock(Handle handle, Collection<Long> ids, String waiting, Table... tables) {
        List<Long> locked = new ArrayList<>();
        for (Table table : tables) {
            locked.addAll(handle.createQuery("SELECT task_id FROM cordon." + Sql.word(table)
                            + " WHERE task_id = ANY (:ids) ORDER BY task_id FOR NO KEY UPDATE" + waiting)
                    .bindArray("ids", Long.class, ids)
                    .mapTo(Long.class)
                    .list());
        }
        return locked;
    }

    /** By id, and by primary key throughout. */
    static List<Entry> read(Handle handle, Collection<Long> ids) {
        return handle.createQuery("""
                        SELECT p.*, t.*, extract(epoch FROM p.run_at - now()) AS due_in,
                               EXISTS (SELECT FROM cordon.schedule WHERE task_id = p.task_id AND NOT removed OFFSET 0) AS recurring,
                               p.state = 'running' AND t.keyed
                                   AND NOT EXISTS (SELECT FROM cordon.task_key WHERE task_id = p.task_id OFFSET 0) AS superseded,
                               coalesce((SELECT changed_at FROM cordon.checkpoint WHERE task_id = p.task_id)
                                   >= (SELECT claimed_at FROM cordon.running WHERE task_id = p.task_id) + :headway::interval, false) AS advanced,
                               cordon.recent_deaths(t.schedule, now() - :recently::interval) AS recent_deaths
                        FROM cordon.place p, LATERAL (
                            SELECT queue, kind, payload_bytes, schedule, unique_key IS NOT NULL AS keyed
                            FROM cordon.task WHERE id = p.task_id OFFSET 0) t
                        WHERE p.task_id = ANY (:ids) ORDER BY p.task_id
                        """)
                .bindArray("ids", Long.class, ids)
                .bind("headway", Entry.HEADWAY)
                .bind("recently", ScheduleEntry.RECENTLY)
                .map(Entries::entry)
                .list();
    }

    private static Entry entry(ResultSet row, StatementContext context) throws SQLException {
        Trouble trouble = parse(row.getString("trouble"));
        List<Standing.Strike> strikes = trouble.strikes().stream()
                .map(s -> new Standing.Strike(
                        s.era(), Duration.ofMillis(s.ageMillis()), s.alone(), s.accused(), s.pardoned()))
                .toList();
        return new Entry(
                row.getLong("task_id"),
                row.getString("queue"),
                row.getString("kind"),
                row.getInt("payload_bytes"),
                Sql.word(row, "state", TaskState.class),
                Sql.word(row, "lane", Lane.class),
                Sql.seconds(row, "due_in"),
                Sql.word(row, "reason", Move.Reason.class),
                new Standing(
                        row.getInt("attempts"),
                        trouble.failures(),
                        trouble.quarantines(),
                        row.getInt("interruptions"),
                        trouble.convicted(),
                        strikes),
                row.getBoolean("recurring"),
                row.getBoolean("cancelled"),
                row.getBoolean("superseded"),
                row.getBoolean("advanced"),
                row.getInt("recent_deaths"));
    }

    static @Nullable String trouble(Standing standing) {
        List<StoredStrike> strikes = standing.strikes().stream()
                .map(s -> new StoredStrike(s.era(), s.age().toMillis(), s.alone(), s.accused(), s.pardoned()))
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
