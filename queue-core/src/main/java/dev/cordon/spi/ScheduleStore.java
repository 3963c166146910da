package dev.cordon.spi;

import dev.cordon.ScheduleStatus;
import dev.cordon.spi.schedule.NewSchedule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and changes schedules. A change to a schedule also updates its tick, unless that is running. In a caller's transaction
 * a change shows only after the commit, and blocks no worker.
 */
public interface ScheduleStore {
    /** Creates or changes a schedule, and tells whether it did. {@code FireTimes} gives its next time. */
    boolean declare(NewSchedule declared);

    /** Tells whether the schedule exists. */
    boolean change(String name, Change change);

    /** The schedule with this name or, given null, those after {@code afterName} in the order of their UTF-8 bytes. */
    List<ScheduleStatus> list(@Nullable String name, String afterName, int limit);

    /** An operator's change to a schedule. */
    enum Change {
        PAUSE,
        RESUME,
        TRIGGER,
        /** Also cancels its unfinished tick. Until that has ended, a schedule that is declared again under the name does not fire. */
        DELETE
    }
}
