package dev.cordon.worker.claim;

import dev.cordon.TaskKind;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.run.CircuitBreakers;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.PrefetchEstimator;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides how many tasks of each kind this worker asks for, and whether it prefetches them. That follows from the kind's limit per
 * worker and its circuit breaker, and from what the store's limits did in earlier claims.
 */
public final class KindRestrictions {
    /** A kind that was blocked is asked for again after this multiple of the time that its claim took. */
    private static final int BACKOFF_FACTOR = 10;
    /** A prefetched task counts against a rate for longer, so a kind is not prefetched until this long after its rate opens. */
    private static final Duration NO_PREFETCH_AFTER_RATE = Duration.ofMinutes(1);

    private final WorkerSettings settings;
    private final Slots slots;
    private final CircuitBreakers breakers;
    private final PrefetchEstimator estimator;
    private final MonotonicClock clock;
    /** By the kinds' own names, as are the other maps. */
    private final Map<String, TaskKind<?>> alwaysChecked = new HashMap<>();

    private final Map<String, Delay> delays = new HashMap<>();
    private final Map<String, Long> prefetchFrom = new HashMap<>();
    private @Nullable Long wakeAt;

    /** A blocked kind waits until the time, or until one of its runs ends here, which frees part of its limit. */
    private record Delay(TaskKind<?> kind, long until, int owned) {}

    public KindRestrictions(
            WorkerSettings settings,
            Slots slots,
            CircuitBreakers breakers,
            PrefetchEstimator estimator,
            MonotonicClock clock) {
        this.settings = settings;
        this.slots = slots;
        this.breakers = breakers;
        this.estimator = estimator;
        this.clock = clock;
        settings.bindings().values().stream()
                .map(HandlerBinding::kind)
                .filter(kind -> kind.maxRunningPerWorker().isPresent()
                        || kind.circuitBreaker().isPresent())
                .forEach(kind -> alwaysChecked.put(kind.name(), kind));
    }

    /** Returns how many more tasks of a kind this worker may own. */
    public int remainingCapacity(String name) {
        return remainingCapacity(kind(name), List.of());
    }

    private int remainingCapacity(TaskKind<?> kind, List<Execution> ending) {
        OptionalInt most = kind.maxRunningPerWorker();
        return most.isPresent() ? Math.max(0, most.getAsInt() - owned(kind, ending)) : Integer.MAX_VALUE;
    }

    /** A claimed task of an at-most-once kind should always start, and one that tests a breaker should start now. */
    boolean mayPrefetch(String name) {
        TaskKind<?> kind = kind(name);
        Long from = prefetchFrom.get(kind.name());
        return estimator.isQuick(name)
                && !kind.isAtMostOnce()
                && breakers.isClosed(name)
                && (from == null || clock.hasElapsed(from, Duration.ZERO));
    }

    boolean testsBreaker(List<Claim> claims) {
        return !alwaysChecked.isEmpty() && claims.stream().anyMatch(claim -> !breakers.isClosed(claim.kind()));
    }

    /** Returns the caps for a claim that also records the given runs, and leaves out the stopped kinds. */
    List<ClaimRequest.Cap> caps(List<Execution> ending, Set<String> stopped) {
        Map<String, ClaimRequest.Cap> caps = new LinkedHashMap<>();
        stopped.stream()
                .filter(settings.bindings()::containsKey)
                .map(this::kind)
                .forEach(kind -> caps.put(kind.name(), cap(kind, 0)));
        delays.values()
                .removeIf(delay ->
                        clock.hasElapsed(delay.until, Duration.ZERO) || owned(delay.kind, ending) < delay.owned);
        for (Delay delay : delays.values()) {
            caps.put(delay.kind.name(), cap(delay.kind, 0));
            wakeAt(delay.until);
        }
        alwaysChecked.forEach((name, kind) -> {
            int probes = breakers.admits(name) ? 1 : 0;
            int most = Math.min(breakers.isClosed(name) ? Integer.MAX_VALUE : probes, remainingCapacity(kind, ending));
            if (most < Integer.MAX_VALUE) {
                caps.putIfAbsent(name, cap(kind, most));
            }
        });
        return List.copyOf(caps.values());
    }

    /** The same, for a claim that takes no other kind than the given one. */
    List<ClaimRequest.Cap> capsForOnly(String kind, List<Execution> ending, Set<String> stopped) {
        Set<String> others = new HashSet<>(settings.bindings().keySet());
        others.removeIf(name -> kind(name).name().equals(kind));
        others.addAll(stopped);
        return caps(ending, others);
    }

    /** Learns from a claim that took the given time, once its runs are in the slots. */
    void observe(ClaimResult result, Duration took) {
        Duration backoff = Durations.shorter(settings.pollInterval(), took.multipliedBy(BACKOFF_FACTOR));
        for (String name : result.blocked()) {
            TaskKind<?> kind = kind(name);
            if (result.claims().stream()
                    .noneMatch(claim -> kind(claim.kind()).name().equals(kind.name()))) {
                Duration wait = Durations.shorter(backoff, result.opensIn().getOrDefault(name, backoff));
                delays.put(kind.name(), new Delay(kind, clock.after(wait), slots.ownedCount(kind)));
            }
        }
        result.opensIn().forEach((name, wait) -> {
            clock.registerDeadline(wait);
            wakeAt(clock.after(wait));
            prefetchFrom.put(kind(name).name(), clock.after(wait.plus(NO_PREFETCH_AFTER_RATE)));
        });
    }

    public void clearDelays() {
        delays.clear();
    }

    /** Returns the time until a kind that was left out or blocked since the last call may be claimed, at most the given time. */
    Duration takePause(Duration longest) {
        Duration pause = wakeAt == null ? longest : Durations.shorter(longest, clock.until(wakeAt));
        wakeAt = null;
        return pause;
    }

    private void wakeAt(long time) {
        wakeAt = wakeAt == null || time - wakeAt < 0 ? time : wakeAt;
    }

    private int owned(TaskKind<?> kind, List<Execution> ending) {
        return slots.ownedCount(kind)
                - (int) ending.stream()
                        .filter(run -> run.binding().kind().name().equals(kind.name()))
                        .count();
    }

    private TaskKind<?> kind(String name) {
        return settings.binding(name).kind();
    }

    private static ClaimRequest.Cap cap(TaskKind<?> kind, int most) {
        Set<String> names = new HashSet<>(kind.aliases());
        names.add(kind.name());
        return new ClaimRequest.Cap(names, most);
    }
}
