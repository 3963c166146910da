package dev.cordon.testkit.memory.table;

import dev.cordon.spi.task.WaitFacts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** Tracks the runs whose threads go on after their outcomes were stored. Their tasks are parked until upkeep finds them ended. */
public final class StuckRunTable {
    private static final long ENDED = 0;

    /** A run, with the flow in which it counts against the limits of its kind, if it does. */
    private record Row(long worker, String kind, OptionalLong flow) {}

    private final MemoryTables tables;
    private final Map<Long, Row> byTask = new TreeMap<>();

    StuckRunTable(MemoryTables tables) {
        this.tables = tables;
    }

    /** Ends the worker's runs that are not among the given tasks, and adds those that it still owns. */
    public void set(long worker, List<Long> tasks, List<TaskRow> owned) {
        byTask.replaceAll((task, row) ->
                row.worker == worker && !tasks.contains(task) ? new Row(ENDED, row.kind, OptionalLong.empty()) : row);
        owned.forEach(task -> byTask.put(
                task.id,
                new Row(worker, task.kind, task.admitted ? OptionalLong.of(task.flow) : OptionalLong.empty())));
        tables.version++;
    }

    public List<Long> tasksOf(long worker) {
        return byTask.entrySet().stream()
                .filter(entry -> entry.getValue().worker == worker)
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean contains(TaskRow task) {
        return byTask.containsKey(task.id);
    }

    /** The run of a task, until upkeep has found it ended. */
    public Optional<WaitFacts.StuckRun> find(long task) {
        return Optional.ofNullable(byTask.get(task))
                .map(row -> new WaitFacts.StuckRun(
                        task,
                        Optional.ofNullable(tables.workers.get(row.worker)).map(worker -> worker.registration.name())));
    }

    /** The tasks whose runs count against the limits of a kind, in the wanted flows. */
    public Stream<Long> tasks(List<String> names, LongPredicate flows) {
        return byTask.entrySet().stream()
                .filter(run -> names.contains(run.getValue().kind)
                        && run.getValue().flow.stream().anyMatch(flows))
                .map(Map.Entry::getKey);
    }

    /** The flow of each run that counts against the limits of a kind. */
    public Stream<Long> flows(List<String> names) {
        return byTask.values().stream()
                .filter(row -> names.contains(row.kind))
                .flatMap(row -> row.flow.stream().boxed());
    }

    /** The tasks whose stuck runs have ended, and that are not running. */
    public List<Long> ended() {
        return byTask.entrySet().stream()
                .filter(entry -> entry.getValue().worker == ENDED)
                .map(Map.Entry::getKey)
                .filter(id -> tables.tasks
                        .find(id)
                        .filter(task -> task.phase == TaskPhase.RUNNING)
                        .isEmpty())
                .toList();
    }

    /** Forgets the ended runs, and returns their unfinished tasks, which the caller is to unpark. */
    public List<TaskRow> forgetEnded() {
        List<Long> ended = ended();
        ended.forEach(byTask::remove);
        tables.version += ended.size();
        return ended.stream()
                .flatMap(id -> tables.tasks.find(id).stream())
                .filter(task -> task.phase != TaskPhase.ENDED)
                .toList();
    }
}
