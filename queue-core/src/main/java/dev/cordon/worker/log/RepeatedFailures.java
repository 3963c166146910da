package dev.cordon.worker.log;

import dev.cordon.spi.task.NewEvent;
import dev.cordon.util.Units;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** Limits how often the same failure is logged, so that a storm of failing tasks cannot fill a disk. */
final class RepeatedFailures {
    private static final int LOGGED_PER_PERIOD = 10;
    private static final Duration PERIOD = Duration.ofMinutes(1);

    /** Further failures in a period are counted as one for each kind. */
    private static final int MAX_DISTINCT = 100;

    /** The messages are left out, since they often have the task's own values in them. */
    private static final Pattern MESSAGE = Pattern.compile("(?m)(?<!^Caused by): .*$");

    private final MonotonicClock clock;
    private final Logger log;
    private final Map<Failure, Count> counts = new LinkedHashMap<>();
    private long periodStart;

    private record Failure(String kind, Level level, String trace) {}

    private static final class Count {
        long all;
        long lastTask;
        String lastMessage = "";
    }

    RepeatedFailures(MonotonicClock clock, Logger log) {
        this.clock = clock;
        this.log = log;
    }

    /** Counts an event, and returns whether to log it. One with no stack trace is always logged. */
    synchronized boolean shouldLog(Level level, long taskId, String kind, NewEvent event) {
        String trace = event.stackTrace();
        if (trace == null) {
            return true;
        }
        summarizeIfDue();
        if (counts.isEmpty()) {
            periodStart = clock.nanos();
        }
        Failure failure = new Failure(kind, level, MESSAGE.matcher(trace).replaceAll(""));
        if (counts.size() >= MAX_DISTINCT && !counts.containsKey(failure)) {
            failure = new Failure(kind, level, "");
        }
        Count count = counts.computeIfAbsent(failure, unused -> new Count());
        count.lastTask = taskId;
        count.lastMessage = event.message();
        return ++count.all <= LOGGED_PER_PERIOD;
    }

    synchronized void summarizeIfDue() {
        if (!counts.isEmpty() && clock.hasElapsed(periodStart, PERIOD)) {
            summarize();
        }
    }

    synchronized void summarize() {
        counts.forEach((failure, count) -> {
            if (count.all > LOGGED_PER_PERIOD) {
                log.atLevel(failure.level())
                        .log(
                                "{} more runs of \"{}\" failed like those logged before, within {}. The last was of task {}: {}",
                                count.all - LOGGED_PER_PERIOD,
                                failure.kind(),
                                Units.time(clock.since(periodStart)),
                                count.lastTask,
                                count.lastMessage);
            }
        });
        counts.clear();
    }
}
