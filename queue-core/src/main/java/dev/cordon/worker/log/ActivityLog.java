package dev.cordon.worker.log;

import dev.cordon.Death;
import dev.cordon.QueueListener;
import dev.cordon.QueueListener.TaskTrouble;
import dev.cordon.QueueListener.WorkerDeath;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.util.Units;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Logs the changes that a worker has stored about tasks, kinds and deaths, and passes them to the {@link
 * QueueListener}.
 */
public final class ActivityLog {
    private static final Logger log = LoggerFactory.getLogger(ActivityLog.class);

    private final QueueListener listener;
    private final RepeatedFailures repeated;

    public ActivityLog(QueueListener listener, MonotonicClock clock) {
        this.listener = listener;
        this.repeated = new RepeatedFailures(clock, log);
    }

    /** Logs how many failures were left out, if their period has ended. */
    public void summarizeIfDue() {
        repeated.summarizeIfDue();
    }

    /** The same, for a worker that stops. */
    public void summarize() {
        repeated.summarize();
    }

    public void event(long taskId, String kind, NewEvent event) {
        Level level = switch (event.type()) {
            case QUARANTINED, GAVE_UP, EXPIRED -> Level.ERROR;
            case FAILED, TIMED_OUT, SUSPECTED -> Level.WARN;
            case INTERRUPTED, CLEARED, RELEASED, RETRIED, POSTPONED, CANCELLED, SNOOZED -> Level.DEBUG;
        };
        event(level, taskId, kind, event);
    }

    /** Logs an event that is usually too minor to show. */
    public void warn(long taskId, String kind, NewEvent event) {
        event(Level.WARN, taskId, kind, event);
    }

    private void event(Level level, long taskId, String kind, NewEvent event) {
        if (repeated.shouldLog(level, taskId, kind, event)) {
            log(level, taskId, kind, ": " + text(event));
        }
    }

    public void transition(Transition transition) {
        StoredTask task = transition.task();
        boolean failedForGood = transition.to() instanceof Transition.Ended ended && ended.state() == TaskState.FAILED;
        List<NewEvent> events = transition.events();
        if (failedForGood) {
            if (events.isEmpty() || repeated.shouldLog(Level.ERROR, task.id(), task.kind(), events.get(0))) {
                log(
                        Level.ERROR,
                        task.id(),
                        task.kind(),
                        " has failed for good. " + transition.describe(ActivityLog::text));
            }
        } else if (events.size() == 1
                && events.get(0).type() == TaskEvent.Type.FAILED
                && transition.to() instanceof Transition.Waiting retry) {
            if (repeated.shouldLog(Level.WARN, task.id(), task.kind(), events.get(0))) {
                log(
                        Level.WARN,
                        task.id(),
                        task.kind(),
                        " failed in attempt %s, and is due again in %s. %s"
                                .formatted(
                                        transition.counters().attempts(),
                                        Units.time(retry.dueIn()),
                                        text(events.get(0))));
            }
        } else {
            events.forEach(event -> event(task.id(), task.kind(), event));
        }
        if (events.stream().anyMatch(event -> event.type() == TaskEvent.Type.QUARANTINED)) {
            listener.onQuarantine(forListener(transition));
        }
        if (failedForGood) {
            listener.onFinalFailure(forListener(transition));
        }
    }

    public void outlastedDrain(Claim task, Duration drainTimeout) {
        log(
                Level.WARN,
                task.id(),
                task.kind(),
                " is told to stop, since it has outlasted the drain of %s.".formatted(Units.time(drainTimeout)));
    }

    public void death(DeathDecision decision) {
        DeathEvidence evidence = decision.evidence();
        if (!evidence.status().dead()) {
            List<Long> owned =
                    evidence.heldTasks().stream().map(Death.HeldTask::id).toList();
            log.error(
                    "Worker {} died while it owned tasks {}: {} ({}).",
                    evidence.worker(),
                    owned,
                    describe(decision.cause()),
                    decision.cause());
            listener.onDeath(new WorkerDeath(evidence.worker(), decision.cause(), owned));
        }
        decision.transitions().forEach(this::transition);
        decision.kinds().forEach(this::kind);
    }

    private static TaskTrouble forListener(Transition transition) {
        return new TaskTrouble(
                transition.task().id(),
                transition.task().queue(),
                transition.task().kind(),
                transition.reason(),
                transition.task().uniqueKey(),
                transition.task().flowKey());
    }

    private static String text(NewEvent event) {
        String trace = event.stackTrace();
        if (trace == null) {
            return event.message();
        }
        return trace.startsWith(event.message()) ? trace : event.message() + "\n" + trace;
    }

    private static String describe(Death.Cause cause) {
        return switch (cause) {
            case LOCK_FREED -> "its process exited or was killed";
            case LEASE_EXPIRED -> "it was silent for its whole lease";
            case OUT_OF_MEMORY -> "it ran out of memory";
            case EXIT_CALLED -> "a handler called System.exit";
        };
    }

    private static void log(Level level, long taskId, String kind, String text) {
        TaskMdc.enter(taskId, kind);
        try {
            log.atLevel(level).log("Task {} of \"{}\"{}", taskId, kind, text);
        } finally {
            TaskMdc.leave();
        }
    }

    public void kind(String name, KindCounters kind) {
        if (!kind.heldFor().isZero()) {
            log.error(
                    "Kind \"{}\" is held after {} deaths, crashes or stuck runs in a row. The next probe is in {}.",
                    name,
                    kind.deaths(),
                    Units.time(kind.heldFor()));
        } else if (kind.onTrial()) {
            log.warn("Kind \"{}\" is on trial after {} deaths in a row: it runs alone.", name, kind.deaths());
        }
    }
}
