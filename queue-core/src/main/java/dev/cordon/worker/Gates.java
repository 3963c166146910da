package dev.cordon.worker;

import dev.cordon.Limits;
import dev.cordon.TaskKind;
import dev.cordon.flow.AdmissionPolicy;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A worker's claims of the tasks that have limits or flow keys, which their kinds must admit. A
 * worker that has met none never asks for any.
 */
final class Gates {
    /** Between looks for due work, so that a worker which is busy with other kinds spends little on these. */
    private static final Duration REST = Duration.ofMillis(50);

    /** After a visit to a gate that gave nothing, as a multiple of the time that it took. */
    private static final int REST_PER_LOOK = 10;

    private final WorkerContext context;
    private final MonotonicClock ticker;
    private final Set<String> kinds = new TreeSet<>();
    private final Map<Backlog, Line> lines = new HashMap<>();
    private List<Line> due = List.of();
    private long lookAt;
    private @Nullable Long wakeAt;

    Gates(WorkerContext context) {
        this.context = context;
        this.ticker = context.ticker();
        this.lookAt = ticker.nanos();
        context.settings().bindings().forEach((name, binding) -> {
            if (!binding.kind().limits().equals(Limits.NONE)
                    || binding.kind().maxRunningPerWorker().isPresent()) {
                kinds.add(name);
            }
        });
    }

    /** Takes kinds that the store has found to need their gates, and tells whether any is new. */
    boolean add(List<String> gated) {
        return kinds.addAll(gated);
    }

    boolean guards(String kind) {
        return kinds.contains(kind);
    }

    /** How many more tasks of a kind this worker may hold. */
    int room(String kind) {
        TaskKind<?> settings = context.settings().binding(kind).kind();
        return settings.maxRunningPerWorker().orElse(Integer.MAX_VALUE)
                - context.slots().held(settings);
    }

    /** The lines that had due work when last looked for. */
    List<Line> due() {
        if (!kinds.isEmpty() && ticker.hasElapsed(lookAt, Duration.ZERO)) {
            Scope scope = new Scope(context.settings().scope().queues(), List.copyOf(kinds));
            due = context.store().claims().backlogs(scope).stream()
                    .map(backlog -> lines.computeIfAbsent(backlog, Line::new))
                    .toList();
            lookAt = ticker.after(REST);
        } else if (!kinds.isEmpty()) {
            wakeAt(lookAt);
        }
        return due;
    }

    /** Whether a task of the queue waits for a free slot, which prefetching would never leave. */
    boolean needsSlot(String queue) {
        return due.stream()
                .anyMatch(line -> line.needsSlot && line.backlog.queue().equals(queue));
    }

    /** Ends every rest. */
    void wake() {
        lookAt = ticker.nanos();
        lines.values().forEach(line -> line.restsUntil = lookAt);
    }

    /** How soon something that was put off since the last call is due, within the given time. */
    Duration takePause(Duration longest) {
        Duration pause = wakeAt == null ? longest : Durations.shorter(longest, ticker.until(wakeAt));
        wakeAt = null;
        return pause;
    }

    private void wakeAt(long time) {
        wakeAt = wakeAt == null || time - wakeAt < 0 ? time : wakeAt;
    }

    /** One kind in one queue. */
    final class Line {
        private final Backlog backlog;
        private long lastFlow = Flows.of(Long.toString(context.random().nextLong()));
        private boolean needsSlot;
        private long restsUntil = ticker.nanos();
        private int heldAtRest;
        long servedAt;

        private Line(Backlog backlog) {
            this.backlog = backlog;
        }

        Backlog backlog() {
            return backlog;
        }

        /** Whether to ask now. One of its own runs that has ended has freed a permit. */
        boolean isWorthAsking(Demand demand) {
            if (room(backlog.kind()) <= 0) {
                needsSlot = false;
                return false;
            }
            if (needsSlot) {
                return demand.slots() > 0;
            }
            boolean rested = ticker.hasElapsed(restsUntil, Duration.ZERO) || held() < heldAtRest;
            if (!rested) {
                wakeAt(restsUntil);
            }
            return rested;
        }

        void passOver() {
            needsSlot = false;
        }

        List<Claim> claim(Identity me, Demand offered) {
            String kind = backlog.kind();
            int slots = Math.min(offered.slots(), room(kind));
            int prefetch = Math.min(offered.prefetch(), room(kind) - slots);
            boolean quick = context.pace().quickKinds().contains(kind);
            Demand demand = new Demand(offered.queue(), slots, prefetch, offered.bytes());
            long began = ticker.nanos();
            needsSlot = false;
            Admission result = context.store()
                    .claims()
                    .admit(me.id(), kind, AdmissionPolicy.claim(kind, quick, demand, lastFlow))
                    .orElse(new Admission(
                            List.of(), Admission.Action.NONE, Map.of(), lastFlow, false, Optional.empty()));
            lastFlow = result.lastFlow();
            needsSlot = result.needsSlot() && slots == offered.slots();
            result.opensIn().ifPresent(wait -> {
                ticker.registerDeadline(wait);
                wakeAt(ticker.after(wait));
            });
            if (result.chosen().isEmpty()) {
                Duration rest = ticker.since(began).multipliedBy(REST_PER_LOOK);
                restsUntil = ticker.after(Durations.shorter(context.settings().pollInterval(), rest));
                heldAtRest = held();
            }
            return result.claims();
        }

        private int held() {
            return context.slots()
                    .held(context.settings().binding(backlog.kind()).kind());
        }
    }
}
