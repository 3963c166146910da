package dev.cordon.worker.run;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one queue's calls of handlers in order, up to the queue's concurrency at a time. */
public interface Runner {
    void submit(List<? extends PendingCall> calls);

    /** Stops counting the thread of a call that was {@linkplain PendingCall#wasGivenUp given up}. That thread takes no further call. */
    void replaceThread();

    /** A call of a handler that has not started. */
    interface PendingCall {
        /** Starts its runs, and returns false if none may start. A stop will interrupt the given thread. */
        boolean begin(@Nullable Thread thread);

        /** Calls the handler, and {@linkplain Execution#finish ends} the runs that have begun. */
        HandlerResult finish(Duration recordWithin);

        boolean wasGivenUp();

        List<Execution> runs();
    }

    /** The call for a single run, and the work that it will do. */
    record PendingRun(Execution run, Supplier<HandlerResult> work) implements PendingCall {
        @Override
        public boolean begin(@Nullable Thread thread) {
            return run.begin(thread);
        }

        @Override
        public HandlerResult finish(Duration recordWithin) {
            return run.finish(work, recordWithin);
        }

        @Override
        public boolean wasGivenUp() {
            return run.wasGivenUp();
        }

        @Override
        public List<Execution> runs() {
            return List.of(run);
        }
    }
}
