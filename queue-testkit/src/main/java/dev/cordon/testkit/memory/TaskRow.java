package dev.cordon.testkit.memory;

import dev.cordon.Progress;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition.Reason;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A task. What says where it is may change only through {@link TaskTable#move}. */
final class TaskRow {
    final long id;
    final Instant createdAt;
    final @Nullable String trace;
    final Deque<TaskEvent> history = new ArrayDeque<>(0);

    String queue;
    String kind;
    int priority;
    byte[] payload;

    long salt = ThreadLocalRandom.current().nextLong();
    long flow;

    @Nullable
    String flowKey;

    @Nullable
    BatchRow batch;

    @Nullable
    UniqueKey key;

    @Nullable
    String schedule;

    @Nullable
    Instant fireTime;

    byte @Nullable [] checkpoint;

    Instant checkpointChangedAt = Instant.MIN;

    @Nullable
    Progress progress;

    Place place = Place.WAITING;
    TaskCounters counters = TaskCounters.CLEAN;
    Instant runAt;
    Lane lane = Lane.BACKLOG;
    Reason reason = Reason.DELAY;
    double suspicion;
    boolean parked;

    /** The transaction that made it ready, unless it has a key. */
    long turn;

    long worker;
    long claim;
    Instant claimedAt;
    boolean gated;
    boolean alone;
    boolean cancelled;

    /** Whether a later task has taken its key, to replace it. */
    boolean replaced;

    /** See {@link StoredTask#shared()}. */
    boolean shared;

    TaskState ending = TaskState.SUCCEEDED;
    Instant endedAt;
    Instant agedFrom;
    boolean outcomeUnknown;

    TaskRow(long id, Instant now, NewTask task) {
        this.id = id;
        this.createdAt = now;
        this.trace = task.trace();
        this.queue = task.queue();
        this.kind = task.kind();
        this.priority = task.priority();
        this.payload = task.payload();
        this.key = task.uniqueKey();
        this.flowKey = task.flowKey();
        this.flow = Flows.of(flowKey);
        this.runAt = now;
        this.claimedAt = now;
        this.endedAt = now;
        this.agedFrom = now;
    }

    TaskState state(Instant now) {
        return switch (place) {
            case READY -> TaskState.READY;
            case RUNNING -> TaskState.RUNNING;
            case ENDED -> ending;
            case WAITING -> {
                if (runAt.isAfter(now) && reason == Reason.QUARANTINE) {
                    yield TaskState.QUARANTINED;
                }
                yield isDue(now) ? TaskState.READY : TaskState.DELAYED;
            }
        };
    }

    /** Whether it is quarantined or has failed, and so holds up its key for long. */
    boolean isStuck(Instant now) {
        return state(now) == TaskState.QUARANTINED || state(now) == TaskState.FAILED;
    }

    boolean isDue(Instant now) {
        return !parked && !runAt.isAfter(now);
    }

    boolean hasAdvanced() {
        return place == Place.RUNNING
                && checkpoint != null
                && !checkpointChangedAt.isBefore(claimedAt.plus(StoredTask.PROGRESS_AFTER));
    }

    Optional<BatchRow> openBatch() {
        return Optional.ofNullable(batch).filter(row -> !row.deleted && row.endedAt == null);
    }

    Optional<String> batchName() {
        return Optional.ofNullable(batch).filter(row -> !row.deleted).map(row -> row.settings.name());
    }

    Claim claim(long number) {
        return new Claim(id, number, queue, kind, payload.length, counters.attempts(), counters.interruptions());
    }

    boolean isIn(Scope scope) {
        return scope.queues().contains(queue) && scope.kinds().contains(kind);
    }

    /** What was done of the old payload says nothing about the new. */
    void rewrite(NewTask task) {
        if (!Arrays.equals(payload, task.payload())) {
            checkpoint = null;
            progress = null;
            salt = ThreadLocalRandom.current().nextLong();
        }
        queue = task.queue();
        kind = task.kind();
        priority = task.priority();
        flowKey = task.flowKey();
        flow = Flows.of(flowKey);
        payload = task.payload();
    }

    void ready(Instant at, long transaction) {
        enter(Place.READY, Lane.BACKLOG);
        runAt = at;
        turn = flow == Flows.NO_KEY ? transaction : 0;
    }

    void waiting(Instant at, Lane in, Reason why) {
        enter(Place.WAITING, in);
        runAt = at;
        reason = why;
    }

    void running(long on, long number, Instant now) {
        enter(Place.RUNNING, lane);
        worker = on;
        claim = number;
        claimedAt = now;
    }

    void ended(TaskState state, Instant now) {
        enter(Place.ENDED, Lane.BACKLOG);
        ending = state;
        endedAt = now;
        agedFrom = now;
    }

    void note(NewEvent event, Instant now, @Nullable String by) {
        if (history.size() == TaskEvent.KEPT) {
            history.removeFirst();
        }
        history.add(new TaskEvent(
                now, event.type(), event.message(), Optional.ofNullable(event.stackTrace()), Optional.ofNullable(by)));
    }

    private void enter(Place next, Lane in) {
        place = next;
        lane = in;
        reason = Reason.RETRY;
        suspicion = 0;
        parked = false;
        worker = 0;
        claim = 0;
        gated = false;
        alone = false;
        cancelled = false;
        outcomeUnknown = false;
    }
}
