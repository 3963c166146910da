package dev.cordon.worker;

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
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Logs what a worker has stored about tasks, kinds and deaths, and tells its monitor. */
final class Journal {
    private static final Logger log = LoggerFactory.getLogger(Journal.class);

    private final QueueListener listener;

    Journal(QueueListener listener) {
        this.listener = listener;
    }

    void note(long taskId, String kind, NewEvent event) {
        Level level = switch (event.type()) {
            case QUARANTINED, GAVE_UP -> Level.ERROR;
            case FAILED, TIMED_OUT, SUSPECTED -> Level.WARN;
            case INTERRUPTED, CLEARED, RELEASED, RETRIED, POSTPONED, CANCELLED -> Level.DEBUG;
        };
        log(level, taskId, kind, ": " + text(event));
    }

    void move(Transition transition) {
        StoredTask task = transition.task();
        boolean failedForGood = transition.to() instanceof Transition.Ended ended && ended.state() == TaskState.FAILED;
        List<NewEvent> notes = transition.events();
        if (failedForGood) {
            log(Level.ERROR, task.id(), task.kind(), " has failed for good. " + lastFirst(notes, Journal::text));
        } else if (notes.size() == 1
                && notes.get(0).type() == TaskEvent.Type.FAILED
                && transition.to() instanceof Transition.Waiting retry) {
            log(
                    Level.WARN,
                    task.id(),
                    task.kind(),
                    " failed in attempt %s, and is due again in %s. %s"
                            .formatted(
                                    transition.counters().attempts(), Units.time(retry.dueIn()), text(notes.get(0))));
        } else {
            notes.forEach(event -> note(task.id(), task.kind(), event));
        }
        if (notes.stream().anyMatch(event -> event.type() == TaskEvent.Type.QUARANTINED)) {
            listener.onQuarantine(trouble(transition));
        }
        if (failedForGood) {
            listener.onFinalFailure(trouble(transition));
        }
    }

    void outlastedDrain(Claim task, Duration drainTimeout) {
        log(
                Level.WARN,
                task.id(),
                task.kind(),
                " is told to stop, since it has outlasted the drain of %s.".formatted(Units.time(drainTimeout)));
    }

    void verdict(DeathDecision decision) {
        DeathEvidence evidence = decision.evidence();
        if (!evidence.status().dead()) {
            List<Long> held =
                    evidence.owned().stream().map(task -> task.task().id()).toList();
            log.error(
                    "Worker {} died holding tasks {}: {} ({}).",
                    evidence.worker(),
                    held,
                    how(decision.cause()),
                    decision.cause());
            listener.onDeath(new WorkerDeath(evidence.worker(), decision.cause(), held));
        }
        decision.transitions().forEach(this::move);
        decision.kinds().forEach(Journal::kind);
    }

    private static TaskTrouble trouble(Transition transition) {
        return new TaskTrouble(
                transition.task().id(),
                transition.task().queue(),
                transition.task().kind(),
                lastFirst(transition.events(), NewEvent::message));
    }

    /** In this order, since only the first may be a handler's own text, with no full stop. */
    private static String lastFirst(List<NewEvent> notes, Function<NewEvent, String> text) {
        return notes.stream()
                .map(text)
                .reduce((earlier, later) -> later + " " + earlier)
                .orElse("");
    }

    private static String text(NewEvent event) {
        String trace = event.stackTrace();
        if (trace == null) {
            return event.message();
        }
        return trace.startsWith(event.message()) ? trace : event.message() + "\n" + trace;
    }

    private static String how(Death.Cause cause) {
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

    private static void kind(String name, KindCounters kind) {
        if (!kind.heldFor().isZero()) {
            log.error(
                    "Kind \"{}\" is held after {} deaths with no success. The next probe is in {}.",
                    name,
                    kind.deaths(),
                    Units.time(kind.heldFor()));
        } else if (kind.onTrial()) {
            log.warn("Kind \"{}\" is on trial after {} deaths with no success: it runs alone.", name, kind.deaths());
        }
    }
}
