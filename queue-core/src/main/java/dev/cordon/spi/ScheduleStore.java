package dev.cordon.spi;

import dev.cordon.ScheduleStatus;
import dev.cordon.SearchResult;
import dev.cordon.spi.schedule.NewSchedule;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and changes schedules. A change to a schedule also updates its tick, unless that is running. In a caller's transaction
 * a change shows only after the commit, and blocks no worker.
 */
public interface ScheduleStore {
    /**
     * Creates or changes all of the schedules or none, and returns the names of those that differed. There is at least one,
     * and no name is repeated. {@code FireTimes} gives their next times.
     *
     * @param whileOpen whether they fire only while a store through which they were so declared is open
     */
    Set<String> declare(List<NewSchedule> declared, boolean whileOpen);

    /** Tells whether the schedule exists. */
    boolean change(String name, Change change);

    /** The schedule with this name or, given null, those after {@code afterName} in the order of their UTF-8 bytes. */
    List<ScheduleStatus> list(@Nullable String name, String afterName, int limit);

    /** See {@link dev.cordon.Schedules#search}. */
    SearchResult<ScheduleStatus> search(String text, long skip, int limit);

    /** An operator's change to a schedule. */
    enum Change {
        PAUSE,
        RESUME,
        TRIGGER,
        /** Also cancels its unfinished tick. Until that has ended, a schedule that is declared again under the name does not fire. */
        DELETE
    }
}
