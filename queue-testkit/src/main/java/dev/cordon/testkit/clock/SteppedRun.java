package dev.cordon.testkit.clock;

import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.HandlerResult;
import dev.cordon.worker.run.Runner;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A call of a handler that has started and has no thread. It has one run, unless it calls a bulk handler. Its driver
 * decides when and how it ends, and ends it only once.
 */
public final class SteppedRun {
    private final Runner.PendingCall pending;
    private final Execution first;
    private final Map<Run, Execution> unfinished = new LinkedHashMap<>();
    private final Runnable onEnd;

    SteppedRun(Runner.PendingCall pending, Runnable onEnd) {
        this.pending = pending;
        this.onEnd = onEnd;
        pending.runs().stream().filter(Execution::hasStarted).forEach(run -> unfinished.put(run.handle(), run));
        this.first = unfinished.values().iterator().next();
    }

    /** Its first run. */
    public Run run() {
        return first.handle();
    }

    /** Those of its runs that have not ended. */
    public List<Run> runs() {
        return List.copyOf(unfinished.keySet());
    }

    public TaskKind<?> kind() {
        return first.binding().kind();
    }

    /** Whether its thread, if it had one, would have been interrupted. */
    public boolean isStopping() {
        return hasEnded() ? first.isStopping() : unfinished.values().stream().allMatch(Execution::isStopping);
    }

    public boolean hasEnded() {
        return unfinished.isEmpty();
    }

    /** Calls the handler on this thread, and returns what it threw. */
    public Optional<Throwable> handle() {
        HandlerResult result = pending.finish(Duration.ZERO);
        unfinished.clear();
        onEnd.run();
        return Optional.ofNullable(result.thrown());
    }

    /** Ends each of its runs as if its handler had thrown. */
    public void fail(Throwable thrown) {
        runs().forEach(run -> fail(run, thrown));
    }

    /** Ends one run in that way, and leaves the others to go on. */
    public void fail(Run run, Throwable thrown) {
        Execution execution = Objects.requireNonNull(unfinished.remove(run));
        execution.finish(() -> execution.handle().conclude(HandlerResult.ofHandler(thrown)), Duration.ZERO);
        if (hasEnded()) {
            onEnd.run();
        }
    }
}
