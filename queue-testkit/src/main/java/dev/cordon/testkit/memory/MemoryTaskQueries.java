package dev.cordon.testkit.memory;

import dev.cordon.Death;
import dev.cordon.KindActivity;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.RawPayload;
import dev.cordon.StepStatus;
import dev.cordon.TaskError;
import dev.cordon.TaskEvent;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.Throughput;
import dev.cordon.UniqueKey;
import dev.cordon.WaitingFor;
import dev.cordon.WorkerStatus;
import dev.cordon.spi.TaskQueries;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.WaitFacts;
import dev.cordon.spi.worker.ReportedSuccesses;
import dev.cordon.testkit.memory.table.KindRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.SignalRow;
import dev.cordon.testkit.memory.table.StepRow;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

record MemoryTaskQueries(MemoryTables tables) implements TaskQueries {
    private static final Set<TaskEvent.Type> ERRORS =
            Set.of(TaskEvent.Type.FAILED, TaskEvent.Type.TIMED_OUT, TaskEvent.Type.INTERRUPTED, TaskEvent.Type.EXPIRED);

    @Override
    public List<TaskStatus> list(TaskFilter filter, TaskSelection.Order order, int limit) {
        Stream<TaskRow> byId = tables.matching(filter);
        Stream<TaskRow> sorted = switch (order) {
            case OLDEST -> byId;
            case NEWEST -> byId.sorted(Comparator.comparingLong(task -> -task.id));
            case LARGEST -> byId.sorted(Comparator.comparingInt(task -> -task.payload.length));
            case LONGEST_RUNNING ->
                byId.sorted(Comparator.comparing(task -> runningSince(task).orElse(Instant.MAX)));
        };
        return sorted.limit(limit).map(this::status).toList();
    }

    @Override
    public Map<Long, RawPayload> payloads(TaskFilter filter, int limit, int maxBytes) {
        return tables.matching(filter)
                .limit(limit)
                .collect(Collectors.toUnmodifiableMap(
                        task -> task.id,
                        task -> RawPayload.of(Arrays.copyOf(task.payload, Math.min(task.payload.length, maxBytes)))));
    }

    @Override
    public List<Throughput> throughput(Instant from, Duration step, int steps) {
        long[] succeeded = new long[steps];
        long[] failed = new long[steps];
        Instant until = from.plus(step.multipliedBy(steps));
        tables.tasks
                .all()
                .filter(task -> task.phase == TaskPhase.ENDED && task.endState != TaskState.CANCELLED)
                .filter(task -> task.endState == TaskState.FAILED || !tables.keepsNoHistory(task.kind))
                .filter(task -> task.agedFrom.equals(task.endedAt)
                        && !task.endedAt.isBefore(from)
                        && task.endedAt.isBefore(until))
                .forEach(task -> {
                    long[] counts = task.endState == TaskState.FAILED ? failed : succeeded;
                    counts[(int) Duration.between(from, task.endedAt).dividedBy(step)]++;
                });
        List<Throughput> inHistory = IntStream.range(0, steps)
                .mapToObj(n -> new Throughput(from.plus(step.multipliedBy(n)), succeeded[n], failed[n]))
                .toList();
        return ReportedSuccesses.addTo(inHistory, step, new MemoryActivity(tables).successesWithoutHistory());
    }

    @Override
    public long count(TaskFilter filter) {
        return tables.matching(filter).count();
    }

    @Override
    public List<Long> ids(TaskFilter filter, int limit) {
        return tables.matching(filter).limit(limit).map(task -> task.id).toList();
    }

    @Override
    public List<TaskError> errors(TaskFilter filter, int limit) {
        return tables.matching(filter)
                .sorted(Comparator.comparingLong(task -> -task.id))
                .limit(limit)
                .flatMap(task -> task.history.stream()
                        .filter(event -> ERRORS.contains(event.type()))
                        .reduce((earlier, later) -> later)
                        .map(latest -> new TaskError(task.id, task.kind, latest.message()))
                        .stream())
                .toList();
    }

    @Override
    public List<WaitFacts> waitFacts(Set<Long> taskIds) {
        return taskIds.stream()
                .map(new MemoryWaitFacts(tables)::read)
                .flatMap(Optional::stream)
                .toList();
    }

