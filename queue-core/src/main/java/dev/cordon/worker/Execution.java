package dev.cordon.worker;

import dev.cordon.PayloadCodec;
import dev.cordon.Run;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Note;
import dev.cordon.text.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One run of a task, from decoding to its outcome.
 *
 * <p>Once it is told to stop, the reason is its outcome whatever the handler does next. Many handlers answer an
 * interrupt by returning, and half-done work must not pass for a success.
 */
final class Execution implements Run {
    private final WorkerContext context;
    private final Identity owner;
    private final Entry task;
    private final Binding<?> binding;
    private final long timesOutAt;

    /** Dropped once decoded, so that a long run does not hold its payload twice. */
    private byte @Nullable [] payload;

    private volatile @Nullable Thread thread;
    private volatile @Nullable Outcome stop;
    private volatile long stoppedAt;
    private volatile @Nullable Outcome outcome;
    private volatile @Nullable Note note;
    private volatile boolean accused;

    Execution(WorkerContext context, Identity owner, Entry task, byte @Nullable [] payload) {
        this.context = context;
        this.owner = owner;
        this.task = task;
        this.payload = payload;
        this.binding = context.settings().binding(task.kind());
        this.timesOutAt = context.ticker().after(binding.kind().timeout());
    }

    /** Runs the handler on this thread. It always leaves an outcome, even with a full heap. */
    void run(PayloadCodec codec) {
        Outcome result = Outcome.FAILED;
        try {
            if (begin()) {
                result = attempt(binding, codec);
            }
        } catch (OutOfMemoryError e) {
            context.ranOutOfMemory(owner.era());
        } finally {
            end(result);
        }
    }

    private synchronized boolean begin() {
        thread = Thread.currentThread();
        return stop == null;
    }

    private <T> Outcome attempt(Binding<T> typed, PayloadCodec codec) {
        String prefix = "The payload did not decode: ";
        try {
            T decoded = decode(typed.kind(), codec);
            prefix = "";
            typed.handler().handle(decoded, this);
            return Outcome.SUCCEEDED;
        } catch (Throwable thrown) {
            return failure(prefix, thrown);
        }
    }

    private <T> T decode(TaskKind<T> kind, PayloadCodec codec) throws IOException {
        byte[] bytes = payload;
        payload = null;
        T decoded = bytes == null ? null : codec.decode(bytes, kind.payloadType());
        if (decoded == null) {
            throw new IOException("It is null");
        }
        return decoded;
    }

    private Outcome failure(String prefix, Throwable thrown) {
        try {
            if (Throwables.isOutOfMemory(thrown)) {
                accused = true;
                context.ranOutOfMemory(owner.era());
                return Outcome.INTERRUPTED;
            }
            explain(Throwables.describe(prefix, thrown));
            return Throwables.isPermanent(thrown) ? Outcome.FAILED_FOR_GOOD : Outcome.FAILED;
        } catch (RuntimeException | StackOverflowError unreadable) {
            explain(new Note(TaskEvent.Type.FAILED, prefix + thrown.getClass().getName()));
            return Outcome.FAILED;
        }
    }

    private synchronized void explain(Note failure) {
        if (stop == null) {
            note = failure;
        }
    }

    private synchronized void end(Outcome result) {
        thread = null;
        Thread.interrupted(); // A stop meant for this run must not reach the thread's next one.
        Outcome reason = stop;
        if (reason == null && result == Outcome.SUCCEEDED) {
            conclude(result);
        } else if (owner.isDead()) {
            conclude(Outcome.INTERRUPTED);
        } else {
            conclude(reason == null ? result : reason);
        }
    }

    /** Ends the run without its thread, unless it has ended. */
    synchronized void conclude(Outcome result) {
        if (outcome == null) {
            outcome = result;
            context.signals().record.raise();
        }
    }

    /** Tells the handler to stop, once. The run keeps its task and slot until its thread returns. */
    synchronized void stop(Outcome reason) {
        if (stop != null || outcome != null) {
            return;
        }
        if (reason == Outcome.TIMED_OUT) {
            String message = "Timed out after " + Units.time(binding.kind().timeout()) + ".";
            note = new Note(TaskEvent.Type.TIMED_OUT, message, message + Throwables.frames(stack()));
        }
        stoppedAt = context.ticker().nanos();
        stop = reason;
        Thread running = thread;
        if (running != null) {
            running.interrupt();
        }
        context.signals().record.raise();
    }

    /** Gives up on a thread that was told to stop and has not returned. */
    void abandon() {
        Outcome reason = stop;
        conclude(reason == null ? Outcome.HANDED_BACK : reason);
    }

    /** Whether the handler is inside {@link System#exit}, from which it will never return. */
    boolean isCallingExit() {
        return Arrays.stream(stack())
                .anyMatch(frame -> frame.getClassName().equals("java.lang.Runtime")
                        && frame.getMethodName().equals("exit"));
    }

    private StackTraceElement[] stack() {
        Thread running = thread;
        return running == null ? new StackTraceElement[0] : running.getStackTrace();
    }

    boolean isOnCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    boolean isStopping() {
        return stop != null;
    }

    boolean isStuck(Duration patience) {
        return stop != null && outcome == null && context.ticker().hasPassed(stoppedAt + patience.toNanos());
    }

    /** Whether this run's own thread ran out of memory. */
    boolean isAccused() {
        return accused;
    }

    /** Null while it runs. */
    @Nullable
    Outcome outcome() {
        return outcome;
    }

    /** What its task's history has yet to gain. */
    @Nullable
    Note note() {
        return note;
    }

    void noted() {
        note = null;
    }

    Identity owner() {
        return owner;
    }

    Entry task() {
        return task;
    }

    long timesOutAt() {
        return timesOutAt;
    }

    @Override
    public long taskId() {
        return task.id();
    }

    @Override
    public String kind() {
        return task.kind();
    }

    @Override
    public String queue() {
        return task.queue();
    }

    @Override
    public int attempt() {
        return Math.min(task.standing().attempts(), Integer.MAX_VALUE - 1) + 1;
    }

    @Override
    public int interruptions() {
        return task.standing().interruptions();
    }

    @Override
    public void throwIfStopping() {
        Outcome reason = stop;
        if (reason != null) {
            throw new CancellationException("The run of task %d was stopped: %s"
                    .formatted(task.id(), reason.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
        }
    }
}
