package dev.cordon.testkit.clock;

import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.worker.run.HandlerResult;
import dev.cordon.worker.run.Runner;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** A run that has started and has no thread. Its driver decides when and how it ends, and ends it only once. */
public final class SteppedRun {
    private final Runner.PendingRun pending;
    private final Runnable onEnd;
    private boolean ended;

    SteppedRun(Runner.PendingRun pending, Runnable onEnd) {
        this.pending = pending;
        this.onEnd = onEnd;
    }

    public Run run() {
        return pending.run().handle();
    }

    public TaskKind<?> kind() {
        return pending.run().binding().kind();
    }

    /** Whether its thread, if it had one, would have been interrupted. */
    public boolean isStopping() {
        return pending.run().isStopping();
    }

    public boolean hasEnded() {
        return ended;
    }

    /** Calls the handler on this thread, and returns what it threw. */
    public Optional<Throwable> handle() {
        return Optional.ofNullable(end(pending.work()).thrown());
    }

    /** Ends it as if the handler had thrown. */
    public void fail(Throwable thrown) {
        pending.run().handle().close();
        end(() -> HandlerResult.ofHandler(thrown));
    }

    private HandlerResult end(Supplier<HandlerResult> work) {
        HandlerResult result = pending.run().finish(work, Duration.ZERO);
        ended = true;
        onEnd.run();
        return result;
    }
}
