package dev.cordon.worker;

import dev.cordon.QueueListener;
import dev.cordon.QueueListener.TaskTrouble;
import dev.cordon.QueueListener.WorkerDeath;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.KindStanding;
import dev.cordon.spi.Move;
import dev.cordon.spi.Note;
import dev.cordon.spi.Scene;
import dev.cordon.spi.Verdict;
import dev.cordon.text.Units;
import java.util.List;
import java.util.Objects;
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
        String text = Objects.requireNonNullElse(note.stackTrace(), note.message());
        log(level, taskId, kind, ": " + text);
    }

    void move(Move move) {
        move.notes().forEach(note -> note(move.task().id(), move.task().kind(), note));
        if (move.notes().stream().anyMatch(note -> note.type() == TaskEvent.Type.QUARANTINED)) {
            listener.onQuarantine(trouble(move));
        }
        if (move.to() instanceof Move.Ended ended && ended.state() == TaskState.FAILED) {
            log(Level.ERROR, move.task().id(), move.task().kind(), " has failed for good.");
            listener.onFailure(trouble(move));
        }
    }

    void verdict(Verdict verdict) {
        Scene scene = verdict.scene();
        if (!scene.pulse().dead()) {
            List<Long> held =
                    scene.held().stream().map(task -> task.task().id()).toList();
            log.error("Worker {} died ({}), holding tasks {}.", scene.worker(), verdict.cause(), held);
            listener.onDeath(new WorkerDeath(scene.worker(), verdict.cause(), held));
        }
        verdict.moves().forEach(this::move);
        verdict.kinds().forEach(Journal::kind);
    }

    /** The notes go last first, since only the first may be a handler's own text, with no full stop. */
    private static TaskTrouble trouble(Move move) {
        String reason = move.notes().stream()
                .map(Note::message)
                .reduce((earlier, later) -> later + " " + earlier)
                .orElse("");
        return new TaskTrouble(
                move.task().id(), move.task().queue(), move.task().kind(), reason);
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
