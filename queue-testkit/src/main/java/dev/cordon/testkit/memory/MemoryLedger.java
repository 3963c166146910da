package dev.cordon.testkit.memory;

import dev.cordon.Death;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.WorkerStatus;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Ledger;
import dev.cordon.spi.TaskFilter;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

record MemoryLedger(Tables tables) implements Ledger {
    @Override
    public List<TaskStatus> list(TaskFilter filter, int limit) {
        return tables.tasks
                .matching(filter, tables.now())
                .limit(limit)
                .map(this::status)
                .toList();
    }

    @Override
    public long count(TaskFilter filter) {
        return tables.tasks.matching(filter, tables.now()).count();
    }

    @Override
    public List<TaskEvent> history(long taskId) {
        return tables.tasks.find(taskId).map(task -> List.copyOf(task.history)).orElse(List.of());
    }

    @Override
    public List<Death> deaths(int limit) {
        int count = tables.deaths.size();
        return IntStream.range(0, Math.min(limit, count))
                .mapToObj(back -> tables.deaths.get(count - 1 - back).death())
                .toList();
    }

    @Override
    public List<WorkerStatus> workers() {
        return tables.workers.values().stream().map(WorkerRow::status).toList();
    }

    @Override
    public List<KindStatus> kinds() {
        return tables.kinds.values().stream().map(KindRow::status).toList();
    }

    @Override
    public Overview overview() {
        return new Overviews(tables).read();
    }

    private TaskStatus status(TaskRow task) {
        TaskState state = task.state(tables.now());
        return new TaskStatus(
                task.id,
                task.queue,
                task.kind,
                state,
                task.priority,
                task.standing.attempts(),
                task.standing.interruptions(),
                task.lane == Lane.ALONE,
                task.createdAt,
                task.runAt,
                task.place == Place.ENDED ? Optional.of(task.endedAt) : Optional.empty(),
                task.payload.length,
                Optional.ofNullable(task.key).map(UniqueKey::value),
                Optional.ofNullable(tables.workers.get(task.worker)).map(worker -> worker.registration.name()),
                task.history.stream()
                        .filter(event ->
                                event.type() == TaskEvent.Type.FAILED || event.type() == TaskEvent.Type.TIMED_OUT)
                        .map(TaskEvent::message)
                        .reduce((earlier, later) -> later),
                task.outcomeUnknown,
                Optional.ofNullable(task.schedule),
                Optional.ofNullable(task.progress).filter(unused -> state != TaskState.SUCCEEDED));
    }
}
