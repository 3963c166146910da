package dev.cordon.spi;

import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The schedules. Whenever one changes, its tick is moved by {@code replace} unless it is running, so that it takes on the
 * change. The methods that are given a name tell whether it exists.
 */
public interface Timetable {
    /**
     * Creates or changes a schedule, and tells whether it did.
     *
     * @param next gives its next time if it is new or its {@link Schedule} differs. It is shown the schedule with the new
     *     value and the old times.
     */
    boolean declare(
            String name,
            Schedule schedule,
            NewTask task,
            Function<ScheduleEntry, Optional<Instant>> next,
            Function<Entry, Move> replace);

    boolean setPaused(String name, boolean paused, Function<Entry, Move> replace);

    boolean trigger(String name);

    /** Its unfinished tick still keeps a schedule that is declared again under the name from firing. */
    boolean remove(String name);

    Optional<ScheduleStatus> find(String name);

    /** In the order of the names' UTF-8 bytes. */
    List<ScheduleStatus> list(String afterName, int limit);
}
