package dev.cordon.worker.state;

import dev.cordon.Finding;
import dev.cordon.WorkerNotice;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps what a worker has to tell about itself: its notices, and whether its JVM needs a restart. Any thread may use it. */
public final class WorkerHealth {
    private static final Logger log = LoggerFactory.getLogger(WorkerHealth.class);

    private final MonotonicClock clock;
    private final Map<Finding.Type, Notice> notices = new EnumMap<>(Finding.Type.class);
    private final Map<RestartCause, String> restartReasons = new EnumMap<>(RestartCause.class);
    private Consumer<String> onRestartNeeded;

    /** Why a JVM can be of no more use. */
    public enum RestartCause {
        EXHAUSTED_MEMORY,
        STUCK_RUNS
    }

    private record Notice(String message, long until) {}

    public WorkerHealth(MonotonicClock clock, Consumer<String> onRestartNeeded) {
        this.clock = clock;
        this.onRestartNeeded = onRestartNeeded;
    }

    /** Adds a second listener, which is called after the first. */
    public void onRestartNeeded(Consumer<String> listener) {
        onRestartNeeded = onRestartNeeded.andThen(listener);
    }

    /** Reports a notice for the given time, in place of any other of its type. The message continues "Worker X ...". */
    public synchronized void notice(Finding.Type type, String message, Duration time) {
        notices.put(type, new Notice(message, clock.after(time)));
    }

    public synchronized void withdraw(Finding.Type type) {
        notices.remove(type);
    }

    public synchronized List<WorkerNotice> notices(String worker) {
        notices.values().removeIf(notice -> clock.hasElapsed(notice.until(), Duration.ZERO));
        Map<Finding.Type, String> messages = new EnumMap<>(Finding.Type.class);
        notices.forEach((type, notice) -> messages.put(type, notice.message()));
        restartReason().ifPresent(reason -> messages.put(Finding.Type.RESTART_NEEDED, "takes no work. " + reason));
        return messages.entrySet().stream()
                .map(entry -> new WorkerNotice(entry.getKey(), "Worker %s %s".formatted(worker, entry.getValue())))
                .toList();
    }

    /** Sets the reason that one cause gives for a restart, or removes it. */
    public void setRestartReason(RestartCause cause, Optional<String> reason) {
        if (replaceReason(cause, reason) == null && reason.isPresent()) {
            log.error("{} The worker takes no work. Restart the JVM.", reason.get());
            onRestartNeeded.accept(reason.get());
        }
    }

    private synchronized @Nullable String replaceReason(RestartCause cause, Optional<String> reason) {
        return reason.isPresent() ? restartReasons.put(cause, reason.get()) : restartReasons.remove(cause);
    }

    public synchronized Optional<String> restartReason() {
        return restartReasons.values().stream().findFirst();
    }
}
