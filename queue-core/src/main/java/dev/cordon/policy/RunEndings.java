package dev.cordon.policy;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskKind;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Move.Reason;
import dev.cordon.spi.Note;
import dev.cordon.spi.Standing;
import java.util.List;
import java.util.random.RandomGenerator;

/** What becomes of a task when a live worker ends its run without success. */
public final class RunEndings {
    private RunEndings() {}

    /** An exception or a timeout. */
    public static Move failure(Entry task, List<Note> notes, TaskKind<?> kind, RandomGenerator random) {
        Standing standing = Standings.failed(task.standing());
        PoisonPolicy policy = kind.poison();
        if (standing.failures() >= policy.quarantineAfterFailures()) {
            return Moves.of(task, Standings.withFreshFailures(standing))
                    .noting(notes)
                    .quarantined(standing.failures() + " failures", policy.failureCoolDown(), policy);
        }
        return Moves.of(task, standing)
                .noting(notes)
                .waiting(Lane.BACKLOG, kind.backoff().after(standing.failures(), random), Reason.RETRY);
    }

    public static Move permanentFailure(Entry task, List<Note> notes) {
        return Moves.of(task, Standings.failed(task.standing())).noting(notes).failed();
    }

    /** Back to its place in line, with neither counter charged. */
    public static Move handBack(Entry task) {
        return Moves.of(task, task.standing()).waiting(task.lane(), task.dueIn(), Reason.RETRY);
    }
}
