package dev.cordon.monitor;

import dev.cordon.Run;
import dev.cordon.WorkQueue;
import dev.cordon.spi.Monitor;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Calls several monitors, and logs what they throw. It rethrows only an {@link OutOfMemoryError}, which the worker
 * handles.
 */
public final class CompositeMonitor implements Monitor {
    private static final Logger log = LoggerFactory.getLogger(CompositeMonitor.class);

    private final List<Monitor> monitors;
    private final AtomicBoolean warned = new AtomicBoolean();

    private CompositeMonitor(List<Monitor> monitors) {
        this.monitors = List.copyOf(monitors);
    }

    public static Monitor of(List<Monitor> monitors) {
        return monitors.isEmpty() ? new Monitor() {} : new CompositeMonitor(monitors);
    }

    @Override
    public void opened(WorkQueue queue) {
        callEach(monitor -> monitor.opened(queue));
    }

    @Override
    public Span enqueueing(String queue, String kind, int tasks) {
        return begin(monitor -> monitor.enqueueing(queue, kind, tasks));
    }

    @Override
    public Span running(Run run, @Nullable String trace) {
        return begin(monitor -> monitor.running(run, trace));
    }

    @Override
    public void ran(Run run, String outcome, long nanos) {
        callEach(monitor -> monitor.ran(run, outcome, nanos));
    }

    @Override
    public void onDeath(WorkerDeath death) {
        callEach(monitor -> monitor.onDeath(death));
    }

    @Override
    public void onQuarantine(TaskTrouble task) {
        callEach(monitor -> monitor.onQuarantine(task));
    }

    @Override
    public void onRestartNeeded(String reason) {
        callEach(monitor -> monitor.onRestartNeeded(reason));
    }

    @Override
    public void onFinalFailure(TaskTrouble task) {
        callEach(monitor -> monitor.onFinalFailure(task));
    }

    @Override
    public void flush() {
        callEach(Monitor::flush);
    }

    @Override
    public void closed() {
        callEach(Monitor::closed);
    }

    private void callEach(Consumer<Monitor> call) {
        for (Monitor monitor : monitors) {
            try {
                call.accept(monitor);
            } catch (Throwable thrown) {
                report(thrown);
            }
        }
    }

    private Span begin(Function<Monitor, Span> call) {
        Span all = Span.NONE;
        for (Monitor monitor : monitors) {
            try {
                Span span = call.apply(monitor);
                if (!span.equals(Span.NONE)) {
                    all = new Nested(all, span);
                }
            } catch (Throwable thrown) {
                report(thrown);
            }
        }
        return all;
    }

    /** A broken monitor fails for every task, so only its first failure is a warning. */
    private void report(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError outOfMemory) {
            throw outOfMemory;
        }
        log.atLevel(warned.getAndSet(true) ? Level.DEBUG : Level.WARN)
                .setCause(thrown)
                .log("A monitor failed. Tasks are not affected, and further failures are logged at debug level.");
    }

    private final class Nested implements Span {
        private final Span outer;
        private final Span inner;
        private final @Nullable String trace;

        Nested(Span outer, Span inner) {
            this.outer = outer;
            this.inner = inner;
            String own = inner.trace();
            this.trace = own != null && isStorable(own) ? own : outer.trace();
        }

        private static boolean isStorable(String trace) {
            return trace.length() <= MAX_TRACE_LENGTH && trace.chars().allMatch(c -> c >= ' ' && c <= '~');
        }

        @Override
        public @Nullable String trace() {
            return trace;
        }

        @Override
        public void end(String outcome, @Nullable Throwable error) {
            try {
                inner.end(outcome, error);
            } catch (Throwable thrown) {
                report(thrown);
            } finally {
                outer.end(outcome, error);
            }
        }
    }
}
