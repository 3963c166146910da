package dev.cordon.testkit.queue;

import dev.cordon.Run;
import dev.cordon.testkit.clock.RunSimulator;
import dev.cordon.testkit.clock.SimulatedProcess;
import dev.cordon.testkit.clock.SteppedRun;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Calls a {@code TestQueue}'s handlers as its scripts say, each at the end of its run's simulated duration. */
public final class ScriptedRunSimulator implements RunSimulator {
    private static final int RUNS_ALLOWED = 100_000;
    private static final int RUNS_ALLOWED_PER_TASK = 10;
    private static final int MAX_CAUSES = 32;

    private static final ThreadLocal<SimulatedProcess> currentProcess = new ThreadLocal<>();

    private final RunScripts scripts;
    private final Predicate<Throwable> isCrash;
    private final Runnable onCrash;
    private final Map<String, Long> runsByKind = new HashMap<>();
    private final Set<SteppedRun> ignoringStop = new HashSet<>();
    private long runsLeft;
    private boolean stopped;

    ScriptedRunSimulator(RunScripts scripts, Predicate<Throwable> isCrash, Runnable onCrash) {
        this.scripts = scripts;
        this.isCrash = isCrash;
        this.onCrash = onCrash;
    }

    /** The process whose handler this thread is running, if any. */
    public static Optional<SimulatedProcess> currentProcess() {
        return Optional.ofNullable(currentProcess.get());
    }

    /** Sets the bound for one move of the clock, given how many tasks there are. */
    void allowRuns(long tasks) {
        runsByKind.clear();
        runsLeft = RUNS_ALLOWED + RUNS_ALLOWED_PER_TASK * tasks;
    }

    /** The test is over, and its mocks may be gone. Unfinished runs will be handed back. */
    void stopCallingHandlers() {
        stopped = true;
    }

    @Override
    public void started(SimulatedProcess process, SteppedRun run) {
        // Deferred, so that what a script throws reaches the test and does not abort the worker's step.
        process.after(Duration.ZERO, () -> {
            RunScripts.Plan plan = scripts.planFor(run);
            if (plan.fault() == ScriptedFault.Simple.IGNORE_STOP) {
                ignoringStop.add(run);
                return;
            }
            process.after(plan.duration(), () -> {
                if (!stopped && plan.fault() != ScriptedFault.Simple.HANG) {
                    end(process, run, plan.fault(), plan.failures());
                }
            });
        });
    }

    @Override
    public void interrupted(SimulatedProcess process, SteppedRun run) {
        process.after(Duration.ZERO, () -> {
            Map<Run, Throwable> failures = new LinkedHashMap<>();
            run.runs().forEach(each -> failures.put(each, new InterruptedException()));
            end(process, run, ScriptedFault.Simple.NONE, failures);
        });
    }

    private void end(
            SimulatedProcess process, SteppedRun run, ScriptedFault.Simple fault, Map<Run, Throwable> failures) {
        if (run.hasEnded() || ignoringStop.contains(run)) {
            return;
        }
        List<Throwable> thrown = List.of();
        failures.forEach(run::fail);
        if (!run.hasEnded() && fault != ScriptedFault.Simple.CRASH) {
            thrown = causes(handle(process, run));
        }
        // A crash on another thread comes back as a cause.
        if (fault == ScriptedFault.Simple.CRASH
                || fault == ScriptedFault.Simple.CRASH_AFTER_WORK
                || thrown.stream().anyMatch(isCrash)) {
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

    private static Optional<Throwable> handle(SimulatedProcess process, SteppedRun run) {
        currentProcess.set(process);
        try {
            return run.handle();
        } finally {
            currentProcess.remove();
        }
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

    private static List<Throwable> causes(Optional<Throwable> thrown) {
        return Stream.iterate(thrown, Optional::isPresent, cause -> cause.map(Throwable::getCause))
                .limit(MAX_CAUSES)
                .flatMap(Optional::stream)
                .toList();
    }
}
