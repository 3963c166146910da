package dev.cordon.worker;

import dev.cordon.Death;
import dev.cordon.QueueListener;
import dev.cordon.QueueListener.TaskTrouble;
import dev.cordon.QueueListener.WorkerDeath;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.Claim;
import dev.cordon.spi.Entry;
import dev.cordon.spi.KindStanding;
import dev.cordon.spi.Move;
import dev.cordon.spi.Note;
import dev.cordon.spi.Scene;
import dev.cordon.spi.Verdict;
import dev.cordon.text.Units;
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

    void note(long taskId, String kind, Note note) {
        Level level = switch (note.type()) {
            case QUARANTINED, GAVE_UP -> Level.ERROR;
            case FAILED, TIMED_OUT, SUSPECTED -> Level.WARN;
            case INTERRUPTED, CLEARED, RELEASED, RETRIED, POSTPONED, CANCELLED -> Level.DEBUG;
        };
        log(level, taskId, kind, ": " + text(note));
    }

    void move(Move move) {
        Entry task = move.task();
        boolean failedForGood = move.to() instanceof Move.Ended ended && ended.state() == TaskState.FAILED;
        List<Note> notes = move.notes();
        if (failedForGood) {
            log(Level.ERROR, task.id(), task.kind(), " has failed for good. " + lastFirst(notes, Journal::text));
        } else if (notes.size() == 1
                && notes.get(0).type() == TaskEvent.Type.FAILED
                && move.to() instanceof Move.Waiting retry) {
            log(
                    Level.WARN,
                    task.id(),
                    task.kind(),
                    " failed in attempt %s, and is due again in %s. %s"
                            .formatted(move.standing().attempts(), Units.time(retry.dueIn()), text(notes.get(0))));
        } else {
            notes.forEach(note -> note(task.id(), task.kind(), note));
        }
        if (notes.stream().anyMatch(note -> note.type() == TaskEvent.Type.QUARANTINED)) {
            listener.onQuarantine(trouble(move));
        }
        if (failedForGood) {
            listener.onFinalFailure(trouble(move));
        }
    }

    void outlastedDrain(Claim task, Duration drainTimeout) {
        log(
                Level.WARN,
                task.id(),
                task.kind(),
                " is told to stop, since it has outlasted the drain of %s.".formatted(Units.time(drainTimeout)));
    }

    void verdict(Verdict verdict) {
        Scene scene = verdict.scene();
        if (!scene.pulse().dead()) {
            List<Long> held =
                    scene.held().stream().map(task -> task.task().id()).toList();
            log.error(
                    "Worker {} died holding tasks {}: {} ({}).",
                    scene.worker(),
                    held,
                    how(verdict.cause()),
                    verdict.cause());
            listener.onDeath(new WorkerDeath(scene.worker(), verdict.cause(), held));
        }
        verdict.moves().forEach(this::move);
        verdict.kinds().forEach(Journal::kind);
    }

    private static TaskTrouble trouble(Move move) {
        return new TaskTrouble(
                move.task().id(), move.task().queue(), move.task().kind(), lastFirst(move.notes(), Note::message));
    }

    /** In this order, since only the first may be a handler's own text, with no full stop. */
    private static String lastFirst(List<Note> notes, Function<Note, String> text) {
        return notes.stream()
                .map(text)
                .reduce((earlier, later) -> later + " " + earlier)
                .orElse("");
    }

    private static String text(Note note) {
        String trace = note.stackTrace();
        if (trace == null) {
            return note.message();
        }
        return trace.startsWith(note.message()) ? trace : note.message() + "\n" + trace;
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

    private static void kind(String name, KindStanding kind) {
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
