package dev.cordon.testkit.memory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.cordon.flow.ClaimOrder;
import dev.cordon.flow.Permits;
import dev.cordon.flow.RemainingCaps;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.Lane;
import dev.cordon.testkit.memory.table.FlowOrder;
import dev.cordon.testkit.memory.table.KindRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.TaskTable;
import dev.cordon.testkit.memory.table.WorkerRow;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.Predicate;

/** One claim, as {@link ClaimStore#claim} describes it. Payloads are left to {@link ClaimStore#load}. */
final class MemoryClaim {
    private final MemoryTables tables;
    private final long worker;
    private final ClaimRequest request;
    private final ClaimOrder order;
    private final long number;
    private final RemainingCaps caps;
    private final Map<String, Room> rooms = new HashMap<>();
    private final List<Claim> claims = new ArrayList<>();
    private final Set<String> blocked = new HashSet<>();
    private final Map<String, Duration> opensIn = new HashMap<>();

    MemoryClaim(MemoryTables tables, long worker, ClaimRequest request, ClaimOrder order) {
        this.tables = tables;
        this.worker = worker;
        this.request = request;
        this.order = order;
        this.number = ++tables.lastClaim;
        this.caps = new RemainingCaps(request.caps());
        request.demands().forEach(demand -> rooms.put(demand.queue(), new Room(demand)));
    }

    ClaimResult run(int succeeded) {
        WorkerRow row = tables.workers.get(worker);
        if (row != null) {
            Scope scope = tables.startable(new Scope(
                    row.registration.queues().stream()
                            .filter(rooms::containsKey)
                            .toList(),
                    row.kinds().stream().filter(kind -> !kind(kind).isOnTrial()).toList()));
            List<Backlog> backlogs = new ArrayList<>();
            for (String queue : scope.queues()) {
                backlogs.add(Backlog.plain(queue));
                scope.kinds().stream()
                        .filter(kind -> tables.tasks.hasClaimable(queue, kind, tables.now()))
                        .forEach(kind -> backlogs.add(new Backlog(queue, kind)));
            }
            backlogs.sort(order.comparator());
            backlogs.forEach(backlog -> claimFrom(backlog, scope.kinds()));
        }
        return new ClaimResult(succeeded, claims, Map.of(), blocked, opensIn, false);
    }

    private void claimFrom(Backlog backlog, List<String> kinds) {
        Room room = requireNonNull(rooms.get(backlog.queue()));
        int before = claims.size();
        if (room.tasks > 0 && backlog.isPlain()) {
            claimPlain(backlog.queue(), kinds.stream().filter(this::isPlain).toList(), room);
        } else if (room.tasks > 0 && caps.left(backlog.kind()) > 0) {
            claimLimited(backlog, room);
        }
        if (claims.size() > before) {
            order.markServed(backlog);
        }
    }

    private void claimPlain(String queue, List<String> kinds, Room room) {
        List<TaskRow> tasks = tables.tasks.due(Lane.AHEAD, tables.now());
        tasks.removeIf(task -> !task.queue.equals(queue) || !kinds.contains(task.kind) || task.flow != Flows.NO_KEY);
        for (String kind : kinds) {
            Iterator<TaskRow> ready =
                    tables.tasks.ready(queue, kind, Flows.NO_KEY).iterator();
            for (int left = room.tasks; left > 0 && ready.hasNext(); left--) {
                tasks.add(ready.next());
            }
        }
        tasks.sort(TaskTable.CLAIM_ORDER);
        tasks.forEach(task -> take(task, room));
    }

    private void claimLimited(Backlog backlog, Room room) {
        String kind = backlog.kind();
        MemoryCandidates candidates = new MemoryCandidates(tables, worker, number, kind(kind));
        Permits permits = new Permits(candidates.state(), candidates);
        List<Candidate> requeued = permits.loadOutsideBacklog(List.of(backlog.queue()));
        permits.reserveForSuspects(requeued, 1);
        int slots = room.slots;
        List<Long> started = new ArrayList<>();
        Predicate<TaskRow> admit = task -> {
            permits.load(List.of(task.flow));
            boolean taken = caps.left(kind) > 0 && permits.allow(task.flow) && take(task, room);
            if (taken) {
                task.admitted = true;
                permits.reserve(task.flow, 1);
                caps.take(kind, 1);
                started.add(task.flow);
            }
            return taken;
        };

        for (Candidate task : requeued) {
            if (task.lane() == Lane.AHEAD && task.claim().kind().equals(kind) && !isPlain(kind, task.flow())) {
                var unused = admit.test(tables.tasks.find(task.claim().id()).orElseThrow());
            }
        }
        // A flow that gives no task in its turn gives none later in this claim either.
        Set<Long> passed = new HashSet<>();
        FlowOrder flowOrder = new FlowOrder(tables, kind(kind).settings);
        NavigableMap<Long, NavigableSet<TaskRow>> flows = tables.tasks.ready(backlog.queue(), kind);
        long flow = order.lastFlow(backlog);
        while (passed.size() < flows.size() && room.tasks > 0 && permits.left(Flows.KIND) > 0) {
            flow = requireNonNullElse(flows.higherKey(flow), flows.firstKey());
            TaskRow head = requireNonNull(flows.get(flow)).first();
            if (!passed.contains(flow) && !isPlain(kind, flow) && !flowOrder.isBehind(head) && admit.test(head)) {
                order.setLastFlow(backlog, flow);
            } else {
                passed.add(flow);
            }
        }

        permits.spend(started, started.size() > slots ? Demand.START_WITHIN : Duration.ZERO);
        candidates.store(permits.changedWindows());
        permits.opensIn().ifPresent(wait -> opensIn.merge(kind, wait, Durations::shorter));
        if (started.isEmpty() && room.tasks > 0 && (!isPlain(kind) || flows.higherKey(Flows.NO_KEY) != null)) {
            blocked.add(kind);
        }
    }

    private boolean take(TaskRow task, Room room) {
        boolean fits = room.take(
                task.payload.length,
                task.lane == Lane.BACKLOG && request.quick().test(task.kind));
        if (fits) {
            tables.tasks.update(task, () -> task.running(worker, number, tables.now()));
            claims.add(task.claim(number));
        }
        return fits;
    }

    private boolean isPlain(String kind, long flow) {
        return flow == Flows.NO_KEY && isPlain(kind);
    }

    private boolean isPlain(String kind) {
        return !kind(kind).isLimited() && caps.of(kind).isEmpty();
    }

    private KindRow kind(String name) {
        return tables.kind(name).orElseThrow();
    }

    /** What is left of one queue's demand. */
    private static final class Room {
        private int slots;
        private int tasks;
        private long bytes;
        private boolean first = true;

        Room(Demand demand) {
            slots = demand.slots();
            tasks = demand.room();
            bytes = demand.bytes();
        }

        /** After one task does not fit, none does. */
        boolean take(int payloadBytes, boolean quick) {
            tasks = payloadBytes > bytes && !first ? 0 : quick ? tasks : Math.min(tasks, slots);
            if (tasks == 0) {
                return false;
            }
            tasks--;
            slots = Math.max(0, slots - 1);
            bytes -= payloadBytes;
            first = false;
            return true;
        }
    }
}
