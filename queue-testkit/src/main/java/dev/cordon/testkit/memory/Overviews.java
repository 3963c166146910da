package dev.cordon.testkit.memory;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.cordon.BlockedKey;
import dev.cordon.KeyOrder;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.Tally;
import dev.cordon.TaskState;
import dev.cordon.Workload;
import dev.cordon.flow.RunnableTasks;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Lane;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts everything, so nothing is estimated. There are no snapshots. */
record Overviews(Tables tables) {
    Overview read() {
        Instant now = tables.now();
        List<WorkerRow> live = tables.workers.values().stream()
                .filter(worker ->
                        worker.heartbeatAt.plus(worker.registration.lease()).isAfter(now))
                .toList();
        Map<Line, List<TaskRow>> lines = new TreeMap<>(comparing(Line::queue).thenComparing(Line::kind));
        tables.lastSuccesses.keySet().forEach(line -> lines.put(line, new ArrayList<>()));
        dueSchedules().forEach(row -> lines.put(new Line(row.task.queue(), row.task.kind()), new ArrayList<>()));
        tables.tasks
                .all()
                .forEach(task -> lines.computeIfAbsent(new Line(task.queue, task.kind), unused -> new ArrayList<>())
                        .add(task));
        return new Overview(
                now,
                (int) tables.deaths.stream()
                        .filter(death -> death.noticedAt.isAfter(now.minus(Overview.DEATH_WINDOW)))
                        .map(DeathRow::era)
                        .distinct()
                        .count(),
                tables.deaths.stream().map(death -> age(death.noticedAt)).min(Comparator.naturalOrder()),
                live.size(),
                tables.workers.size() - live.size(),
                live.stream().mapToInt(worker -> worker.metrics.stuckRuns()).sum(),
                lines.entrySet().stream()
                        .map(line -> workload(line.getKey(), line.getValue(), live))
                        .toList(),
                tables.kinds.values().stream()
                        .map(KindRow::status)
                        .filter(kind -> kind.state() != KindStatus.State.OPEN)
                        .toList(),
                lines.keySet().stream().flatMap(this::blockedKeys).toList(),
                List.of(),
                Optional.empty());
    }

    private Workload workload(Line line, List<TaskRow> tasks, List<WorkerRow> live) {
        Set<Long> sound = live.stream()
                .filter(worker -> worker.metrics.stuckRuns() == 0)
                .map(WorkerRow::id)
                .collect(toSet());
        List<ScheduleRow> due = dueSchedules()
                .filter(row -> line.equals(new Line(row.task.queue(), row.task.kind())))
                .sorted(comparing(row -> row.dueAt().orElseThrow()))
                .toList();
        List<String> names =
                tables.kind(line.kind()).map(kind -> kind.settings.names()).orElse(List.of(line.kind()));
        return new Workload(
                line.queue(),
                line.kind(),
                tally(in(tasks, TaskState.READY)),
                tally(in(tasks, TaskState.DELAYED)),
                tally(in(tasks, TaskState.RUNNING)),
                tally(in(tasks, TaskState.QUARANTINED)),
                tally(in(tasks, TaskState.FAILED)),
                tally(Stream.concat(in(tasks, TaskState.SUCCEEDED), in(tasks, TaskState.CANCELLED))),
                longestWait(firstInLine(tasks)),
                longestWait(runnable(line, tasks)),
                oldest(Stream.ofNullable(tables.lastSuccesses.get(line))),
                oldest(in(tasks, TaskState.RUNNING)
                        .filter(task -> sound.contains(task.worker))
                        .map(task -> task.claimedAt)),
                due.stream()
                        .findFirst()
                        .map(row -> new Workload.DueSchedules(
                                due.size(), row.name, age(row.dueAt().orElseThrow()))),
                (int) blockedKeys(line).count(),
                tables.pausedQueues.contains(line.queue()) || !Collections.disjoint(names, tables.pausedKinds),
                (int) live.stream()
                        .filter(worker -> worker.registration.queues().contains(line.queue())
                                && worker.kinds().contains(line.kind()))
                        .count());
    }

    private Stream<TaskRow> firstInLine(List<TaskRow> tasks) {
        Set<Integer> priorities = new HashSet<>();
        return in(tasks, TaskState.READY)
                .sorted(TaskTable.IN_LINE)
                .filter(task ->
                        task.place == Place.WAITING || task.flow != Flows.NO_KEY || priorities.add(task.priority));
    }

    private Stream<TaskRow> runnable(Line line, List<TaskRow> tasks) {
        return tables.kind(line.kind())
                .filter(kind -> RunnableTasks.canBlock(kind.settings.limits()))
                .flatMap(kind -> RunnableTasks.find(
                        new MemoryGate(tables, 0, 0, kind),
                        kind.settings.limits(),
                        tables.now(),
                        line.queue(),
                        line.kind()))
                .map(Set::copyOf)
                .map(ids -> in(tasks, TaskState.READY)
                        .filter(task ->
                                ids.contains(task.id) || (task.place == Place.WAITING && task.lane == Lane.BACKLOG)))
                .orElseGet(() -> firstInLine(tasks));
    }

    private Stream<BlockedKey> blockedKeys(Line line) {
        List<String> names = tables.kind(line.kind())
                .filter(kind -> kind.settings.limits().order() == KeyOrder.STRICT)
                .map(kind -> kind.settings.names())
                .orElse(List.of());
        Set<Long> flows = new HashSet<>();
        return tables.tasks
                .aside()
                .filter(task -> task.flow != Flows.NO_KEY && names.contains(task.kind))
                .filter(task -> task.isStuck(tables.now()))
                .sorted(comparing(task -> task.id))
                .filter(task -> flows.add(task.flow))
                .filter(task -> tables.tasks.ready(line.queue(), line.kind(), task.flow).stream()
                        .limit(1)
                        .anyMatch(next -> next.id > task.id))
                .map(task -> new BlockedKey(
                        line.queue(),
                        line.kind(),
                        Objects.requireNonNull(task.flowKey),
                        task.id,
                        task.state(tables.now())));
    }

    private Optional<Duration> longestWait(Stream<TaskRow> tasks) {
        return oldest(tasks.map(task -> task.runAt.isAfter(task.createdAt) ? task.runAt : task.createdAt));
    }

    private Stream<ScheduleRow> dueSchedules() {
        return tables.schedules.values().stream().filter(row -> row.isDue(tables.now()));
    }

    private Stream<TaskRow> in(List<TaskRow> tasks, TaskState state) {
        return tasks.stream().filter(task -> task.state(tables.now()) == state);
    }

    private Optional<Duration> oldest(Stream<Instant> times) {
        return times.min(Comparator.naturalOrder()).map(this::age);
    }

    private Duration age(Instant time) {
        return time.isAfter(tables.now()) ? Duration.ZERO : Duration.between(time, tables.now());
    }

    private static Tally tally(Stream<TaskRow> tasks) {
        return tasks.map(task -> new Tally(1, task.payload.length, false)).reduce(Tally.NONE, Tally::plus);
    }
}
