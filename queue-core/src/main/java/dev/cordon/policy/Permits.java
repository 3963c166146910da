package dev.cordon.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.Limits.Rate;
import dev.cordon.spi.Gate;
import dev.cordon.spi.Starts;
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

/** What a kind's limits still allow at one {@link Gate}, counting what has been set aside there. */
final class Permits {
    private final Gate gate;
    private final Limits limits;
    private final Map<Long, Integer> running;
    private final Map<Long, Integer> aside = new HashMap<>();
    private final Map<Long, Starts> starts = new HashMap<>();
    private @Nullable Instant opensAt;

    Permits(Gate gate) {
        this.gate = gate;
        this.limits = gate.limits();
        this.running = new HashMap<>(gate.running());
        running.put(
                Gate.KIND, running.values().stream().mapToInt(count -> count).sum());
        load(List.of(Gate.KIND));
    }

    static boolean haveRate(Limits limits) {
        return limits.rateLimit().isPresent() || limits.rateLimitPerKey().isPresent();
    }

    /** Must come before any question about these flows. */
    void load(List<Long> flows) {
        List<Long> missing = flows.stream()
                .filter(flow -> rate(flow).isPresent() && !starts.containsKey(flow))
                .toList();
        if (!missing.isEmpty()) {
            missing.forEach(flow -> starts.put(flow, Starts.NONE));
            Map<Long, Starts> shortened = new TreeMap<>();
            gate.starts(missing).forEach((flow, stored) -> {
                Starts current =
                        stored.endingBy(gate.now().plus(rate(flow).orElseThrow().period()));
                starts.put(flow, current);
                if (!current.equals(stored)) {
                    shortened.put(flow, current);
                }
            });
            if (!shortened.isEmpty()) {
                gate.store(shortened);
            }
        }
    }

    /** How many more may start, of a flow or of the kind. */
    int left(long flow) {
        int setAside = aside.getOrDefault(flow, 0);
        int left = maxRunning(flow) - running.getOrDefault(flow, 0) - setAside;
        Optional<Rate> rate = rate(flow);
        if (rate.isEmpty() || left <= 0) {
            return left;
        }
        Starts recent = requireNonNull(starts.get(flow));
        int tokens = rate.get().starts() - recent.countAt(gate.now()) - setAside;
        if (tokens <= 0) {
            recent.nextDrop(gate.now())
                    .filter(time -> opensAt == null || time.isBefore(opensAt))
                    .ifPresent(time -> opensAt = time);
        }
        return Math.min(left, tokens);
    }

    boolean allow(long flow) {
        return left(flow) > 0 && left(Gate.KIND) > 0;
    }

    void setAside(long flow, int count) {
        aside.merge(flow, count, Integer::sum);
        aside.merge(Gate.KIND, count, Integer::sum);
    }

    /** Counts one start for each entry against the rates. */
    void spend(List<Long> flows) {
        Map<Long, Starts> spent = new TreeMap<>();
        Stream.concat(flows.stream(), Collections.nCopies(flows.size(), Gate.KIND).stream())
                .filter(flow -> rate(flow).isPresent())
                .collect(groupingBy(flow -> flow, counting()))
                .forEach((flow, count) -> spent.put(
                        flow,
                        requireNonNull(starts.get(flow))
                                .plus(
                                        count.intValue(),
                                        gate.now(),
                                        rate(flow).orElseThrow().period())));
        if (!spent.isEmpty()) {
            gate.store(spent);
        }
    }

    /** How long until a rate that was found used up allows more. */
    Optional<Duration> opensIn() {
        return Optional.ofNullable(opensAt).map(time -> Duration.between(gate.now(), time));
    }

    private int maxRunning(long flow) {
        if (flow == Gate.KIND) {
            return limits.maxRunning().orElse(Integer.MAX_VALUE);
        }
        if (flow == Gate.NO_KEY) {
            return Integer.MAX_VALUE;
        }
        return limits.order() == KeyOrder.ANY ? limits.maxRunningPerKey().orElse(Integer.MAX_VALUE) : 1;
    }

    private Optional<Rate> rate(long flow) {
        if (flow == Gate.KIND) {
            return limits.rateLimit();
        }
        return flow == Gate.NO_KEY ? Optional.empty() : limits.rateLimitPerKey();
    }
}
