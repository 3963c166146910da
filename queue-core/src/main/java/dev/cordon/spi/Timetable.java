package dev.cordon.spi;

import dev.cordon.ScheduleStatus;
import java.util.List;
import java.util.Optional;

/**
 * The schedules. Whenever one changes, its tick is refreshed unless it is running, so that it takes on the
 * change. The methods that are given a name tell whether it exists. In a caller's transaction, changes show
 * only after the commit.
 */
public interface Timetable {
    boolean setPaused(String name, boolean paused);

    boolean trigger(String name);

    /** Cancels its unfinished tick. Until that has ended, it keeps a schedule that is declared again under the name from firing. */
    boolean delete(String name);

    Optional<ScheduleStatus> find(String name);

    /** In the order of the names' UTF-8 bytes. */
    List<ScheduleStatus> list(String afterName, int limit);
}
