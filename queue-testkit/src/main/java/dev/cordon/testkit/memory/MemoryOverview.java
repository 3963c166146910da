package dev.cordon.testkit.memory;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.cordon.BlockedKey;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.RecentDeath;
import dev.cordon.Tally;
import dev.cordon.TaskState;
import dev.cordon.Workload;
import dev.cordon.flow.RunnableTasks;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Lane;
import dev.cordon.testkit.memory.table.DeathRow;
import dev.cordon.testkit.memory.table.FlowOrder;
import dev.cordon.testkit.memory.table.KindRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.QueueAndKind;
import dev.cordon.testkit.memory.table.ScheduleRow;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.TaskTable;
import dev.cordon.testkit.memory.table.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds an overview from exact counts, so nothing is estimated. The store has no snapshots to report. */
record MemoryOverview(MemoryTables tables) {
    Overview read() {
        Instant now = tables.now();
        List<WorkerRow> live = tables.workers.values().stream()
                .filter(worker ->
                        worker.heartbeatAt.plus(worker.registration.lease()).isAfter(now))
                .toList();
        Map<QueueAndKind, List<TaskRow>> groups =
                new TreeMap<>(comparing(QueueAndKind::queue).thenComparing(QueueAndKind::kind));
        tables.lastSuccesses.keySet().forEach(group -> groups.put(group, new ArrayList<>()));
        dueSchedules()
                .forEach(row -> groups.put(new QueueAndKind(row.task.queue(), row.task.kind()), new ArrayList<>()));
        tables.tasks
                .all()
                .forEach(task -> groups.computeIfAbsent(
                                new QueueAndKind(task.queue, task.kind), unused -> new ArrayList<>())
                        .add(task));
        List<RecentDeath> deaths = tables.deaths.stream()
                .filter(death -> death.noticedAt.isAfter(now.minus(Overview.DEATH_WINDOW)))
                .collect(Collectors.toMap(
                        DeathRow::epoch, death -> death, (earlier, later) -> later, LinkedHashMap::new))
                .values()
                .stream()
                .map(death -> new RecentDeath(age(death.noticedAt), death.culprit))
                .toList();
        return new Overview(
                now,
                deaths.size(),
                tables.deaths.stream().map(death -> age(death.noticedAt)).min(Comparator.naturalOrder()),
                deaths,
                live.size(),
                tables.workers.size() - live.size(),
                live.stream().mapToInt(worker -> worker.metrics.stuckRuns()).sum(),
                live.stream()
                        .flatMap(worker -> worker.metrics.notices().stream())
                        .toList(),
                groups.entrySet().stream()
                        .map(group -> workload(group.getKey(), group.getValue(), live))
                        .toList(),
                tables.kinds.values().stream()
                        .map(KindRow::status)
                        .filter(kind -> kind.state() != KindStatus.State.OPEN)
                        .toList(),
                groups.keySet().stream().flatMap(this::blockedKeys).toList(),
                tables.keyHolds.endingAfter(now).toList(),
                List.of(),
                Optional.empty());
    }

    private Workload workload(QueueAndKind group, List<TaskRow> tasks, List<WorkerRow> live) {
        Set<Long> healthy = live.stream()
                .filter(worker -> worker.metrics.stuckRuns() == 0)
                .map(WorkerRow::id)
                .collect(toSet());
        List<ScheduleRow> due = dueSchedules()
                .filter(row -> group.equals(new QueueAndKind(row.task.queue(), row.task.kind())))
                .sorted(comparing(row -> row.dueAt().orElseThrow()))
                .toList();
        List<String> names =
                tables.kind(group.kind()).map(kind -> kind.settings.names()).orElse(List.of(group.kind()));
        return new Workload(
                group.queue(),
                group.kind(),
                count(in(tasks, TaskState.READY)),
                count(in(tasks, TaskState.DELAYED)),
                count(in(tasks, TaskState.RUNNING)),
                count(in(tasks, TaskState.QUARANTINED)),
                count(in(tasks, TaskState.FAILED)),
                count(Stream.concat(in(tasks, TaskState.SUCCEEDED), in(tasks, TaskState.CANCELLED))),
                longestWait(firstOfEachPriority(tasks)),
                longestWait(runnable(group, tasks)),
                oldest(Stream.ofNullable(tables.lastSuccesses.get(group))),
                oldest(in(tasks, TaskState.RUNNING)
                        .filter(task -> healthy.contains(task.worker))
                        .map(task -> task.claimedAt)),
                due.stream()
                        .findFirst()
                        .map(row -> new Workload.DueSchedules(
                                due.size(), row.name, age(row.dueAt().orElseThrow()))),
                (int) blockedKeys(group).count(),
                tables.pausedQueues.contains(group.queue()) || !Collections.disjoint(names, tables.pausedKinds),
                (int) live.stream()
                        .filter(worker -> worker.registration.queues().contains(group.queue())
                                && worker.kinds().contains(group.kind()))
                        .count());
    }

    private Stream<TaskRow> firstOfEachPriority(List<TaskRow> tasks) {
        Set<Integer> priorities = new HashSet<>();
        return in(tasks, TaskState.READY)
                .sorted(TaskTable.CLAIM_ORDER)
                .filter(task ->
                        task.phase == TaskPhase.WAITING || task.flow != Flows.NO_KEY || priorities.add(task.priority));
    }

    private Stream<TaskRow> runnable(QueueAndKind group, List<TaskRow> tasks) {
        return tables.kind(group.kind())
                .filter(kind -> RunnableTasks.canBlock(kind.settings.limits())
                        || tables.keyHolds
                                .endingAfter(tables.now().minus(RunnableTasks.GRACE))
                                .anyMatch(hold -> kind.settings.names().contains(hold.kind())))
                .flatMap(kind -> RunnableTasks.find(
                        new MemoryCandidates(tables, 0, 0, kind),
                        kind.settings.limits(),
                        tables.now(),
                        group.queue(),
                        group.kind()))
                .map(Set::copyOf)
                .map(ids -> in(tasks, TaskState.READY)
                        .filter(task -> ids.contains(task.id)
                                || (task.phase == TaskPhase.WAITING && task.lane == Lane.BACKLOG)))
                .orElseGet(() -> firstOfEachPriority(tasks));
    }

    private Stream<BlockedKey> blockedKeys(QueueAndKind group) {
        return tables.kind(group.kind()).stream()
                .flatMap(kind -> new FlowOrder(tables, kind.settings).stuckBlockers(group.queue()))
                .map(task -> new BlockedKey(
                        group.queue(),
                        group.kind(),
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

    private static Tally count(Stream<TaskRow> tasks) {
        return tasks.map(task -> new Tally(1, task.payload.length, false)).reduce(Tally.NONE, Tally::plus);
    }
}
