package dev.cordon.policy;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Move.Reason;
import dev.cordon.spi.Note;
import dev.cordon.spi.Standing;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** What becomes of a task when a live worker ends its run without success. */
public record RunEndings(TaskKind<?> kind, RandomGenerator random) {
    /** For a task whose handler never started. Neither counter is charged. */
    public static Move handBack(Entry task) {
        return ahead(Moves.of(task, task.standing()), task);
    }

    public static Move snooze(Entry task, Duration duration) {
        Standing standing = Standings.of(task);
        Lane lane = lane(task) == Lane.AHEAD && standing.interruptions() == 0 ? Lane.BACKLOG : lane(task);
        return Moves.of(task, standing).waiting(lane, duration, Reason.DELAY);
    }

    /** A run that was cancelled, or stopped at the end of a drain. Neither counter is charged. */
    public Move stopped(Entry task) {
        return ahead(cutOff(Moves.of(task, Standings.of(task))), task);
    }

    /** It has had its turn, and does not queue for another. */
    private static Move ahead(Moves move, Entry task) {
        return move.waiting(lane(task) == Lane.ALONE ? Lane.ALONE : Lane.AHEAD, task.dueIn(), Reason.RETRY);
    }

    /** A suspect that has advanced is one no longer. */
    private static Lane lane(Entry task) {
        return task.advanced() ? Lane.AHEAD : task.lane();
    }

    public Move failure(Entry task, List<Note> notes) {
        return kind.isAtMostOnce() ? permanentFailure(task, notes) : attempt(task, notes, move -> move);
    }

    public Move permanentFailure(Entry task, List<Note> notes) {
        return attempt(task, notes, move -> move.ending(TaskState.FAILED));
    }

    public Move timeout(Entry task, List<Note> notes) {
        return attempt(task, notes, this::cutOff);
    }

    private Moves cutOff(Moves move) {
        return kind.isAtMostOnce() ? move.endingUnknown() : move;
    }

    private Move attempt(Entry task, List<Note> notes, UnaryOperator<Moves> ending) {
        Standing standing = Standings.failed(task.standing());
        PoisonPolicy policy = kind.poison();
        if (standing.failures() >= policy.quarantineAfterFailures()) {
            return ending.apply(Moves.of(task, Standings.withFreshFailures(standing))
                            .noting(notes))
                    .quarantined(
                            standing.failures() + (standing.failures() == 1 ? " failure" : " failures"),
                            policy.failureCoolDown(),
                            policy);
        }
        Lane lane = Suspects.isHabitual(task.recentDeaths(), policy) ? Lane.ALONE : Lane.BACKLOG;
        return ending.apply(Moves.of(task, standing).noting(notes))
                .waiting(lane, kind.backoff().after(standing.failures(), random), Reason.RETRY);
    }
}
