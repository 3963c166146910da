package dev.cordon.testkit.memory;

import dev.cordon.spi.RunStore;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.QueueAndKind;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.WorkerRow;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

record MemoryRunStore(MemoryTables tables) implements RunStore {
    @Override
    public List<Ownership> checkTransactions(long worker, List<TransactionCheck> checks) {
        return checks.stream().map(check -> checkTransaction(worker, check)).toList();
    }

    private Ownership checkTransaction(long worker, TransactionCheck check) {
        Claim claim = check.claim();
        tables.replacements.start(id -> id == claim.id());
        if (!tables.workers.containsKey(worker)) {
            return Ownership.LOST;
        }
        if (tables.owned(worker, claim.run()).isPresent()) {
            return Ownership.OWNED;
        }
        Objects.requireNonNull(tables.workers.get(worker)).completed.remove(claim.id());
        if (check.successExpected()) {
            recordKindSuccess(claim.queue(), claim.kind());
        }
        return Ownership.SUCCEEDED;
    }

    @Override
    public Set<RunId> update(long worker, Map<RunId, RunUpdate> updates) {
        Set<RunId> written = new HashSet<>();
        updates.forEach((run, update) -> tables.owned(worker, run).ifPresent(task -> {
            written.add(run);
            if (update.progress() != null) {
                task.progress = update.progress();
            }
            if (update.event() != null) {
                task.addEvent(update.event(), tables.now(), name(worker));
                tables.markChanged(task.id);
            }
            if (update.endsIsolation()) {
                tables.tasks.update(task, () -> task.alone = false);
            }
        }));
        return written;
    }

    @Override
    public int succeed(long worker, Collection<RunId> runs) {
        List<TaskRow> succeeded = owned(worker, runs);
        for (TaskRow task : succeeded) {
            new MemoryTransitionWriter(tables).succeed(task);
            recordKindSuccess(task.queue, task.kind);
        }
        tables.replacements.start(id -> runs.stream().anyMatch(run -> run.task() == id));
        return succeeded.size();
    }

    private void recordKindSuccess(String queue, String kind) {
        tables.lastSuccesses.put(new QueueAndKind(queue, kind), tables.now());
        updateKind(kind, counters -> KindCounters.CLEAN);
    }

    @Override
    public Optional<KindCounters> updateKind(String kind, UnaryOperator<KindCounters> rule) {
        tables.version++;
        return tables.kind(kind).map(row -> {
            row.counters(rule.apply(row.counters(tables.now())), tables.now());
            return row.counters(tables.now());
        });
    }

    @Override
    public void saveResults(long worker, Map<RunId, NewStep> results) {
        results.forEach((run, result) -> new MemoryHandlerStore(tables).saveStep(worker, run, result, null));
    }

    @Override
    public void setStuck(long worker, Collection<RunId> runs) {
        tables.stuckRuns.set(worker, runs.stream().map(RunId::task).toList(), owned(worker, runs));
    }

    @Override
    public List<Transition> finish(long worker, Collection<RunId> runs, Function<StoredTask, Transition> rule) {
        List<Transition> transitions =
                owned(worker, runs).stream().map(tables::stored).map(rule).toList();
        new MemoryTransitionWriter(tables).apply(transitions, name(worker));
        transitions.stream()
                .filter(Transition::followsCleanRun)
                .forEach(each -> updateKind(each.task().kind(), counters -> KindCounters.CLEAN));
        return transitions;
    }

    private List<TaskRow> owned(long worker, Collection<RunId> runs) {
        return runs.stream()
                .distinct()
                .sorted(Comparator.comparingLong(RunId::task))
                .flatMap(run -> tables.owned(worker, run).stream())
                .toList();
    }

    private @Nullable String name(long worker) {
        WorkerRow row = tables.workers.get(worker);
        return row == null ? null : row.registration.name();
    }
}
