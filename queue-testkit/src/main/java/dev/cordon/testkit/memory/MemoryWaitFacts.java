package dev.cordon.testkit.memory;

import dev.cordon.Finding;
import dev.cordon.HeldKey;
import dev.cordon.WaitingFor;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.flow.RateWindow;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.WaitFacts;
import dev.cordon.testkit.memory.table.FlowOrder;
import dev.cordon.testkit.memory.table.KindRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.StepRow;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.WorkerRow;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** Reads all that could keep one task from starting, as {@code WaitFactsQuery} does on PostgreSQL. */
record MemoryWaitFacts(MemoryTables tables) {
    Optional<WaitFacts> read(long taskId) {
        return tables.tasks
                .find(taskId)
                .filter(task -> task.phase == TaskPhase.READY || task.phase == TaskPhase.WAITING)
                .map(this::facts);
    }

    private WaitFacts facts(TaskRow task) {
        Instant now = tables.now();
        Optional<KindRow> kind = tables.kind(task.kind);
        List<String> names = tables.names(task.kind, List.of());
        return new WaitFacts(
                now,
                task.id,
                task.queue,
                task.kind,
                Optional.ofNullable(task.flowKey),
                task.runAt,
                task.reason,
                task.lane,
                task.parked,
                task.counters.snoozes(),
                task.waitingAt().map(step -> new WaitingFor(step.name(), step.type(), step.signals())),
                task.waitingAt().map(StepRow::childrenOf).stream()
                        .flatMap(task::childrenOf)
                        .filter(child -> !child.deleted && child.phase != TaskPhase.ENDED)
                        .map(child -> child.id)
                        .max(Long::compare),
                tables.replacements.awaitedBy(task).map(old -> old.id).max(Long::compare),
                tables.stuckRuns.find(task.id),
                tables.pausedQueues.contains(task.queue),
                !Collections.disjoint(names, tables.pausedKinds),
                Optional.ofNullable(task.schedule)
                        .map(tables.schedules::get)
                        .filter(schedule -> schedule.paused && schedule.tick == task.id)
                        .map(schedule -> schedule.name),
                tables.workers.values().stream().anyMatch(worker -> serves(worker, task)),
                tables.workers.values().stream()
                        .filter(worker -> serves(worker, task))
                        .allMatch(worker -> hasOpenBreaker(worker, names)),
                kind.stream()
                        .flatMap(row -> new FlowOrder(tables, row.settings).earlierTasks(task))
                        .min(Comparator.comparingLong(earlier -> earlier.id))
                        .map(earlier -> new WaitFacts.Earlier(earlier.id, earlier.state(now))),
                tables.keyHolds
                        .endingAfter(now)
                        .filter(hold ->
                                names.contains(hold.kind()) && hold.flowKey().equals(task.flowKey))
                        .max(Comparator.comparing(HeldKey::until))
                        .map(hold -> new WaitFacts.Hold(hold.until(), hold.taskId())),
                kind.map(row -> new WaitFacts.StoredKind(
                        row.isOnTrial(),
                        Optional.ofNullable(row.heldUntil),
                        row.settings.limits(),
                        Optional.of(usage(row, Flows.KIND)),
                        task.flowKey == null ? Optional.empty() : Optional.of(usage(row, task.flow)))));
    }

    private static boolean hasOpenBreaker(WorkerRow worker, List<String> names) {
        return worker.metrics.notices().stream()
                .anyMatch(notice -> notice.type() == Finding.Type.BREAKER_OPEN
                        && notice.kind().filter(names::contains).isPresent());
    }

    private boolean serves(WorkerRow worker, TaskRow task) {
        return worker.heartbeatAt.plus(worker.registration.lease()).isAfter(tables.now())
                && worker.registration.queues().contains(task.queue)
                && worker.kinds().contains(task.kind);
    }

    private WaitFacts.Usage usage(KindRow kind, long flow) {
        Instant now = tables.now();
        List<String> names = kind.settings.names();
        LongPredicate counted = other -> flow == Flows.KIND || other == flow;
        List<Long> runs = Stream.concat(
                        tables.tasks
                                .running()
                                .filter(task -> task.admitted && names.contains(task.kind) && counted.test(task.flow))
                                .map(task -> task.id),
                        tables.stuckRuns.tasks(names, counted))
                .toList();
        List<Long> suspects = tables.tasks.due(Lane.ALONE, now).stream()
                .filter(task -> names.contains(task.kind)
                        && counted.test(task.flow)
                        && !tables.pausedQueues.contains(task.queue)
                        && tables.keyHolds
                                .end(names, task.flow)
                                .filter(now::isBefore)
                                .isEmpty()
                        && !new FlowOrder(tables, kind.settings).isBehind(task))
                .map(task -> task.id)
                .toList();
        RateWindow starts = tables.rateWindows
                .getOrDefault(Collections.min(names), Map.of())
                .getOrDefault(flow, RateWindow.NONE);
        return new WaitFacts.Usage(
                runs.size(),
                runs.stream().min(Long::compare),
                suspects.size(),
                suspects.stream().min(Long::compare),
                starts.countAt(now),
                starts.nextDrop(now));
    }
}
