package dev.cordon.policy;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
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
import org.jspecify.annotations.Nullable;

/**
 * One task's move, as a rule puts it together. Rules say where a task would wait. If it is to end instead, that place
 * passes to the next tick of its schedule, which is how the counters come to belong to the schedule.
 */
final class Moves {
    private final Entry task;
    private final List<Note> notes = new ArrayList<>();
    private Standing standing;
    private @Nullable TaskState ending;
    private boolean outcomeUnknown;

    private Moves(Entry task, Standing standing) {
        this.task = task;
        this.standing = standing;
        // A superseded task that ran again could undo the work of its replacement.
        this.ending = task.cancelled() || task.superseded() ? TaskState.CANCELLED : null;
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

    /** The task does not run again. A cancellation takes precedence. */
    Moves ending(TaskState state) {
        if (ending == null) {
            ending = state;
        }
        return this;
    }

    /** Ends a task that may run at most once, and whose run was cut off. */
    Moves endingUnknown() {
        outcomeUnknown = true;
        return ending(TaskState.FAILED)
                .noting(
                        TaskEvent.Type.GAVE_UP,
                        "It may run at most once, and whether this run did its work is unknown.");
    }

    /** Whether anything comes after this move: another run, or the schedule's next tick. */
    boolean goesOn() {
        return ending == null || task.recurring();
    }

    Move waiting(Lane lane, Duration dueIn, Reason reason) {
        if (ending == null) {
            return to(new Move.Waiting(lane, dueIn, reason, suspicion()));
        }
        Duration coolDown = reason == Reason.QUARANTINE ? dueIn : Duration.ZERO;
        return to(new Move.Ended(ending, outcomeUnknown, new Move.Waiting(lane, coolDown, reason, suspicion())));
    }

    /** Where it was before. */
    Move back() {
        return waiting(task.lane(), task.dueIn(), task.reason());
    }

    Move unmoved(Lane lane) {
        return to(new Move.Unmoved(lane, suspicion()));
    }

    Move stopping() {
        return to(new Move.Stopping());
    }

    /** The one quarantine, to which both failures and interruptions lead. A recurring task is never given up. */
    Move quarantined(String why, Duration coolDown, PoisonPolicy policy) {
        if (goesOn() && !task.recurring() && standing.quarantines() >= policy.giveUpAfterQuarantines()) {
            ending(TaskState.FAILED)
                    .noting(
                            TaskEvent.Type.GAVE_UP,
                            "Given up after %s and %s quarantines.".formatted(why, standing.quarantines()));
        }
        if (goesOn()) {
            standing = Standings.quarantined(standing);
            String subject = ending == null ? "Quarantined" : "Its schedule is quarantined";
            noting(TaskEvent.Type.QUARANTINED, "%s for %s after %s.".formatted(subject, Units.time(coolDown), why));
        }
        return waiting(standing.convicted() ? Lane.ALONE : Lane.BACKLOG, coolDown, Reason.QUARANTINE);
    }

    private double suspicion() {
        return Suspects.suspicion(standing, task.payloadBytes());
    }

    private Move to(Move.Destination destination) {
        return new Move(task, standing, destination, List.copyOf(notes));
    }
}
