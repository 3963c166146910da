package dev.cordon.testkit.memory;

import static java.util.stream.Collectors.toMap;

import dev.cordon.Limits;
import dev.cordon.spi.Gate;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Starts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;

/** Each call to the store is alone in it already, so a gate needs no lock. */
record MemoryGate(Tables tables, long worker, long claim, KindRow kind) implements Gate {
    static Optional<Gate> enter(Tables tables, long worker, String kind) {
        long claim = ++tables.lastClaim;
        return tables.freeKind(kind)
                .filter(row -> tables.workers.containsKey(worker))
                .map(row -> new MemoryGate(tables, worker, claim, row));
    }

    @Override
    public Instant now() {
        return tables.now();
    }

    @Override
    public Limits limits() {
        return kind.settings.limits();
    }

    @Override
    public boolean isOnTrial() {
        return kind.isOnTrial();
    }

    @Override
    public Map<Long, Integer> running() {
        return tables.tasks
                .running()
                .filter(task -> task.gated && kind.settings.names().contains(task.kind))
                .collect(toMap(task -> task.flow, task -> 1, Integer::sum));
    }

    @Override
    public List<Candidate> returned(List<String> queues) {
        List<TaskRow> due = tables.tasks.due(Lane.AHEAD, now());
        due.addAll(tables.tasks.due(Lane.ALONE, now()));
        return due.stream()
                .filter(task -> kind.settings.names().contains(task.kind)
                        && queues.contains(task.queue)
                        && !tables.pausedQueues.contains(task.queue))
                .sorted(MemoryClaims.IN_TURN)
                .map(task -> candidate(task, new KeyLines(tables, kind.settings).isBehind(task)))
                .toList();
    }

    @Override
    public List<Candidate> heads(String queue, long afterFlow, int limit) {
        List<Candidate> heads = new ArrayList<>();
        Iterator<NavigableSet<TaskRow>> lines = tables.tasks
                .ready(queue, kind.settings.name())
                .tailMap(afterFlow, false)
                .values()
                .iterator();
        while (heads.size() < limit && lines.hasNext() && !tables.pausedQueues.contains(queue)) {
            TaskRow head = lines.next().first();
            heads.add(candidate(head, new KeyLines(tables, kind.settings).isBehind(head)));
        }
        return heads;
    }

    @Override
    public List<Candidate> backlog(String queue, List<Long> flows, int each) {
        List<Iterator<TaskRow>> lines = flows.stream()
                .map(flow ->
                        tables.tasks.ready(queue, kind.settings.name(), flow).iterator())
                .toList();
        List<Candidate> backlog = new ArrayList<>();
        for (int depth = 0; depth < each; depth++) {
            lines.stream().filter(Iterator::hasNext).forEach(line -> backlog.add(candidate(line.next(), false)));
        }
        return backlog;
    }

    @Override
    public Map<Long, Starts> starts(Collection<Long> flows) {
        return flows.stream().distinct().collect(toMap(flow -> flow, flow -> stored().getOrDefault(flow, Starts.NONE)));
    }

    @Override
    public void store(Map<Long, Starts> starts) {
        stored().putAll(starts);
    }

    @Override
    public List<Candidate> take(List<Candidate> chosen, boolean alone) {
        for (Candidate candidate : chosen) {
            TaskRow task = tables.tasks.find(candidate.claim().id()).orElseThrow();
            tables.tasks.move(task, () -> task.running(worker, claim, now()));
            task.gated = true;
            task.alone = alone;
        }
        return chosen;
    }

    private Map<Long, Starts> stored() {
        return tables.starts.computeIfAbsent(Collections.min(kind.settings.names()), unused -> new HashMap<>());
    }

    private Candidate candidate(TaskRow task, boolean behind) {
        return new Candidate(task.claim(claim), task.flow, task.lane, task.suspicion, behind);
    }
}
