package dev.cordon.spring.worker;

import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.context.ApplicationContext;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.support.TaskUtils;

/**
 * Keeps the application's liveness {@code BROKEN} while its worker needs a restart. It never undoes a {@code BROKEN} that the
 * application has published itself.
 *
 * <p>It polls, since no event says that a reason has gone away. Its thread starts with the worker, because a broken JVM may be
 * unable to start one.
 */
final class LivenessReporter implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 250;

    /** The source of this class's events. Boot logs it with the change. */
    private record Source(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    private final ApplicationContext context;
    private final Supplier<Optional<String>> restartReason;
    private final ScheduledExecutorService thread;

    private LivenessReporter(ApplicationContext context, Supplier<Optional<String>> restartReason) {
        this.context = context;
        this.restartReason = restartReason;
        CustomizableThreadFactory threads = new CustomizableThreadFactory("cordon-liveness-");
        threads.setDaemon(true);
        this.thread = Executors.newSingleThreadScheduledExecutor(threads);
    }

    /** Does nothing in an application without Boot's availability, such as a test slice. */
    static LivenessReporter start(ApplicationContext context, Supplier<Optional<String>> restartReason) {
        LivenessReporter reporter = new LivenessReporter(context, restartReason);
        context.getBeanProvider(ApplicationAvailability.class).ifUnique(reporter::poll);
        return reporter;
    }

    @Override
    public void close() {
        thread.shutdown();
    }

    private void poll(ApplicationAvailability availability) {
        Runnable loggingErrors = TaskUtils.decorateTaskWithErrorHandler(() -> report(availability), null, true);
        Runnable goingOn = () -> {
            try {
                loggingErrors.run();
            } catch (OutOfMemoryError e) {
                // Even the log could not be written. Throwing would cancel the polls.
            }
        };
        var unused = thread.scheduleWithFixedDelay(goingOn, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void report(ApplicationAvailability availability) {
        AvailabilityChangeEvent<LivenessState> last = availability.getLastChangeEvent(LivenessState.class);
        boolean broken = last != null && last.getState() == LivenessState.BROKEN;
        Optional<String> reason = restartReason.get();
        if (reason.isPresent() && !broken) {
            publish(LivenessState.BROKEN, "Cordon's worker needs a restart. " + reason.get());
        } else if (reason.isEmpty() && last != null && broken && last.getSource() instanceof Source) {
            publish(LivenessState.CORRECT, "Cordon's worker no longer needs a restart.");
        }
    }

    private void publish(LivenessState state, String why) {
        AvailabilityChangeEvent.publish(context, new Source(why), state);
    }
}
