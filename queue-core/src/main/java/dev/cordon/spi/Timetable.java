package dev.cordon.spi;

import dev.cordon.ScheduleStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The schedules. Whenever one changes, its tick is moved by {@code replace} unless it is running, so that it takes on the
 * change. The methods that are given a name tell whether it exists.
 */
public interface Timetable {
    boolean setPaused(String name, boolean paused, Function<Entry, Move> replace);

    boolean trigger(String name);

    /** Its unfinished tick still keeps a schedule that is declared again under the name from firing. */
    boolean delete(String name);

    Optional<ScheduleStatus> find(String name);

    /** In the order of the names' UTF-8 bytes. */
    List<ScheduleStatus> list(String afterName, int limit);
}
