package dev.cordon.postgres.schedule;

import static dev.cordon.postgres.schedule.ScheduleTable.texts;

import dev.cordon.postgres.enqueue.TaskWriter;
import dev.cordon.postgres.schedule.ScheduleTable.TimingColumns;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.ScheduleStore.Change;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.task.NewTask;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;

/**
 * The table {@code declaration}, which has the changes to schedules that are not yet applied. Adding a change locks
 * nothing, so it can be part of a caller's transaction of any length.
 */
final class Declarations {
    /** One statement, which is all or nothing on any connection. */
    private static final String ADD = """
            SELECT misordered, ARRAY(
                SELECT name FROM unnest(
                    :names::text[], :timings::text[], :periods::text[], :crons::text[], :zones::text[], :spreads::text[],
                    :catchUps::text[], :queues::text[], :kinds::text[], :priorities::text[], :flowKeys::text[], :payloads::bytea[]
                ) AS given (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload)
                WHERE CASE WHEN misordered IS NULL THEN cordon.declare_schedule(
                    name, timing, period::interval, cron, zone, spread::interval, catch_up::integer,
                    queue, kind, priority::smallint, flow_key, payload, :whileOpen::boolean) END
            ) AS added
            FROM cordon.misordered(:queues::text[], :kindsToCheck::text[], :priorities::text[]::smallint[]) AS misordered
            """;

    private static final String ADD_ACTION = """
            INSERT INTO cordon.declaration (name, action) SELECT name, :action FROM cordon.declared_schedule WHERE name = :name
            """;

    /** Walks the primary key. */
    private static final String PENDING = """
            SELECT DISTINCT name FROM cordon.declaration WHERE name > :after ORDER BY name LIMIT :limit
            """;

    /** Any other transaction that is applying this schedule's changes has locked the first of these rows. */
    private static final String LOCK = """
            SELECT name, id, nullif(action, 'declare') AS change FROM cordon.declaration WHERE name = ? ORDER BY id FOR UPDATE
            """;

    private static final String TRY_LOCK = """
            SELECT name, id, nullif(action, 'declare') AS change FROM cordon.declaration WHERE name = ANY (:names::text[])
            ORDER BY name, id FOR UPDATE SKIP LOCKED
            """;

    /** The {@code + 0} keeps the server from searching the index for every pair of a name and an id. */
    private static final String DELETE =
            "DELETE FROM cordon.declaration WHERE name = ANY (:names::text[]) AND id + 0 = ANY (:ids)";

    private Declarations() {}

    /** @param change empty for a declaration */
    record Pending(String name, long id, Optional<Change> change) {}

    /** Adds the declarations that would change something, and returns their names. */
    static Set<String> add(Handle handle, List<NewSchedule> declared, boolean whileOpen) {
        record Result(Optional<String> misordered, Set<String> added) {}
        List<TimingColumns> timings = declared.stream()
                .map(each -> TimingColumns.of(each.schedule().timing()))
                .toList();
        List<NewTask> tasks = declared.stream().map(NewSchedule::task).toList();
        Argument payloads = (position, statement, context) -> statement.setObject(
                position, tasks.stream().map(NewTask::payload).toArray(byte[][]::new));
        Result result = handle.createQuery(ADD)
                .bind("names", texts(declared, NewSchedule::name))
                .bind("timings", texts(timings, TimingColumns::timing))
                .bind("periods", texts(timings, TimingColumns::period))
                .bind("crons", texts(timings, TimingColumns::cron))
                .bind("zones", texts(timings, TimingColumns::zone))
                .bind("spreads", texts(declared, each -> each.schedule().spread()))
                .bind("catchUps", texts(declared, each -> each.schedule().catchUp()))
                .bind("queues", texts(tasks, NewTask::queue))
                .bind("kinds", texts(tasks, NewTask::kind))
                .bind("kindsToCheck", texts(tasks, TaskWriter::kindToCheck))
                .bind("priorities", texts(tasks, NewTask::priority))
                .bind("flowKeys", texts(tasks, NewTask::flowKey))
                .bind("payloads", payloads)
                .bind("whileOpen", whileOpen)
                .mapTo(Result.class)
                .one();
        if (result.misordered().isPresent()) {
            throw Enqueuer.outOfOrderError(result.misordered().get());
        }
        return result.added();
    }

    /** Tells whether the schedule exists, or is about to. */
    static boolean add(Handle handle, String name, Change change) {
        return handle.createUpdate(ADD_ACTION)
                        .bind("name", name)
                        .bind("action", change)
                        .execute()
                > 0;
    }

    /** The first names after the given one that have a pending change. */
    static List<String> pending(Handle handle, String after, int limit) {
        return handle.createQuery(PENDING)
                .bind("after", after)
                .bind("limit", limit)
                .mapTo(String.class)
                .list();
    }

    static boolean isPending(Handle handle, String name) {
        return handle.select("SELECT EXISTS (SELECT FROM cordon.declaration WHERE name = ?)", name)
                .mapTo(boolean.class)
                .one();
    }

    /** Returns a schedule's changes, oldest first. */
    static List<Pending> lock(Handle handle, String name) {
        return handle.select(LOCK, name).mapTo(Pending.class).list();
    }

    /** Returns the changes that no other transaction has locked, by schedule and oldest first. */
    static Map<String, List<Pending>> tryLock(Handle handle, Collection<String> names) {
        return handle.createQuery(TRY_LOCK)
                .bindArray("names", String.class, names)
                .mapTo(Pending.class)
                .collect(Collectors.groupingBy(Pending::name));
    }

    static void delete(Handle handle, List<Pending> applied) {
        handle.createUpdate(DELETE)
                .bind("names", texts(applied, Pending::name))
                .bindArray("ids", Long.class, applied.stream().map(Pending::id).toList())
                .execute();
    }
}
