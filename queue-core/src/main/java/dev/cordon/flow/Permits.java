package dev.cordon.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.Limits.Rate;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.flow.Candidates;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.flow.KindState;
import dev.cordon.spi.flow.RateWindow;
import dev.cordon.spi.task.Lane;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts how many more tasks a kind's limits and key holds allow during one call to a store. PostgreSQL's ordinary claims take one round
 * trip, so its function {@code permits} counts in the same way.
 */
public final class Permits {
    private final Candidates candidates;
    private final Instant now;
    private final Limits limits;
    private final Map<Long, Integer> running;
    private final Map<Long, Integer> reserved = new HashMap<>();
    private final Map<Long, RateWindow> windows = new HashMap<>();
    private final Map<Long, RateWindow> changed = new TreeMap<>();
    private final Map<Long, Instant> heldUntil = new HashMap<>();
    private @Nullable Instant opensAt;

    public Permits(KindState state, Candidates candidates) {
        this.candidates = candidates;
        this.now = state.now();
        this.limits = state.limits();
        this.running = new HashMap<>(state.running());
        running.put(
                Flows.KIND, running.values().stream().mapToInt(count -> count).sum());
        load(List.of(Flows.KIND));
    }

    static boolean haveRate(Limits limits) {
        return limits.rateLimit().isPresent() || limits.rateLimitPerKey().isPresent();
    }

    /** Reads the holds and the rate windows of these flows. Call it before asking about them. */
    public void load(List<Long> flows) {
        List<Long> keys = flows.stream().filter(flow -> flow > Flows.NO_KEY).toList();
        if (!keys.isEmpty()) {
            heldUntil.putAll(candidates.holds(keys));
            heldUntil.values().removeIf(until -> !until.isAfter(now));
        }
        List<Long> missing = flows.stream()
                .filter(flow -> rate(flow).isPresent() && !windows.containsKey(flow))
                .toList();
        if (!missing.isEmpty()) {
            missing.forEach(flow -> windows.put(flow, RateWindow.NONE));

            candidates.windows(missing).forEach((flow, stored) -> {
                RateWindow current = stored.endingBy(
                        now.plus(rate(flow).orElseThrow().period()).plus(Demand.START_WITHIN));
                windows.put(flow, current);
                if (!current.equals(stored)) {
                    changed.put(flow, current);
                }
            });
        }
    }

    /** Returns the due tasks outside the backlog that wait for no earlier task, and reads the windows of their flows. */
    public List<Candidate> loadOutsideBacklog(List<String> queues) {
        // A tick can inherit a lane other than the backlog, and still be behind an earlier task of its flow.
        List<Candidate> requeued = candidates.outsideBacklog(queues).stream()
                .filter(task -> !task.behind())
                .toList();
        load(requeued.stream().map(Candidate::flow).distinct().toList());
        return requeued;
    }

    /** Reserves this many permits for each suspect among the tasks, unless its key is held. */
    public void reserveForSuspects(List<Candidate> tasks, int each) {
        tasks.stream()
                .filter(task -> task.lane() == Lane.ALONE && !heldUntil.containsKey(task.flow()))
                .forEach(suspect -> reserve(suspect.flow(), each));
    }

    /** How many more may start, of a flow or of the kind. */
    public int left(long flow) {
        Instant holdEnd = heldUntil.get(flow);
        if (holdEnd != null) {
            noteOpening(holdEnd);
            return 0;
        }
        int reservedPermits = reserved.getOrDefault(flow, 0);
        int left = maxRunning(flow) - running.getOrDefault(flow, 0) - reservedPermits;
        Optional<Rate> rate = rate(flow);
        if (rate.isEmpty() || left <= 0) {
            return left;
        }
        RateWindow recent = requireNonNull(windows.get(flow));
        int tokens = rate.get().starts() - recent.countAt(now) - reservedPermits;
        if (tokens <= 0) {
            recent.nextDrop(now).ifPresent(this::noteOpening);
        }
        return Math.min(left, tokens);
    }

    public boolean allow(long flow) {
        return left(flow) > 0 && left(Flows.KIND) > 0;
    }

    public void reserve(long flow, int count) {
        reserved.merge(flow, count, Integer::sum);
        reserved.merge(Flows.KIND, count, Integer::sum);
    }

    /** Counts one start for each entry against the rates, as if it came this much later. */
    public void spend(List<Long> flows, Duration late) {

        Stream.concat(flows.stream(), Collections.nCopies(flows.size(), Flows.KIND).stream())
                .filter(flow -> rate(flow).isPresent())
                .collect(groupingBy(flow -> flow, counting()))
                .forEach((flow, count) -> changed.put(
                        flow,
                        requireNonNull(windows.get(flow))
                                .plus(
                                        count.intValue(),
                                        now,
                                        late,
                                        rate(flow).orElseThrow().period())));
    }

    public Map<Long, RateWindow> changedWindows() {
        return changed;
    }

    /** How long until a rate that was found used up allows more, or a hold that was met ends. */
    public Optional<Duration> opensIn() {
        return Optional.ofNullable(opensAt).map(time -> Duration.between(now, time));
    }

    private void noteOpening(Instant time) {
        if (opensAt == null || time.isBefore(opensAt)) {
            opensAt = time;
        }
    }

    private int maxRunning(long flow) {
        if (flow == Flows.KIND) {
            return limits.maxRunning().orElse(Integer.MAX_VALUE);
        }
        if (flow == Flows.NO_KEY) {
            return Integer.MAX_VALUE;
        }
        return limits.order() == KeyOrder.ANY ? limits.maxRunningPerKey().orElse(Integer.MAX_VALUE) : 1;
    }

    private Optional<Rate> rate(long flow) {
        if (flow == Flows.KIND) {
            return limits.rateLimit();
        }
        return flow == Flows.NO_KEY ? Optional.empty() : limits.rateLimitPerKey();
    }
}
