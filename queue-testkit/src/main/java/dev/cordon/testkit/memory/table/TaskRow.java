package dev.cordon.testkit.memory.table;

import dev.cordon.GivenUp;
import dev.cordon.Progress;
import dev.cordon.StepStatus;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A task. The fields that {@link TaskTable} indexes may change only inside {@link TaskTable#update}. */
public final class TaskRow {
    public final long id;
    public final Instant createdAt;
    public final @Nullable String trace;
    public final Deque<TaskEvent> history = new ArrayDeque<>(0);

    public String queue;
    public String kind;
    public int priority;
    public byte[] payload;

    public long salt = ThreadLocalRandom.current().nextLong();
    public long flow;

    public @Nullable String flowKey;

    public @Nullable BatchRow batch;
    public @Nullable BatchRow followsUp;

    public @Nullable UniqueKey key;

    public @Nullable String schedule;

    public @Nullable Instant fireTime;

    public byte @Nullable [] checkpoint;

    public Instant checkpointChangedAt = Instant.MIN;

    public @Nullable Progress progress;
    public @Nullable Instant deadline;
    public @Nullable GivenUp cleansUpAfter;
    public List<TaskRow> cleanUps = List.of();

    /** In the order of their numbers. These lists are replaced and never changed, so that a rollback can put them back. */
    public List<StepRow> steps = List.of();

    public List<SignalRow> signals = List.of();

    /** By the step that started them. A child stays here when it is deleted, and so keeps its result for this task. */
    public Map<String, List<TaskRow>> children = Map.of();

    public @Nullable TaskRow parent;
    public boolean deleted;

    /** The names of the steps that its current run has finished, though one may since have been taken back. */
    public Set<String> finishedInRun = Set.of();

    public TaskPhase phase = TaskPhase.WAITING;
    public TaskCounters counters = TaskCounters.CLEAN;
    public Instant runAt;
    public Lane lane = Lane.BACKLOG;
    public Reason reason = Reason.DELAY;
    public double suspicion;
    public boolean parked;

    /** The number of the transaction that made it ready, or 0 if it has a flow key. */
    public long readySequence;

    public long worker;
    public long claim;
    public Instant claimedAt;
    public boolean admitted;
    public boolean alone;
    public boolean cancelled;

    /** Whether a later task has taken its key, to replace it. */
    public boolean replaced;

    /** See {@link StoredTask#shared()}. */
    public boolean shared;

    public TaskState endState = TaskState.SUCCEEDED;
    public Instant endedAt;
    public Instant agedFrom;
    public boolean outcomeUnknown;

    public TaskRow(long id, Instant now, NewTask task) {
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
        this.deadline = deadlineOf(task, now);
        this.claimedAt = now;
        this.endedAt = now;
        this.agedFrom = now;
    }

    public TaskState state(Instant now) {
        return switch (phase) {
            case READY -> TaskState.READY;
            case RUNNING -> TaskState.RUNNING;
            case ENDED -> endState;
            case WAITING -> {
                if (runAt.isAfter(now) && reason == Reason.QUARANTINE) {
                    yield TaskState.QUARANTINED;
                }
                yield isDue(now) ? TaskState.READY : TaskState.DELAYED;
            }
        };
    }

    /** Whether it is quarantined or has failed, and so may block its flow key for long. */
    public boolean isStuck(Instant now) {
        return state(now) == TaskState.QUARANTINED || state(now) == TaskState.FAILED;
    }

    public boolean isDue(Instant now) {
        return !parked && !runAt.isAfter(now);
    }

    public static @Nullable Instant deadlineOf(NewTask task, Instant now) {
        return task.expiresAfter() == null ? task.deadline() : now.plus(task.expiresAfter());
    }

    public boolean hasExpired(Instant now) {
        return phase != TaskPhase.ENDED && deadline != null && !deadline.isAfter(now);
    }

    public boolean awaitsCleanUp() {
        return endState == TaskState.CANCELLED
                && cleanUps.stream()
                        .anyMatch(task ->
                                !task.deleted && (task.phase != TaskPhase.ENDED || task.endState == TaskState.FAILED));
    }

    public boolean hasSucceeded() {
        return phase == TaskPhase.ENDED && endState == TaskState.SUCCEEDED;
    }

    public StoredTask.RunWork work() {
        return phase != TaskPhase.RUNNING
                ? StoredTask.RunWork.NONE
                : new StoredTask.RunWork(
                        checkpoint != null && !checkpointChangedAt.isBefore(claimedAt),
                        finishedSteps().anyMatch(step -> finishedInRun.contains(step.name())),
                        steps.stream()
                                .filter(step -> step.state() == StepStatus.State.RUNNING)
                                .map(StepRow::name)
                                .reduce((earlier, later) -> later));
    }

    public Optional<StepRow> step(String name) {
        return steps.stream().filter(step -> step.name().equals(name)).findAny();
    }

    Stream<StepRow> finishedSteps() {
        return steps.stream().filter(step -> step.isDone() && !step.isResult());
    }

    public Optional<StepRow> waitingAt() {
        return steps.stream()
                .filter(step -> step.state() == StepStatus.State.WAITING)
                .findAny();
    }

    public Stream<TaskRow> childrenOf(@Nullable String step) {
        return children.getOrDefault(Objects.requireNonNull(step), List.of()).stream();
    }

    public List<TaskRow> allChildren() {
        return children.values().stream().flatMap(List::stream).toList();
    }

    void interruptSteps(StepStatus.State state) {
        if (!steps.isEmpty()) {
            steps = steps.stream()
                    .map(step -> step.state() == state ? step.interrupted() : step)
                    .toList();
        }
    }

    /** Deletes the steps from this number on, and returns the children that they started. */
    List<TaskRow> forgetSteps(int from) {
        List<TaskRow> orphans = new ArrayList<>(allChildren());
        steps.stream()
                .filter(step -> step.number() >= from && !step.isResult())
                .forEach(step -> step.counts().forEach((name, amount) -> BatchRow.add(this, Map.of(name, -amount))));
        steps = steps.stream().filter(step -> step.number() < from).toList();
        children = children.entrySet().stream()
                .filter(started -> step(started.getKey()).isPresent())
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
        orphans.removeAll(Set.copyOf(allChildren()));
        return orphans;
    }

    /** The task that started it, for as long as that is stored and remembers it. */
    public Optional<TaskRow> parent() {
        return Optional.ofNullable(parent)
                .filter(row -> !row.deleted
                        && row.children.values().stream()
                                .anyMatch(started -> Collections.binarySearch(
                                                started, this, Comparator.comparingLong(child -> child.id))
                                        >= 0));
    }

    public Optional<BatchRow> openBatch() {
        return Optional.ofNullable(batch).filter(row -> !row.deleted && row.endedAt == null);
    }

    public Optional<String> batchName() {
        return Optional.ofNullable(batch).filter(row -> !row.deleted).map(row -> row.settings.name());
    }

    public Claim claim(long number) {
        return new Claim(id, number, queue, kind, payload.length, counters.attempts(), counters.interruptions());
    }

    public boolean isIn(Scope scope) {
        return scope.queues().contains(queue) && scope.kinds().contains(kind);
    }

    /** Replaces its content. A new payload drops all that its runs have stored, and its signals. Returns the children to cancel. */
    public List<TaskRow> rewrite(NewTask task) {
        List<TaskRow> orphans = List.of();
        if (!Arrays.equals(payload, task.payload())) {
            orphans = forgetSteps(0);
            signals = List.of();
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
        return orphans;
    }

    public void ready(Instant at, long transaction) {
        enter(TaskPhase.READY, Lane.BACKLOG);
        runAt = at;
        readySequence = flow == Flows.NO_KEY ? transaction : 0;
    }

    public void waiting(Instant at, Lane in, Reason why) {
        enter(TaskPhase.WAITING, in);
        runAt = at;
        reason = why;
    }

    public void running(long on, long number, Instant now) {
        enter(TaskPhase.RUNNING, lane);
        worker = on;
        claim = number;
        claimedAt = now;
    }

    void ended(TaskState state, Instant now) {
        enter(TaskPhase.ENDED, Lane.BACKLOG);
        endState = state;
        endedAt = now;
        agedFrom = now;
    }

    public void addEvent(NewEvent event, Instant now, @Nullable String by) {
        if (history.size() == TaskEvent.KEPT) {
            history.removeFirst();
        }
        history.add(new TaskEvent(
                now, event.type(), event.message(), Optional.ofNullable(event.stackTrace()), Optional.ofNullable(by)));
    }

    private void enter(TaskPhase next, Lane in) {
        phase = next;
        lane = in;
        reason = Reason.RETRY;
        suspicion = 0;
        parked = false;
        worker = 0;
        claim = 0;
        admitted = false;
        alone = false;
        cancelled = false;
        outcomeUnknown = false;
        finishedInRun = Set.of();
        interruptSteps(StepStatus.State.RUNNING);
    }
}
