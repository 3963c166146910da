package dev.cordon.spi;

import dev.cordon.QueueListener;
import dev.cordon.Run;
import dev.cordon.WorkQueue;
import org.jspecify.annotations.Nullable;

/**
 * Measures or traces one queue. Unlike a plain listener it is called on the queue's own threads, so it must not block.
 * What it throws is logged, and changes nothing.
 *
 * <p>A run's outcome is one of {@code succeeded}, {@code failed}, {@code failed_for_good}, {@code timed_out},
 * {@code snoozed}, {@code waiting}, {@code cancelled}, {@code drained}, {@code split}, {@code interrupted}, {@code sandbox_crashed}, {@code sandbox_unavailable} and {@code stuck}.
 */
public interface Monitor extends QueueListener {
    default void opened(WorkQueue queue) {}

    /** Called on the publisher's thread, around one call, with the names of its first task. Its outcome is {@code succeeded} or {@code failed}. */
    default Span enqueueing(String queue, String kind, int tasks) {
        return Span.NONE;
    }

    /** Called on the handler's thread, around the decoder and the handler, with the trace that was stored with the task. */
    default Span running(Run run, @Nullable String trace) {
        return Span.NONE;
    }

    /** A run that started has ended, and its worker has freed its slot. */
    default void ran(Run run, String outcome, long nanos) {}

    /** A worker has stopped, and the process may be about to end. This may wait briefly. */
    default void flush() {}

    default void closed() {}

    /** Work that has begun. It ends on the same thread. */
    interface Span {
        Span NONE = (outcome, error) -> {};

        /** A longer trace is not stored. */
        int MAX_TRACE_LENGTH = 2048;

        void end(String outcome, @Nullable Throwable error);

        /** What to store with the tasks that are being enqueued, in printable ASCII. */
        default @Nullable String trace() {
            return null;
        }
    }
}
