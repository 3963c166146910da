package dev.cordon.testkit.memory;

import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.containment.IsolationUsage;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.testkit.memory.table.DeathRow;
import dev.cordon.testkit.memory.table.KindRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.WorkerRow;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

record MemoryIsolationStore(MemoryTables tables) implements IsolationStore {
    @Override
    public boolean reserve(long worker, String kind, List<String> queues, Predicate<IsolationUsage> rule) {
        List<WorkerRow> fleet = tables.workers.values().stream()
                .filter(row -> row.kinds().contains(kind))
                .toList();
        List<String> reservations = fleet.stream()
                .filter(row -> row.id() != worker)
                .flatMap(row -> Stream.ofNullable(row.isolating))
                .toList();
        long suspects = due(Lane.ALONE, kind, queues).count()
                + tables.tasks
                        .running()
                        .filter(task -> task.lane == Lane.ALONE && task.kind.equals(kind))
                        .count();
        return rule.test(new IsolationUsage(
                        fleet.size(),
                        reservations.size(),
                        Collections.frequency(reservations, kind),
                        (int) suspects,
                        tables.kind(kind).filter(KindRow::isOnTrial).isPresent(),
                        sinceCulprit()))
                && setReservation(worker, kind);
    }

    @Override
    public Optional<Admission> preview(long worker, String kind, AdmissionRule rule) {
        return MemoryCandidates.forClaim(tables, worker, kind).map(candidates -> candidates.admit(rule));
    }

    @Override
    public Optional<StoredTask> claim(long worker, String kind, AdmissionRule rule) {
        List<Long> reservers = tables.workers.values().stream()
                .filter(row -> kind.equals(row.isolating))
                .map(WorkerRow::id)
                .toList();
        return MemoryCandidates.forClaim(tables, worker, kind)
                .filter(candidates ->
                        candidates.kind().isOnTrial() ? reservers.equals(List.of(worker)) : reservers.contains(worker))
                .flatMap(candidates -> candidates.admit(rule).chosen())
                .flatMap(chosen -> tables.tasks.find(chosen.claim().id()))
                .map(tables::stored);
    }

    @Override
    public List<Transition> recordSurvival(
            Set<Long> epochs, Duration time, Duration enough, Function<List<StoredTask>, List<Transition>> rule) {
        Set<Long> enoughSurvived = new HashSet<>();
        for (DeathRow death : tables.deaths) {
            if (epochs.contains(death.epoch())) {
                death.survived = death.survived == null ? time : death.survived.plus(time);
                if (death.survived.compareTo(enough) >= 0) {
                    enoughSurvived.add(death.epoch());
                }
            }
        }
        List<Transition> transitions = rule.apply(tables.interruptedIn(enoughSurvived)
                .filter(task -> task.phase == TaskPhase.WAITING)
                .map(tables::stored)
                .toList());
        new MemoryTransitionWriter(tables).apply(transitions, null);
        tables.version++;
        return transitions;
    }

    @Override
    public void release(long worker) {
        setReservation(worker, null);
    }

    private Optional<Duration> sinceCulprit() {
        return tables.deaths.stream()
                .reduce((earlier, later) -> later)
                .filter(death -> death.culprit.isPresent())
                .map(death -> Duration.between(death.noticedAt, tables.now()));
    }

    private Stream<TaskRow> due(Lane lane, String kind, List<String> queues) {
        return tables.tasks.due(lane, tables.now()).stream()
                .filter(task -> task.kind.equals(kind) && queues.contains(task.queue));
    }

    private boolean setReservation(long worker, @Nullable String kind) {
        WorkerRow row = tables.workers.get(worker);
        if (row != null) {
            row.isolating = kind;
            tables.version++;
        }
        return row != null;
    }
}
