package dev.cordon.worker;

import dev.cordon.spi.UpkeepStore.Outcome;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Deals with what falls due over time, delayed tasks or schedules, and signals the step that takes it from there. It
 * keeps its own time only until the next survey.
 */
final class DueWork implements Step {
    /** What falls due close together is dealt with together. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);

    private final WorkerContext context;
    private final Supplier<Outcome> work;
    private final Signal next;
    private boolean expecting;

    DueWork(WorkerContext context, Supplier<Outcome> work, Signal next) {
        this.context = context;
        this.work = work;
        this.next = next;
    }

    @Override
    public Duration step() {
        Duration longest = context.settings().surveyInterval();
        if (context.active(Identity.Stage.SETTLED) == null) {
            return UNTIL_SIGNALLED;
        }
        Outcome round = work.get();
        // What was expected may have been dealt with by another worker, or need no dealing with.
        if (round.count() > 0 || expecting) {
            next.raise();
        }
        Duration due = round.nextDue().orElse(longest);
        expecting = due.compareTo(longest) < 0;
        if (!expecting) {
            return UNTIL_SIGNALLED;
        }
        return due.compareTo(SHORTEST_PAUSE) < 0 ? SHORTEST_PAUSE : due;
    }
}
