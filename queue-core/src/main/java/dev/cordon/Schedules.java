package dev.cordon;

import java.util.List;
import java.util.Optional;

/** The schedules that were {@linkplain Publisher#schedule declared}. Each change tells whether the schedule exists. */
public interface Schedules {
    Optional<ScheduleStatus> find(String name);

    /** Up to 10,000 schedules whose names come after the given one. Start with the empty string. */
    List<ScheduleStatus> list(String afterName, int limit);

    /** Those that have this text in their name, kind or queue, by name, and 10,000 at most. The case of ASCII letters is ignored. */
    SearchResult<ScheduleStatus> search(String text, long skip, int limit);

    /** Stops it from firing, and keeps its tick from starting, including a running tick that later waits for a retry. */
    boolean pause(String name);

    /** The times that it missed meanwhile are treated as {@linkplain Schedule#catchingUp missed in downtime}. */
    boolean resume(String name);

    /** Adds one run now, or as soon as its unfinished tick ends, even if it is paused. */
    boolean trigger(String name);

    /** Deletes it, and cancels its unfinished tick. */
    boolean delete(String name);
}
