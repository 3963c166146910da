package dev.cordon.testkit.memory;

import static java.util.stream.Collectors.toMap;

import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.flow.Candidates;
import dev.cordon.spi.flow.KindState;
import dev.cordon.spi.flow.RateWindow;
import dev.cordon.spi.task.Lane;
import dev.cordon.testkit.memory.table.FlowOrder;
import dev.cordon.testkit.memory.table.KindRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.TaskTable;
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
import java.util.stream.Stream;

/**
 * Reads one kind's due tasks for an admission rule, and applies its decision. The store's lock is the only one needed.
 */
record MemoryCandidates(MemoryTables tables, long worker, long claim, KindRow kind) implements Candidates {
    static Optional<MemoryCandidates> forClaim(MemoryTables tables, long worker, String kind) {
        long claim = ++tables.lastClaim;
        return tables.startableKind(kind)
                .filter(row -> tables.workers.containsKey(worker))
                .map(row -> new MemoryCandidates(tables, worker, claim, row));
    }

    Admission admit(AdmissionRule rule) {
        Admission decision = rule.apply(state(), this);
        store(decision.windows());
        decision.chosen()
                .filter(chosen -> decision.action() != Admission.Action.NONE)
                .ifPresent(chosen -> {
                    TaskRow task = tables.tasks.find(chosen.claim().id()).orElseThrow();
                    tables.tasks.update(task, () -> task.running(worker, claim, tables.now()));
                    task.admitted = true;
                    task.alone = true;
                });
        return decision;
    }

    KindState state() {
        return new KindState(tables.now(), kind.settings.limits(), kind.isOnTrial(), running());
    }

    void store(Map<Long, RateWindow> windows) {
        stored().putAll(windows);
    }

    private Map<Long, Integer> running() {
        List<String> names = kind.settings.names();
        Stream<Long> flows = tables.tasks
                .running()
                .filter(task -> task.admitted && names.contains(task.kind))
                .map(task -> task.flow);
        return Stream.concat(flows, tables.stuckRuns.flows(names))
                .collect(toMap(flow -> flow, flow -> 1, Integer::sum));
    }

    @Override
    public List<Candidate> outsideBacklog(List<String> queues) {
        List<TaskRow> due = tables.tasks.due(Lane.AHEAD, tables.now());
        due.addAll(tables.tasks.due(Lane.ALONE, tables.now()));
        return due.stream()
                .filter(task -> kind.settings.names().contains(task.kind)
                        && queues.contains(task.queue)
                        && !tables.pausedQueues.contains(task.queue))
                .sorted(TaskTable.CLAIM_ORDER)
                .map(task -> candidate(task, new FlowOrder(tables, kind.settings).isBehind(task)))
                .toList();
    }

    @Override
    public List<Candidate> heads(String queue, long afterFlow, int limit) {
        List<Candidate> heads = new ArrayList<>();
        Iterator<NavigableSet<TaskRow>> backlogs = tables.tasks
                .ready(queue, kind.settings.name())
                .tailMap(afterFlow, false)
                .values()
                .iterator();
        while (heads.size() < limit && backlogs.hasNext() && !tables.pausedQueues.contains(queue)) {
            TaskRow head = backlogs.next().first();
            heads.add(candidate(head, new FlowOrder(tables, kind.settings).isBehind(head)));
        }
        return heads;
    }

    @Override
    public Map<Long, RateWindow> windows(Collection<Long> flows) {
        return flows.stream()
                .distinct()
                .collect(toMap(flow -> flow, flow -> stored().getOrDefault(flow, RateWindow.NONE)));
    }

    @Override
    public Map<Long, Instant> holds(Collection<Long> flows) {
        Map<Long, Instant> ends = new HashMap<>();
        flows.forEach(flow -> tables.keyHolds.end(kind.settings.names(), flow).ifPresent(end -> ends.put(flow, end)));
        return ends;
    }

    private Map<Long, RateWindow> stored() {
        return tables.rateWindows.computeIfAbsent(Collections.min(kind.settings.names()), unused -> new HashMap<>());
    }

    private Candidate candidate(TaskRow task, boolean behind) {
        return new Candidate(task.claim(claim), task.flow, task.lane, task.suspicion, behind);
    }
}
