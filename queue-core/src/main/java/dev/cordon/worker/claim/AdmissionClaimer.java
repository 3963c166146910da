package dev.cordon.worker.claim;

import dev.cordon.Limits;
import dev.cordon.TaskKind;
import dev.cordon.flow.AdmissionPolicy;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.Platform;
import dev.cordon.worker.run.PrefetchEstimator;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Claims limited tasks: those with limits or flow keys, which the store must admit one kind at a time. It makes no call
 * to the store until the worker has such a kind.
 */
public final class AdmissionClaimer {
    /** The time between searches for due tasks, so that the searches do not slow down other kinds. */
    private static final Duration REFRESH_INTERVAL = Duration.ofMillis(50);

    /** An admission that gave no task is retried after this multiple of the time that it took. */
    private static final int BACKOFF_FACTOR = 10;

    private final WorkerSettings settings;
    private final ClaimStore store;
    private final Slots slots;
    private final PrefetchEstimator estimator;
    private final RandomGenerator random;
    private final MonotonicClock clock;
    private final Set<String> kinds = new TreeSet<>();
    private final Map<Backlog, BacklogState> backlogs = new HashMap<>();
    private List<BacklogState> due = List.of();
    private long refreshAt;
    private @Nullable Long wakeAt;

    public AdmissionClaimer(
            WorkerSettings settings, ClaimStore store, Platform platform, Slots slots, PrefetchEstimator estimator) {
        this.settings = settings;
        this.store = store;
        this.slots = slots;
        this.estimator = estimator;
        this.clock = platform;
        this.random = platform.random();
        this.refreshAt = clock.nanos();
        settings.bindings().forEach((name, binding) -> {
            if (!binding.kind().limits().equals(Limits.NONE)
                    || binding.kind().maxRunningPerWorker().isPresent()) {
                kinds.add(name);
            }
        });
    }

    /** Adds kinds that the store has found to need admission, and returns whether any is new. */
    public boolean addKinds(List<String> limited) {
        return kinds.addAll(limited);
    }

    /** Previews the admission of an isolated run, so that the worker does not drain for a task that its limits block. */
    public boolean wouldAdmitIsolatedRun(Identity me, String kind) {
        if (!kinds.contains(kind)) {
            return true;
        }
        List<String> queues = settings.scope().queues();
        Optional<Admission> preview =
                store.admit(me.id(), kind, AdmissionPolicy.isolate(kind, queues, Admission.Action.NONE));
        preview.flatMap(Admission::opensIn).ifPresent(clock::registerDeadline);
        return preview.filter(result -> !result.claims().isEmpty()).isPresent();
    }

    /** Returns how many more tasks of a kind this worker may own. */
    public int remainingCapacity(String name) {
        TaskKind<?> kind = settings.binding(name).kind();
        return kind.maxRunningPerWorker().orElse(Integer.MAX_VALUE) - slots.ownedCount(kind);
    }

    /** Returns the queues and kinds that had due tasks at the last search, and repeats the search if that is due. */
    List<BacklogState> due() {
        if (!kinds.isEmpty() && clock.hasElapsed(refreshAt, Duration.ZERO)) {
            Scope scope = new Scope(settings.scope().queues(), List.copyOf(kinds));
            due = store.backlogs(scope).stream()
                    .map(backlog -> backlogs.computeIfAbsent(backlog, BacklogState::new))
                    .toList();
            refreshAt = clock.after(REFRESH_INTERVAL);
        } else if (!kinds.isEmpty()) {
            wakeAt(refreshAt);
        }
        return due;
    }

    /** Whether a task of the queue waits for a free slot, which prefetching would never leave. */
    boolean needsSlot(String queue) {
        return due.stream().anyMatch(state -> state.needsSlot && state.queue().equals(queue));
    }

    /** Makes the next search and every retry due now. */
    public void clearDelays() {
        refreshAt = clock.nanos();
        backlogs.values().forEach(state -> state.retryAt = refreshAt);
    }

    /** Returns the time until the first search or retry postponed since the last call, at most the given time. */
    Duration takePause(Duration longest) {
        Duration pause = wakeAt == null ? longest : Durations.shorter(longest, clock.until(wakeAt));
        wakeAt = null;
        return pause;
    }

    private void wakeAt(long time) {
        wakeAt = wakeAt == null || time - wakeAt < 0 ? time : wakeAt;
    }

    /** Claims the tasks of one kind in one queue, and remembers when to try again. */
    final class BacklogState {
        private final Backlog backlog;
        private long lastFlow = Flows.of(Long.toString(random.nextLong()));
        private boolean needsSlot;
        private long retryAt = clock.nanos();
        private int ownedAtBackoff;
        long servedAt;

        private BacklogState(Backlog backlog) {
            this.backlog = backlog;
        }

        String queue() {
            return backlog.queue();
        }

        String kind() {
            return backlog.kind();
        }

        /** Whether to claim now. A backoff ends early if a run of the kind ends here, which frees part of its limit. */
        boolean shouldClaim(Demand demand) {
            if (remainingCapacity(backlog.kind()) <= 0) {
                needsSlot = false;
                return false;
            }
            if (needsSlot) {
                return demand.slots() > 0;
            }
            boolean mayRetry = clock.hasElapsed(retryAt, Duration.ZERO) || owned() < ownedAtBackoff;
            if (!mayRetry) {
                wakeAt(retryAt);
            }
            return mayRetry;
        }

        void skip() {
            needsSlot = false;
        }

        List<Claim> claim(Identity me, Demand offered) {
            String kind = backlog.kind();
            int wanted = Math.min(offered.slots(), remainingCapacity(kind));
            int prefetch = Math.min(offered.prefetch(), remainingCapacity(kind) - wanted);
            boolean quick = estimator.quickKinds().contains(kind);
            Demand demand = new Demand(offered.queue(), wanted, prefetch, offered.bytes());
            long began = clock.nanos();
            needsSlot = false;
            Admission result = store.admit(me.id(), kind, AdmissionPolicy.claim(kind, quick, demand, lastFlow))
                    .orElse(new Admission(
                            List.of(), Admission.Action.NONE, Map.of(), lastFlow, false, Optional.empty()));
            lastFlow = result.lastFlow();
            needsSlot = result.needsSlot() && wanted == offered.slots();
            result.opensIn().ifPresent(wait -> {
                clock.registerDeadline(wait);
                wakeAt(clock.after(wait));
            });
            if (result.chosen().isEmpty()) {
                Duration backoff = clock.since(began).multipliedBy(BACKOFF_FACTOR);
                retryAt = clock.after(Durations.shorter(settings.pollInterval(), backoff));
                ownedAtBackoff = owned();
            }
            return result.claims();
        }

        private int owned() {
            return slots.ownedCount(settings.binding(backlog.kind()).kind());
        }
    }
}
