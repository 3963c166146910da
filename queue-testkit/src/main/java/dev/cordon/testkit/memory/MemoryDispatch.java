package dev.cordon.testkit.memory;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.cordon.Progress;
import dev.cordon.spi.Claim;
import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Gate;
import dev.cordon.spi.KindStanding;
import dev.cordon.spi.Move;
import dev.cordon.spi.Note;
import dev.cordon.spi.RunId;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

record MemoryDispatch(Tables tables) implements Dispatch {
    @Override
    public List<Claim> claim(long worker, List<String> kinds, List<String> quickKinds, List<Demand> demands) {
        return new MemoryClaims(tables).claim(worker, kinds, quickKinds, demands);
    }

    @Override
    public List<Backlog> backlogs(Scope scope) {
        return new Surveys(tables).backlogs(scope);
    }

    @Override
    public <T> Optional<T> atGate(long worker, String kind, Function<Gate, T> rule) {
        return MemoryGate.enter(tables, worker, kind).map(rule);
    }

    @Override
    public Map<Long, Load> load(Collection<Long> taskIds) {
        return taskIds.stream()
                .flatMap(id -> tables.tasks.find(id).stream())
                .collect(toMap(task -> task.id, task -> new Load(task.payload, task.salt, task.fireTime, task.trace)));
    }

    @Override
    public int succeed(long worker, Collection<RunId> runs) {
        List<TaskRow> passed = held(worker, runs);
        for (TaskRow task : passed) {
            new Mover(tables).succeed(task);
            acquit(task.queue, task.kind);
        }
        tables.replacements.start(id -> runs.stream().anyMatch(run -> run.task() == id));
        return passed.size();
    }

    @Override
    public void acquit(String queue, String kind) {
        tables.lastSuccesses.put(new Line(queue, kind), tables.now());
        tables.kind(kind).ifPresent(row -> row.standing(KindStanding.CLEAN, tables.now()));
        tables.version++;
    }

    @Override
    public List<Move> finish(long worker, Collection<RunId> runs, Function<Entry, Move> rule) {
        List<Move> moves =
                held(worker, runs).stream().map(tables::entry).map(rule).toList();
        new Mover(tables).apply(moves, name(worker));
        return moves;
    }

    @Override
    public Hold hold(long worker, RunId run) {
        tables.replacements.start(id -> id == run.task());
        if (!tables.workers.containsKey(worker)) {
            return Hold.LOST;
        }
        return tables.held(worker, run).isPresent() ? Hold.HELD : Hold.SUCCEEDED;
    }

    @Override
    public boolean note(long worker, RunId run, Note note) {
        Optional<TaskRow> held = tables.held(worker, run);
        held.ifPresent(task -> {
            task.note(note, tables.now(), name(worker));
            tables.touch(task.id);
        });
        return held.isPresent();
    }

    @Override
    public void report(long worker, Map<RunId, Progress> progress) {
        progress.forEach((run, report) -> tables.held(worker, run).ifPresent(task -> task.progress = report));
    }

    @Override
    public Survey survey(long worker, Scope scope, Collection<Long> taskIds) {
        return new Surveys(tables).survey(worker, scope, taskIds);
    }

    @Override
    public Set<RunId> held(long worker) {
        return tables.tasks
                .running()
                .filter(task -> task.worker == worker)
                .map(task -> new RunId(task.id, task.claim))
                .collect(toSet());
    }

    @Override
    public boolean hasWork(Scope scope, Duration horizon) {
        return new Surveys(tables).hasWork(scope, horizon);
    }

    @Override
    public Leftovers leftovers(Scope scope, Duration failedWithin) {
        return new Surveys(tables).leftovers(scope, failedWithin);
    }

    private List<TaskRow> held(long worker, Collection<RunId> runs) {
        return runs.stream()
                .distinct()
                .sorted(Comparator.comparingLong(RunId::task))
                .flatMap(run -> tables.held(worker, run).stream())
                .toList();
    }

    private @Nullable String name(long worker) {
        WorkerRow row = tables.workers.get(worker);
        return row == null ? null : row.registration.name();
    }
}
