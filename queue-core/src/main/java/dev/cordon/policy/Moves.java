package dev.cordon.policy;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Move.Reason;
import dev.cordon.spi.Note;
import dev.cordon.spi.Standing;
import dev.cordon.text.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One task's move, as a rule puts it together. */
final class Moves {
    private final Entry task;
    private final Standing standing;
    private final List<Note> notes = new ArrayList<>();

    private Moves(Entry task, Standing standing) {
        this.task = task;
        this.standing = standing;
    }

    static Moves of(Entry task, Standing standing) {
        return new Moves(task, standing);
    }

    Moves noting(List<Note> more) {
        notes.addAll(more);
        return this;
    }

    Moves noting(TaskEvent.Type type, String message) {
        return noting(List.of(new Note(type, message)));
    }

    Move waiting(Lane lane, Duration dueIn, Reason reason) {
        return to(new Move.Waiting(lane, dueIn, reason, suspicion()));
    }

    Move unmoved(Lane lane) {
        return to(new Move.Unmoved(lane, suspicion()));
    }

    Move failed() {
        return to(new Move.Failed());
    }

    /** The one quarantine, to which both failures and interruptions lead. */
    Move quarantined(String why, Duration coolDown, PoisonPolicy policy) {
        if (standing.quarantines() >= policy.giveUpAfterQuarantines()) {
            return noting(
                            TaskEvent.Type.GAVE_UP,
                            "Given up after %s and %d quarantines.".formatted(why, standing.quarantines()))
                    .failed();
        }
        return of(task, Standings.quarantined(standing))
                .noting(notes)
                .noting(TaskEvent.Type.QUARANTINED, "Quarantined for %s after %s.".formatted(Units.time(coolDown), why))
                .waiting(standing.convicted() ? Lane.ALONE : Lane.BACKLOG, coolDown, Reason.QUARANTINE);
    }

    private double suspicion() {
        return Suspects.suspicion(standing, task.payloadBytes());
    }

    private Move to(Move.Destination destination) {
        return new Move(task, standing, destination, List.copyOf(notes));
    }
}
