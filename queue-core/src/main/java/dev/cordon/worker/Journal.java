package dev.cordon.worker;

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

/** Logs what a worker has stored about tasks, kinds and deaths. */
final class Journal {
    private static final Logger log = LoggerFactory.getLogger(Journal.class);

    private Journal() {}

    static void note(long taskId, String kind, Note note) {
        Level level = switch (note.type()) {
            case QUARANTINED, GAVE_UP -> Level.ERROR;
            case FAILED, TIMED_OUT, SUSPECTED -> Level.WARN;
            case INTERRUPTED, CLEARED, RELEASED, RETRIED, POSTPONED, CANCELLED -> Level.DEBUG;
        };
        String text = Objects.requireNonNullElse(note.stackTrace(), note.message());
        log.atLevel(level).log("Task {} of \"{}\": {}", taskId, kind, text);
    }

    static void move(Move move) {
        move.notes().forEach(note -> note(move.task().id(), move.task().kind(), note));
        if (move.to() instanceof Move.Ended ended && ended.state() == TaskState.FAILED) {
            log.error(
                    "Task {} of \"{}\" has failed for good.",
                    move.task().id(),
                    move.task().kind());
        }
    }

    static void verdict(Verdict verdict) {
        Scene scene = verdict.scene();
        if (!scene.pulse().dead()) {
            List<Long> held =
                    scene.held().stream().map(task -> task.task().id()).toList();
            log.error("Worker {} died ({}), holding tasks {}.", scene.worker(), verdict.cause(), held);
        }
        verdict.moves().forEach(Journal::move);
        verdict.kinds().forEach(Journal::kind);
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