    @Override
    public KindActivity activity(String kind, Duration window) {
        return new MemoryActivity(tables).read(kind, window);
    }

    @Override
    public List<TaskEvent> history(long taskId) {
        return tables.tasks.find(taskId).map(task -> List.copyOf(task.history)).orElse(List.of());
    }

    @Override
    public List<String> unreadSignals(long taskId) {
        return tables.tasks.find(taskId).stream()
                .flatMap(task -> task.signals.stream())
                .map(SignalRow::name)
                .toList();
    }

    @Override
    public List<StepStatus> steps(long taskId) {
        return tables.tasks.find(taskId).stream()
                .flatMap(task -> task.steps.stream()
                        .filter(step -> !step.isResult())
                        .map(step -> step.state() == StepStatus.State.WAITING && task.phase == TaskPhase.ENDED
                                ? step.interrupted()
                                : step))
                .map(StepRow::status)
                .toList();
    }

    @Override
    public Optional<byte[]> stepValue(long taskId, String step) {
        return tables.tasks
                .find(taskId)
                .flatMap(
                        task -> task.step(step).filter(row -> row.isDone() && (!row.isResult() || task.hasSucceeded())))
                .map(StepRow::value);
    }

    @Override
    public Set<Long> unfinished(Collection<Long> taskIds) {
        return taskIds.stream()
                .filter(id -> tables.tasks
                        .find(id)
                        .filter(task -> task.phase != TaskPhase.ENDED)
                        .isPresent())
                .collect(Collectors.toSet());
    }

    @Override
    public List<Death> deaths(long beforeId, int limit) {
        int count = tables.deaths.size();
        return IntStream.range(0, count)
                .mapToObj(back -> tables.deaths.get(count - 1 - back).death())
                .filter(death -> death.id() < beforeId)
                .limit(limit)
                .toList();
    }

    @Override
    public List<WorkerStatus> workers() {
        return tables.workers.values().stream()
                .map(worker -> worker.status(tables.now(), tables.stuckRuns.tasksOf(worker.id())))
                .toList();
    }

    @Override
    public List<KindStatus> kinds() {
        return tables.kinds.values().stream().map(KindRow::status).toList();
    }

    @Override
    public Overview overview() {
        return new MemoryOverview(tables).read();
    }

    private static Optional<String> lastError(TaskRow task) {
        return task.history.stream()
                .filter(event -> event.type() == TaskEvent.Type.FAILED || event.type() == TaskEvent.Type.TIMED_OUT)
                .map(TaskEvent::message)
                .reduce((earlier, later) -> later);
    }

    private static Optional<Instant> runningSince(TaskRow task) {
        return task.phase == TaskPhase.RUNNING ? Optional.of(task.claimedAt) : Optional.empty();
    }

    private TaskStatus status(TaskRow task) {
        TaskState state = task.state(tables.now());
        return new TaskStatus(
                task.id,
                task.queue,
                task.kind,
                state,
                task.priority,
                task.counters.attempts(),
                task.counters.interruptions(),
                task.lane == Lane.ALONE,
                task.createdAt,
                task.runAt,
                task.phase == TaskPhase.ENDED ? Optional.of(task.endedAt) : Optional.empty(),
                task.payload.length,
                Optional.ofNullable(task.key).map(UniqueKey::value),
                Optional.ofNullable(tables.workers.get(task.worker)).map(worker -> worker.registration.name()),
                runningSince(task),
                lastError(task),
                task.outcomeUnknown,
                Optional.ofNullable(task.schedule),
                Optional.ofNullable(task.flowKey),
                task.batchName(),
                Optional.ofNullable(task.progress).filter(unused -> state != TaskState.SUCCEEDED),
                task.counters.snoozes(),
                task.waitingAt()
                        .filter(unused -> state == TaskState.DELAYED && task.reason == Transition.Reason.WAIT)
                        .map(wait -> new WaitingFor(wait.name(), wait.type(), wait.signals())),
                task.parent().map(parent -> parent.id),
                Optional.ofNullable(task.deadline).filter(unused -> task.phase != TaskPhase.ENDED));
    }
}
