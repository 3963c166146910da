package dev.cordon.postgres.claim;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.cordon.flow.ClaimOrder;
import dev.cordon.flow.RemainingCaps;
import dev.cordon.postgres.claim.ClaimCall.Group;
import dev.cordon.postgres.claim.ClaimCall.Read;
import dev.cordon.postgres.claim.ClaimCall.Room;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One claim. It plans a call from what the worker knows of the ready tasks, and usually needs no other. It calls again if that
 * knowledge was outdated, or if its cursors reached too few tasks.
 */
final class PostgresClaim {
    private static final int MAX_CALLS = 12;
    /** A call takes on no further backlog once it has this many cursors. */
    private static final int CURSORS_PER_CALL = 256;
    /** Bounds the time that a claim takes when nearly every flow is blocked. The next claim resumes where this one stopped. */
    private static final int MAX_FLOWS_READ = 10_000;
    /** Claimed tasks start only when the claim ends, so one that has any makes no further call after this many cursors. */
    private static final int MAX_CURSORS_WITH_TASKS = 5000;
    /** With its slots filled and this many tasks, a queue needs no other call for the rest of its prefetch. */
    private static final int ENOUGH_TASKS = 16;

    private static final int LAST_RANK = -Short.MIN_VALUE;

    private final ClaimRequest request;
    private final ClaimCursors cursors;
    private final ClaimOrder order;
    private final Map<Backlog, ReadEstimate> estimates;
    private final RemainingCaps caps;
    private final Map<String, Room> rooms = new LinkedHashMap<>();
    private final Map<Backlog, BacklogState> progress = new LinkedHashMap<>();
    private final List<Claim> claims = new ArrayList<>();
    private final Map<Long, LoadedTask> loaded = new HashMap<>();
    private final Set<String> blocked = new HashSet<>();
    private final Map<String, Duration> opensIn = new HashMap<>();
    private int cursorsSent;

    /** How far this claim has got in one backlog. */
    private static final class BacklogState {
        private long lastFlow;
        private int flowsRead;
        private int tasks;
        private boolean reached;
        private boolean finished;

        BacklogState(long lastFlow) {
            this.lastFlow = lastFlow;
        }
    }

    PostgresClaim(ClaimRequest request, ClaimCursors cursors, ClaimOrder order, Map<Backlog, ReadEstimate> estimates) {
        this.request = request;
        this.cursors = cursors;
        this.order = order;
        this.estimates = estimates;
        this.caps = new RemainingCaps(request.caps());
        for (Demand demand : request.demands()) {
            rooms.put(demand.queue(), new Room(demand.queue(), demand.slots(), demand.room(), demand.bytes(), true));
        }
    }

    ClaimResult run(ClaimCall call, long worker, long number, boolean withPayloads) {
        int succeeded = 0;
        boolean done = false;
        for (int calls = 0;
                calls < MAX_CALLS && !done && (claims.isEmpty() || cursorsSent < MAX_CURSORS_WITH_TASKS);
                calls++) {
            cursors.searchIfDue();
            ClaimCall.Reply reply = call.send(new ClaimCall.Arguments(
                    worker,
                    number,
                    calls == 0 ? request.successes() : List.of(),
                    cursors.snapshot(),
                    cursors.arrivalLimit(),
                    cursors.conditions().hash(),
                    calls > 0,
                    withPayloads,
                    List.copyOf(rooms.values()),
                    plan(),
                    cursors.conditions().ahead().stream()
                            .map(Backlog::kind)
                            .filter(this::isPlain)
                            .collect(toSet())));
            succeeded += reply.succeeded();
            apply(reply);
            done = reply.dead() || (reply.outcomes() != null && pending().isEmpty());
        }
        // If the claim stopped early, the backlogs that it did not reach must come first in the next.
        boolean unreached = !done
                && progress.values().stream().anyMatch(state -> state.reached)
                && pending().stream().anyMatch(backlog -> !progress(backlog).reached);
        progress.entrySet().stream()
                .filter(entry -> entry.getValue().tasks > 0 || (unreached && entry.getValue().reached))
                .map(Map.Entry::getKey)
                .sorted(order.comparator())
                .toList()
                .forEach(order::markServed);
        return new ClaimResult(succeeded, claims, loaded, blocked, opensIn, unreached || (!done && !claims.isEmpty()));
    }

