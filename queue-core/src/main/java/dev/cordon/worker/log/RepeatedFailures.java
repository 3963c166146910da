package dev.cordon.worker.log;

import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.SplitTrace;
import dev.cordon.util.Units;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** Limits how often the same failure is logged, so that a storm of failing tasks cannot fill a disk. */
final class RepeatedFailures {
    private static final int LOGGED_PER_PERIOD = 10;
    private static final Duration PERIOD = Duration.ofMinutes(1);

    /** Further failures in a period are counted as one for each kind. */
    private static final int MAX_DISTINCT = 100;

    private static final String CAUSED_BY = "Caused by: ";

    private final MonotonicClock clock;
    private final Logger log;
    private final Map<Failure, Count> counts = new LinkedHashMap<>();
    private long periodStart;

    /** The messages are left out, since they often have the task's own values in them. */
    private record Failure(String kind, Level level, List<String> exceptions, String frames) {
        static Failure of(String kind, Level level, SplitTrace trace) {
            List<String> exceptions = new ArrayList<>();
            for (String line : trace.messages().split("\n", -1)) {
                exceptions.add(withoutMessage(line));
            }
            return new Failure(kind, level, exceptions, trace.frames());
        }

        private static String withoutMessage(String line) {
            int colon = line.indexOf(": ", line.startsWith(CAUSED_BY) ? CAUSED_BY.length() : 0);
            return colon < 0 ? line : line.substring(0, colon);
        }
    }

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
        SplitTrace trace = event.trace();
        if (trace == null) {
            return true;
        }
        summarizeIfDue();
        if (counts.isEmpty()) {
            periodStart = clock.nanos();
        }
        Failure failure = Failure.of(kind, level, trace);
        if (counts.size() >= MAX_DISTINCT && !counts.containsKey(failure)) {
            failure = new Failure(kind, level, List.of(), "");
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
