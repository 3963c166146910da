package dev.cordon.testkit.memory;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.cordon.kind.SafestSettings;
import dev.cordon.spi.WorkerStore;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.spi.containment.LoadAtDeath;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.testkit.memory.table.DeathRow;
import dev.cordon.testkit.memory.table.KindRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.WorkerRow;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

record MemoryWorkerStore(MemoryTables tables) implements WorkerStore {
    private static final Comparator<TaskRow> LAST_CLAIMED_FIRST = Comparator.<TaskRow, Instant>comparing(
                    task -> task.claimedAt)
            .thenComparingLong(task -> task.id)
            .reversed();

    @Override
    public void join(WorkerRegistration registration) {

        tables.workers.putIfAbsent(registration.id(), new WorkerRow(registration, tables.now()));
        storeKinds();
        tables.version++;
    }

    @Override
    public List<Transition> leave(long worker, Function<StoredTask, Transition> rule) {
        WorkerRow row = tables.workers.get(worker);
        if (row == null) {
            return List.of();
        }
        List<Transition> transitions =
                ownedBy(row).map(tables::stored).map(rule).toList();
        remove(row, transitions);
        return transitions;
    }

    @Override
    public List<HeartbeatStatus> heartbeats() {
        return tables.workers.values().stream().map(this::heartbeatStatus).toList();
    }

    @Override
    public List<LoadAtDeath> loadsAtDeath(Scope scope, Duration within) {
        return tables.deathsWithoutCulprit(within)
                .sorted(comparing(death -> death.worker.heartbeatAt))
                .flatMap(death -> death.loads(scope, tables.now()))
                .toList();
    }

    @Override
    public Optional<DeathDecision> recover(long worker, Function<DeathEvidence, Optional<DeathDecision>> rule) {
        WorkerRow row = tables.workers.get(worker);
        if (row == null) {
            return Optional.empty();
        }
        Optional<DeathDecision> decision = rule.apply(evidence(row));
        decision.ifPresent(decided -> apply(row, decided));
        return decision;
    }

    private void apply(WorkerRow worker, DeathDecision decision) {
        DeathRow logged = new DeathRow(++tables.lastDeath, worker, decision, tables.now());
        ownedBy(worker)
                .filter(task -> task.schedule != null && !tables.stored(task).madeProgress())
                .forEach(task -> logged.tickAges.put(task.schedule, age(worker, task.claimedAt)));
        tables.deaths.add(logged);
        for (DeathRow death : tables.deaths) {
            Long culprit = decision.culprits().get(death.epoch());
            if (culprit != null && death.culprit.isEmpty()) {
                death.culprit = OptionalLong.of(culprit);
            }
        }
        decision.kinds()
                .forEach(
                        (name, counters) -> tables.kind(name).ifPresent(kind -> kind.counters(counters, tables.now())));
        remove(worker, decision.transitions());
    }

    private void remove(WorkerRow worker, List<Transition> transitions) {
        new MemoryTransitionWriter(tables).apply(transitions, worker.registration.name());
        tables.workers.remove(worker.id());
        tables.stuckRuns.set(worker.id(), List.of(), List.of());
        storeKinds();
        tables.version++;
    }

    private void storeKinds() {
        for (KindSettings kind : SafestSettings.of(tables.workers.values().stream()
                .flatMap(worker -> worker.registration.kinds().stream())
                .toList())) {
            tables.kinds.computeIfAbsent(kind.name(), unused -> new KindRow(kind)).settings = kind;
        }
    }

    private DeathEvidence evidence(WorkerRow worker) {
        List<DeathEvidence.OwnedTask> owned =
                ownedBy(worker).map(task -> ownedTask(worker, task)).toList();
        List<StoredTask> related = related(worker, owned);
        Map<String, DeathEvidence.Kind> kinds = new TreeMap<>();
        Stream.concat(worker.kinds().stream(), related.stream().map(StoredTask::kind))
                .flatMap(kind -> tables.kind(kind).stream())
                .forEach(kind -> kinds.put(
                        kind.settings.name(),
                        new DeathEvidence.Kind(kind.settings.poison(), kind.counters(tables.now()))));
        WorkerRegistration registration = worker.registration;
        return new DeathEvidence(
                registration.name(),
                heartbeatStatus(worker),
                registration.epoch(),
                worker.isolating,
                Set.copyOf(registration.atMostOnceKinds()),
                owned,
                worker.completed.values().stream()
                        .map(run -> completedRun(worker, run))
                        .toList(),
                related,
                kinds,
                tables.pastDeaths());
    }

    private DeathEvidence.OwnedTask ownedTask(WorkerRow worker, TaskRow task) {
        return new DeathEvidence.OwnedTask(tables.stored(task), age(worker, task.claimedAt), task.alone);
    }

    private static DeathEvidence.CompletedRun completedRun(WorkerRow worker, WorkerRow.Completed run) {
        return new DeathEvidence.CompletedRun(
                new DeathEvidence.OwnedTask(run.task(), age(worker, run.claimedAt()), run.alone()).held(),
                run.task().lane());
    }

    private static Duration age(WorkerRow worker, Instant claimedAt) {
        return Durations.longer(Duration.ZERO, Duration.between(claimedAt, worker.heartbeatAt));
    }

    private List<StoredTask> related(WorkerRow worker, List<DeathEvidence.OwnedTask> owned) {
        Set<Long> epochs = owned.stream()
                .flatMap(task -> task.task().counters().evidence().stream())
                .map(Interruption::epoch)
                .collect(toSet());
        return Stream.concat(tables.interruptedIn(epochs), tables.tasks.due(Lane.ALONE, tables.now()).stream())
                .distinct()
                .sorted(comparing(task -> task.id))
                .filter(task -> task.phase == TaskPhase.WAITING
                        || (task.phase == TaskPhase.RUNNING && task.worker != worker.id()))
                .map(tables::stored)
                .toList();
    }

    private Stream<TaskRow> ownedBy(WorkerRow worker) {
        return tables.tasks.running().filter(task -> task.worker == worker.id()).sorted(LAST_CLAIMED_FIRST);
    }

    private HeartbeatStatus heartbeatStatus(WorkerRow worker) {
        return new HeartbeatStatus(
                worker.id(),
                worker.heartbeatAt,
                Duration.between(worker.heartbeatAt, tables.now()),
                worker.registration.heartbeat(),
                worker.registration.lease(),
                worker.locked && !tables.locks.contains(worker.id()),
                Duration.between(tables.upSince, tables.now()),
                false);
    }
}
