package dev.cordon.testkit;

import dev.cordon.testkit.stage.Director;
import dev.cordon.testkit.stage.StageProcess;
import dev.cordon.worker.SteppedRun;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Calls a {@link TestQueue}'s handlers as its scripts say: each at the end of its run's simulated duration. */
final class Handlers implements Director {
    private static final int RUNS_ALLOWED = 100_000;
    private static final int RUNS_ALLOWED_PER_TASK = 10;
    private static final int MAX_CAUSES = 32;

    private final Scripts scripts;
    private final Runnable onCrash;
    private final Map<String, Long> runsByKind = new HashMap<>();
    private long runsLeft;
    private boolean over;

    Handlers(Scripts scripts, Runnable onCrash) {
        this.scripts = scripts;
        this.onCrash = onCrash;
    }

    /** Sets the bound for one move of the clock, given how many tasks there are. */
    void allowRuns(long tasks) {
        runsByKind.clear();
        runsLeft = RUNS_ALLOWED + RUNS_ALLOWED_PER_TASK * tasks;
    }

    /** The test is over, and its mocks may be gone. What still runs is left to be handed back. */
    void callNoMore() {
        over = true;
    }

    @Override
    public void started(StageProcess process, SteppedRun run) {
        // In a cue, so that what a script throws reaches the test and leaves the worker's turn whole.
        process.after(Duration.ZERO, () -> {
            Scripts.Part part = scripts.partFor(run);
            process.after(part.duration(), () -> end(process, run, over ? Fault.Simple.HANG : part.fault()));
        });
    }

    @Override
    public void interrupted(StageProcess process, SteppedRun run) {
        process.after(Duration.ZERO, () -> end(process, run, new Fault.Fail(new InterruptedException())));
    }

    private void end(StageProcess process, SteppedRun run, Fault fault) {
        if (run.hasEnded() || fault == Fault.Simple.HANG) {
            return;
        }
        List<Throwable> thrown = List.of();
        if (fault instanceof Fault.Fail fail) {
            run.fail(fail.thrown());
        } else if (fault != Fault.Simple.CRASH) {
            thrown = chain(Crash.armed(process, run::handle));
        }
        // A crash on another thread comes back as a cause.
        if (fault == Fault.Simple.CRASH
                || fault == Fault.Simple.CRASH_AFTER_WORK
                || thrown.stream().anyMatch(Crash.class::isInstance)) {
            process.kill();
        }
        if (process.isDead()) {
            onCrash.run();
        }
        for (Throwable cause : thrown) {
            if (cause instanceof AssertionError failure) {
                throw failure;
            }
        }
        count(run);
    }

    private void count(SteppedRun run) {
        runsByKind.merge(run.kind().name(), 1L, Long::sum);
        if (--runsLeft < 0) {
            Map.Entry<String, Long> most = Collections.max(runsByKind.entrySet(), Map.Entry.comparingByValue());
            throw new AssertionError(String.format(
                    Locale.ROOT,
                    "The work does not come to an end: \"%s\" has run %,d times in one move of the clock. Does it enqueue "
                            + "or snooze itself for ever? If it is meant to run this often, advance in shorter steps.",
                    most.getKey(),
                    most.getValue()));
        }
    }

    private static List<Throwable> chain(Optional<Throwable> thrown) {
        return Stream.iterate(thrown, Optional::isPresent, cause -> cause.map(Throwable::getCause))
                .limit(MAX_CAUSES)
                .flatMap(Optional::stream)
                .toList();
    }
}
