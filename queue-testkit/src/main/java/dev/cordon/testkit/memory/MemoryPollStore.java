package dev.cordon.testkit.memory;

import static java.util.Objects.requireNonNull;

import dev.cordon.KeyOrder;
import dev.cordon.TaskState;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.PollStore.PollResult;
import dev.cordon.spi.PollStore.RemainingWork;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.RunId;
import dev.cordon.testkit.memory.table.FlowOrder;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

record MemoryPollStore(MemoryTables tables) implements PollStore {
    @Override
    public PollResult poll(long worker, Scope scope, Collection<Long> taskIds, boolean listRuns) {
        WorkerRow row = tables.workers.get(worker);
        if (row == null) {
            return PollResult.DEAD;
        }
        Set<Long> cancelled = new HashSet<>();
        for (long id : taskIds) {
            tables.tasks.find(id).filter(task -> task.cancelled).ifPresent(task -> cancelled.add(id));
        }
        Scope startable = tables.startable(scope);
        return new PollResult(
                true,
                cancelled,
                tables.tasks
                        .running()
                        .filter(task -> listRuns && task.worker == worker)
                        .map(task -> new RunId(task.id, task.claim))
                        .collect(Collectors.toSet()),
                row.isolating != null,
                toIsolate(startable),
                tables.hasBatchToEnd(),
                tables.workers.values().stream().anyMatch(this::isSilent),
                tables.hasUnsettled() ? Optional.of(Duration.ZERO) : nextDue().map(tables::until),
                tables.nextFiring(startable));
    }

    @Override
    public Optional<RemainingWork> remainingWork(
            Scope scope, Duration failedWithin, @Nullable Duration unlessWorkWithin) {
        return unlessWorkWithin != null && hasWork(scope, unlessWorkWithin)
                ? Optional.empty()
                : Optional.of(remainingWork(scope, failedWithin));
    }

    private boolean hasWork(Scope scope, Duration horizon) {
        Scope startable = tables.startable(scope);
        Instant now = tables.now();
        return tables.tasks.running().anyMatch(task -> task.isIn(scope))
                || startable.kinds().stream().anyMatch(kind -> anyFirstInOrder(startable, kind, now.plus(horizon)))
                || tables.hasBatchToEnd()
                || tables.hasUnsettled()
                || tables.nextFiring(startable)
                        .filter(due -> due.compareTo(Duration.ZERO) <= 0)
                        .isPresent()
                || Stream.of(Lane.values())
                        .flatMap(lane -> tables.tasks.waiting(lane).stream())
                        .filter(task -> task.isIn(startable) && !isKeyHeldAt(task, now.plus(horizon)))
                        .filter(task -> task.lane == Lane.BACKLOG
                                || !new FlowOrder(tables, tables.kind(task.kind).orElseThrow().settings).isBehind(task))
                        .anyMatch(task -> task.isDue(
                                switch (task.reason) {
                                    case RETRY -> Instant.MAX;
                                    case DELAY, WAIT -> now.plus(horizon);
                                    case QUARANTINE -> now;
                                }));
    }

    private RemainingWork remainingWork(Scope scope, Duration failedWithin) {
        Scope startable = tables.startable(scope);
        Instant since = tables.now().minus(failedWithin);
        long failed = 0;
        long quarantined = 0;
        long blocked = 0;
        long delayed = 0;
        for (TaskRow task : tables.tasks.all().filter(task -> task.isIn(scope)).toList()) {
            TaskState state = task.state(tables.now());
            boolean waits = state == TaskState.READY || state == TaskState.DELAYED;
            boolean held = waits && isKeyHeldAt(task, tables.now());
            failed += state == TaskState.FAILED && !task.endedAt.isBefore(since) ? 1 : 0;
            quarantined += state == TaskState.QUARANTINED ? 1 : 0;
            blocked += waits && (!task.isIn(startable) || (isOrdered(task) && !held)) ? 1 : 0;
            delayed += (state == TaskState.DELAYED || held) && task.isIn(startable) ? 1 : 0;
        }
        return new RemainingWork(failed, quarantined, blocked, delayed);
    }

    private Optional<Instant> nextDue() {
        return Stream.concat(
                        tables.tasks.nextWaiting(Set.of(Lane.BACKLOG), Instant.MIN).stream(),
                        tables.tasks.nextWaiting(Set.of(Lane.AHEAD), tables.now()).stream())
                .min(Comparator.naturalOrder());
    }

    private List<String> toIsolate(Scope startable) {
        Map<String, Double> suspicions = new TreeMap<>();
        for (String kind : startable.kinds()) {
            if (tables.kind(kind).orElseThrow().isOnTrial()
                    && startable.queues().stream()
                            .anyMatch(queue -> tables.tasks.hasClaimable(queue, kind, tables.now()))) {
                suspicions.put(kind, Double.NEGATIVE_INFINITY);
            }
        }
        for (TaskRow task : tables.tasks.due(Lane.ALONE, tables.now())) {
            if (task.isIn(startable)) {
                suspicions.merge(task.kind, task.suspicion, Math::max);
            }
        }
        List<String> kinds = new ArrayList<>(suspicions.keySet());
        kinds.sort(Comparator.<String, Double>comparing(kind -> requireNonNull(suspicions.get(kind)))
                .reversed());
        return kinds;
    }

    private boolean anyFirstInOrder(Scope scope, String kind, Instant by) {
        KindSettings settings = tables.kind(kind).orElseThrow().settings;
        return scope.queues().stream()
                .flatMap(queue -> tables.tasks.ready(queue, kind).values().stream())
                .filter(backlog -> !isKeyHeldAt(backlog.first(), by))
                .anyMatch(backlog -> !new FlowOrder(tables, settings).isBehind(backlog.first()));
    }

    private boolean isKeyHeldAt(TaskRow task, Instant time) {
        return tables.kind(task.kind)
                .flatMap(kind -> tables.keyHolds.end(kind.settings.names(), task.flow))
                .filter(time::isBefore)
                .isPresent();
    }

    private boolean isOrdered(TaskRow task) {
        return task.phase == TaskPhase.READY
                && task.flow != Flows.NO_KEY
                && tables.kind(task.kind)
                        .filter(kind -> kind.settings.limits().order() != KeyOrder.ANY)
                        .isPresent();
    }

    /** A fifth of a heartbeat is allowed for the heartbeat's own delay. */
    private boolean isSilent(WorkerRow worker) {
        return worker.heartbeatAt
                        .plusNanos(worker.registration.heartbeat().toNanos() / 5 * 6)
                        .isBefore(tables.now())
                || worker.heartbeatAt.isAfter(tables.now().plus(worker.registration.heartbeat()));
    }
}