    /** The backlogs that may still give a task, in the order of their turns. */
    private List<Backlog> pending() {
        Set<Backlog> backlogs = new HashSet<>();
        cursors.kinds().forEach((backlog, ofKind) -> {
            if (!ofKind.withoutKeys().isEmpty()) {
                addIfOpen(backlog, false, backlogs);
            }
            if (ofKind.mayHaveFlows()) {
                addIfOpen(backlog, true, backlogs);
            }
        });
        cursors.conditions().ahead().forEach(backlog -> addIfOpen(backlog, false, backlogs));
        cursors.conditions().aheadWithKey().forEach(backlog -> addIfOpen(backlog, true, backlogs));
        return backlogs.stream()
                .filter(backlog -> !progress(backlog).finished)
                .sorted(order.comparator())
                .toList();
    }

    private void addIfOpen(Backlog backlog, boolean withKeys, Set<Backlog> backlogs) {
        Room room = rooms.get(backlog.queue());
        if (room != null
                && room.tasks() > 0
                && !cursors.conditions().pausedQueues().contains(backlog.queue())
                && isOpen(backlog.kind())) {
            backlogs.add(!withKeys && isPlain(backlog.kind()) ? Backlog.plain(backlog.queue()) : backlog);
        }
    }

    private boolean isOpen(String kind) {
        return caps.left(kind) > 0 && !cursors.conditions().stoppedKinds().contains(kind);
    }

    private boolean isPlain(String kind) {
        return isOpen(kind)
                && caps.of(kind).isEmpty()
                && !cursors.conditions().limitedKinds().contains(kind);
    }

    /** A group may use all that is left of its cap, so a second group with the same cap waits for the next call. */
    private List<Group> plan() {
        List<Group> groups = new ArrayList<>();
        Set<ClaimRequest.Cap> used = new HashSet<>();
        int reads = 0;
        for (Backlog backlog : pending()) {
            int most = caps.left(backlog.kind());
            if (reads >= CURSORS_PER_CALL
                    || !caps.of(backlog.kind()).map(used::add).orElse(true)) {
                break;
            }
            Room room = requireNonNull(rooms.get(backlog.queue()));
            int wanted = Math.min(most, estimate(backlog).tasks(room.slots(), room.tasks()));
            Group group = new Group(
                    backlog,
                    wanted,
                    cursors.countedFrom(backlog.kind()),
                    backlog.isPlain() ? merged(backlog, room, wanted) : inTurn(backlog, room, wanted));
            groups.add(group);
            reads += group.reads().size();
            cursorsSent += group.reads().size();
        }
        return groups;
    }

    /** Reads the cursors whose tasks come first. The next cursor, with depth 0, shows where the others begin. */
    private List<Read> merged(Backlog plain, Room room, int wanted) {
        ReadEstimate estimate = estimate(plain);
        int count = estimate.cursorsToMerge(wanted);
        List<Cursor> sorted = new ArrayList<>();
        cursors.kinds().forEach((backlog, ofKind) -> {
            if (backlog.queue().equals(plain.queue()) && isPlain(backlog.kind())) {
                Iterator<Cursor> next = ofKind.withoutKeys().iterator();
                for (int i = 0; i <= count && next.hasNext(); i++) {
                    sorted.add(next.next());
                }
            }
        });
        sorted.sort(comparing(cursor -> cursor.position));
        int[] depths = estimate.mergedDepths(sorted, count, wanted);
        List<Read> reads = new ArrayList<>();
        for (Cursor cursor : sorted.subList(0, Math.min(sorted.size(), count + 1))) {
            boolean quick = request.quick().test(cursor.backlog.kind());
            int depth = reads.size() == count ? 0 : usable(room, quick, depths[reads.size()]);
            reads.add(new Read(cursor, cursor.position, cursor.position.rank(), depth, quick));
        }
        return reads;
    }

    /** Reads the flows whose turns come first. If there are others, each gives one task, and a cursor with depth 0 says so. */
    private List<Read> inTurn(Backlog backlog, Room room, int most) {
        boolean quick = request.quick().test(backlog.kind());
        int wanted = usable(room, quick, most);
        ReadEstimate estimate = estimate(backlog);
        KindCursors.Turns turns = cursors.turnsAfter(
                backlog, progress(backlog).lastFlow, !isPlain(backlog.kind()), estimate.cursorsInTurn(wanted));
        List<Read> reads = new ArrayList<>();
        for (Cursor cursor : turns.cursors()) {
            int depth = turns.all() ? estimate.depthInTurn(turns.cursors().size(), wanted) : 1;
            reads.add(new Read(cursor, cursor.position, LAST_RANK, depth, quick));
        }
        if (!turns.all()) {
            Read last = reads.get(reads.size() - 1);
            reads.add(new Read(last.cursor(), last.from(), LAST_RANK, 0, quick));
        }
        return reads;
    }

