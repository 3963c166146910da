package dev.cordon.testkit.memory;

import static java.util.stream.Collectors.toMap;

import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.Lane;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.TaskTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

record MemoryClaimStore(MemoryTables tables) implements ClaimStore {

    @Override
    public List<Backlog> backlogs(Scope scope) {
        Scope startable = tables.startable(scope);

        List<Backlog> backlogs = new ArrayList<>();
        for (String queue : new TreeSet<>(startable.queues())) {
            for (String kind : new TreeSet<>(startable.kinds())) {
                if (!tables.kind(kind).orElseThrow().isOnTrial()
                        && tables.tasks.hasClaimable(queue, kind, tables.now())) {
                    backlogs.add(new Backlog(queue, kind));
                }
            }
        }
        return backlogs;
    }

    @Override
    public Map<Long, LoadedTask> load(Collection<Long> taskIds) {
        return taskIds.stream()
                .flatMap(id -> tables.tasks.find(id).stream())
                .collect(toMap(
                        task -> task.id, task -> new LoadedTask(task.payload, task.salt, task.fireTime, task.trace)));
    }

    @Override
    public Optional<Admission> admit(long worker, String kind, AdmissionRule rule) {
        return MemoryCandidates.forClaim(tables, worker, kind).map(candidates -> candidates.admit(rule));
    }

    @Override
    public List<Claim> claim(long worker, List<String> kinds, List<String> quick, List<Demand> demands) {
        List<String> open = kinds.stream()
                .filter(name -> tables.startableKind(name)
                        .filter(kind -> !kind.isOnTrial() && !kind.isLimited())
                        .isPresent())
                .toList();
        List<Claim> claims = new ArrayList<>();
        long number = ++tables.lastClaim;
        for (Demand demand : demands) {
            if (tables.workers.containsKey(worker) && !tables.pausedQueues.contains(demand.queue())) {
                for (TaskRow task : pick(candidates(open, demand), quick, demand)) {
                    tables.tasks.update(task, () -> task.running(worker, number, tables.now()));
                    claims.add(task.claim(number));
                }
            }
        }
        return claims;
    }

    private List<TaskRow> candidates(List<String> kinds, Demand demand) {
        List<TaskRow> tasks = tables.tasks.due(Lane.AHEAD, tables.now());
        tasks.removeIf(
                task -> !task.queue.equals(demand.queue()) || !kinds.contains(task.kind) || task.flow != Flows.NO_KEY);
        for (String kind : kinds) {
            Iterator<TaskRow> backlog =
                    tables.tasks.ready(demand.queue(), kind, Flows.NO_KEY).iterator();
            for (long left = (long) demand.slots() + demand.prefetch(); left > 0 && backlog.hasNext(); left--) {
                tasks.add(backlog.next());
            }
        }
        tasks.sort(TaskTable.CLAIM_ORDER);
        return tasks;
    }

    private static List<TaskRow> pick(List<TaskRow> tasks, List<String> quick, Demand demand) {
        int count = 0;
        long bytes = 0;
        boolean allQuick = true;
        for (TaskRow task : tasks) {
            bytes += task.payload.length;
            allQuick &= task.lane == Lane.BACKLOG && quick.contains(task.kind);
            long room = demand.slots() + (allQuick ? (long) demand.prefetch() : 0);
            if (count >= room || !demand.fits(count + 1, bytes)) {
                break;
            }
            count++;
        }
        return tasks.subList(0, count);
    }
}
