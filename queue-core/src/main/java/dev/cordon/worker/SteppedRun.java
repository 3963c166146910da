package dev.cordon.worker;

import dev.cordon.Run;
import dev.cordon.TaskKind;
import java.util.Optional;
import java.util.function.Supplier;

/** A run that has started and has no thread. Its driver says when and how it ends, once. */
public final class SteppedRun {
    private final Runner.Job job;
    private final Runnable onEnd;
    private boolean ended;

    SteppedRun(Runner.Job job, Runnable onEnd) {
        this.job = job;
        this.onEnd = onEnd;
    }

    public Run run() {
        return job.run().handle();
    }

    public TaskKind<?> kind() {
        return job.run().binding().kind();
    }

    /** Whether its thread, if it had one, would have been interrupted. */
    public boolean isStopping() {
        return job.run().isStopping();
    }

    public boolean hasEnded() {
        return ended;
    }

    /** Calls the handler on this thread, and returns what it threw. */
    public Optional<Throwable> handle() {
        return Optional.ofNullable(end(job.work()).thrown());
    }

    /** Ends it as if the handler had thrown. */
    public void fail(Throwable thrown) {
        job.run().handle().close();
        end(() -> Result.ofHandler(thrown));
    }

    private Result end(Supplier<Result> work) {
        Result result = job.run().finish(work);
        ended = true;
        onEnd.run();
        return result;
    }
}