    /** Of slow tasks, one more than the slots shows whether any is waiting for a slot. */
    private static int usable(Room room, boolean quick, int tasks) {
        return quick ? tasks : (int) Math.min(tasks, room.slots() + 1L);
    }

    private void apply(ClaimCall.Reply reply) {
        cursors.update(reply.snapshot(), reply.arrivals(), reply.conditions());
        for (ClaimCall.Head head : reply.heads()) {
            // An arrival may just have moved the cursor back.
            Cursor cursor = head.read().cursor();
            if (cursor.position.equals(head.read().from())) {
                cursors.advance(cursor, head.position(), !cursor.hasKey() && isPlain(cursor.backlog.kind()));
            }
        }
        loaded.putAll(reply.loaded());
        requireNonNullElse(reply.outcomes(), List.<ClaimCall.Outcome>of()).forEach(this::apply);
    }

    private void apply(ClaimCall.Outcome outcome) {
        Backlog backlog = outcome.group().backlog();
        BacklogState soFar = progress(backlog);
        Room room = requireNonNull(rooms.get(backlog.queue()));
        List<Cursor> sources = new ArrayList<>();
        long bytes = room.bytes();
        for (ClaimCall.Taken task : outcome.tasks()) {
            claims.add(task.claim());
            bytes -= task.claim().payloadBytes();
            if (task.source() != null) {
                sources.add(task.source());
            }
        }
        int taken = outcome.tasks().size();
        soFar.reached = true;
        soFar.tasks += taken;
        soFar.finished = !outcome.more();
        caps.take(backlog.kind(), taken);
        boolean enough = outcome.more() && outcome.slots() == 0 && soFar.tasks >= ENOUGH_TASKS;
        rooms.put(
                room.queue(),
                new Room(
                        room.queue(), outcome.slots(), enough ? 0 : outcome.room(), bytes, room.first() && taken == 0));
        if (room.tasks() > 0) {
            List<Cursor> read = outcome.group().reads().stream()
                    .filter(each -> each.depth() > 0)
                    .map(Read::cursor)
                    .toList();
            boolean fellShort = outcome.more()
                    && taken == sources.size()
                    && (outcome.slots() > 0 || taken < outcome.group().most() / 2);
            estimate(backlog).observe(read, sources, outcome.more(), fellShort);
            if (!backlog.isPlain()) {
                applyToKind(outcome, soFar, read, sources);
            }
        }
    }

    private void applyToKind(ClaimCall.Outcome outcome, BacklogState soFar, List<Cursor> read, List<Cursor> sources) {
        Backlog backlog = outcome.group().backlog();
        cursors.setCountedFrom(backlog.kind(), outcome.countedFrom());
        outcome.opensIn().ifPresent(wait -> opensIn.merge(backlog.kind(), wait, Durations::shorter));
        if (!sources.isEmpty()) {
            soFar.lastFlow = sources.get(sources.size() - 1).flow;
            order.setLastFlow(backlog, soFar.lastFlow);
        } else if (outcome.more() && outcome.tasks().isEmpty() && !read.isEmpty()) {
            soFar.lastFlow = read.get(read.size() - 1).flow;
            soFar.flowsRead += read.size();
        }
        if (soFar.flowsRead >= MAX_FLOWS_READ) {
            order.setLastFlow(backlog, soFar.lastFlow);
            soFar.finished = true;
        }
        if (soFar.finished
                && soFar.tasks == 0
                && outcome.room() > 0
                && cursors.kinds().containsKey(backlog)) {
            blocked.add(backlog.kind());
        }
    }

    private BacklogState progress(Backlog backlog) {
        return progress.computeIfAbsent(backlog, unused -> new BacklogState(order.lastFlow(backlog)));
    }

    private ReadEstimate estimate(Backlog backlog) {
        return estimates.computeIfAbsent(backlog, unused -> new ReadEstimate());
    }
}
