package dev.cordon.testkit.memory;

import dev.cordon.TaskState;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies the moves that policies decide on, and keeps each schedule in step with its tick. */
record Mover(Tables tables) {
    void apply(List<Move> moves, @Nullable String worker) {
        for (Move move : moves) {
            TaskRow task = tables.tasks.find(move.task().id()).orElseThrow();
            tables.tasks.move(task, () -> apply(task, move));
            move.notes().forEach(note -> task.note(note, tables.now(), worker));
        }
    }

    void succeed(TaskRow task) {
        int attempts = Math.min(task.standing.attempts(), Integer.MAX_VALUE - 1) + 1;
        tables.tasks.move(task, () -> task.ended(TaskState.SUCCEEDED, tables.now()));
        task.standing = Standing.CLEAN.withAttempts(attempts);
        task.checkpoint = null;
        BatchRow.count(task, TaskState.SUCCEEDED, 1);
        endTick(task);
        if (task.key == null
                && tables.kind(task.kind)
                        .filter(kind -> kind.settings.retention().maxAge().isZero())
                        .isPresent()) {
            delete(task);
        }
    }

    void delete(TaskRow task) {
        if (task.place != Place.ENDED) {
            BatchRow.count(task, TaskState.CANCELLED, 1);
        }
        endTick(task);
        tables.tasks.remove(task);
        tables.keys.forget(task);
    }

    private void apply(TaskRow task, Move move) {
        Instant now = tables.now();
        task.standing = move.standing();
        if (task.place == Place.ENDED) {
            BatchRow.count(task, task.ending, -1);
        }
        if (move.to() instanceof Move.Waiting to) {
            boolean parked = move.task().recurring() ? refresh(task) : tables.replacements.holdsBack(task);
            boolean due = !parked && to.dueIn().compareTo(Duration.ZERO) <= 0;
            tables.hints += due ? 1 : 0;
            if (due && to.lane() == Lane.BACKLOG) {
                task.ready(now.plus(to.dueIn()), tables.transaction());
            } else {
                task.waiting(now.plus(to.dueIn()), to.lane(), to.reason());
                task.parked = parked;
                task.suspicion = to.suspicion();
            }
        } else if (move.to() instanceof Move.Ended to) {
            Optional<ScheduleRow> schedule =
                    tables.scheduleOf(task).filter(unused -> move.task().recurring());
            endTick(task);
            task.ended(to.state(), now);
            BatchRow.count(task, to.state(), 1);
            task.outcomeUnknown = to.outcomeUnknown();
            task.lane = to.successor().lane();
            Move.Waiting next = to.successor();
            schedule.ifPresent(row -> row.legacy = new ScheduleRow.Legacy(
                    move.standing().withAttempts(0), next.lane(), next.suspicion(), now.plus(next.dueIn())));
        } else if (move.to() instanceof Move.Unmoved to) {
            task.lane = to.lane();
            task.suspicion = to.suspicion();
        } else {
            task.cancelled = true;
        }
    }

    /** Brings a tick up to date with its schedule, and tells whether that is paused. */
    private boolean refresh(TaskRow tick) {
        ScheduleRow schedule = tables.scheduleOf(tick).orElseThrow();
        if (schedule.revised) {
            schedule.revised = false;
            tick.rewrite(schedule.task);
        }
        return schedule.paused;
    }

    private void endTick(TaskRow task) {
        tables.scheduleOf(task).ifPresent(schedule -> schedule.endTick(tables.now()));
    }
}
