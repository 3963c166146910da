package dev.cordon.worker;

import static java.util.stream.Collectors.toSet;

import dev.cordon.containment.ForgivenessPolicy;
import dev.cordon.containment.SuspectPolicy;
import dev.cordon.flow.AdmissionPolicy;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.PollStore.PollResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.util.Units;
import dev.cordon.worker.process.IsolationLock;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs suspects, and tasks of kinds on trial, alone in the process: it reserves, drains, runs one, and then gives clean
 * work a turn as long as all that took. The drain and the time alone are both capped.
 */
final class Isolator implements Step {
    private static final Logger log = LoggerFactory.getLogger(Isolator.class);

    /** For looking at the gate, which other workers change. It costs no call to the store. */
    private static final Duration GLANCE = Duration.ofMillis(20);

    private final WorkerContext context;
    private final MonotonicClock ticker;
    private final IsolationStore store;
    private final IsolationLock gate;
    private final IsolationLock.Member member;
    private final Launcher launcher;
    private final Gates gates;

    /** Kinds take turns, so that one whose tasks only ever fail cannot keep another on trial. */
    private final Map<String, Long> lastTurns = new HashMap<>();

    private long turns;
    private List<String> candidates = List.of();
    private @Nullable Spell spell;

    Isolator(WorkerContext context, IsolationLock.Member member, Launcher launcher, Gates gates) {
        this.gates = gates;
        this.context = context;
        this.ticker = context.ticker();
        this.store = context.store().isolation();
        this.gate = context.process().isolationLock();
        this.member = member;
        this.launcher = launcher;
    }

    void consider(Identity me, PollResult poll) {
        if (spell == null && poll.reserved()) {
            store.release(me.id());
        }
        candidates = poll.toIsolate().stream()
                .filter(context.breakers()::admits)
                .filter(kind -> !gates.guards(kind) || wouldPass(me, kind))
                .sorted(Comparator.comparing(kind -> lastTurns.getOrDefault(kind, 0L)))
                .toList();
        context.signals().isolate.raise();
    }

    /** A drain for a task that its limits will not let start would be for nothing. */
    private boolean wouldPass(Identity me, String kind) {
        List<String> queues = context.settings().scope().queues();
        Optional<Admission> preview = context.store()
                .claims()
                .admit(me.id(), kind, AdmissionPolicy.isolate(kind, queues, Admission.Action.NONE));
        preview.flatMap(Admission::opensIn).ifPresent(ticker::registerDeadline);
        return preview.filter(result -> !result.claims().isEmpty()).isPresent();
    }

    @Override
    public Duration step() {
        if (spell == null) {
            spell = reserve();
        }
        Spell current = spell;
        if (current == null) {
            return candidates.isEmpty() ? UNTIL_SIGNALLED : GLANCE;
        }
        Execution run = current.run;
        return run == null ? drain(current) : watch(current, run);
    }

    private @Nullable Spell reserve() {
        Identity me = context.active(Identity.Stage.WORKING);
        if (me == null) {
            candidates = List.of();
        }
        if (me == null || candidates.isEmpty() || !gate.shutFor(member)) {
            return null;
        }
        Spell reserved = null;
        try {
            for (String kind : candidates) {
                if (store.reserve(me.id(), kind, context.settings().scope().queues(), SuspectPolicy::mayIsolate)) {
                    reserved = new Spell(me, kind);
                    break;
                }
            }
            return reserved;
        } finally {
            if (reserved == null) {
                candidates = List.of();
                gate.release(member, Duration.ZERO);
            }
        }
    }

    private Duration drain(Spell current) {
        if (!current.owner.equals(context.active(Identity.Stage.WORKING)) || !candidates.contains(current.kind)) {
            return end(current);
        }
        boolean alone = gate.isDrained();
        if (!alone && !ticker.hasPassed(current.deadline)) {
            return GLANCE;
        }
        List<String> queues = context.slots().demands().stream()
                .filter(demand -> demand.slots() > 0 && gates.room(current.kind) > 0)
                .map(Demand::queue)
                .toList();
        current.owner.beginClaim();
        Optional<StoredTask> claimed = store.claim(
                current.owner.id(),
                current.kind,
                AdmissionPolicy.isolate(
                        current.kind, queues, alone ? Admission.Action.CLAIM_ALONE : Admission.Action.CLAIM));
        if (claimed.isEmpty()) {
            current.owner.endClaim();
            return end(current);
        }
        StoredTask task = claimed.get();
        Duration timeAlone = SuspectPolicy.timeAlone(task, context.settings().isolationLimit());
        log.info(
                "Task {} of \"{}\" runs {}, and no other starts for up to {}.",
                task.id(),
                task.kind(),
                alone ? "alone" : "beside tasks that did not drain in time",
                Units.time(timeAlone));
        current.deadline = ticker.after(timeAlone);
        current.launchedAt = ticker.nanos();
        current.strikes = alone && !task.counters().blamed() ? task.counters().evidence() : List.of();
        current.run = launcher.launch(current.owner, List.of(task.claim())).get(0);
        current.owner.endClaim();
        lastTurns.put(current.kind, ++turns);
        return Duration.ZERO;
    }

    private Duration watch(Spell current, Execution run) {
        if (!current.owner.equals(context.identity())) {
            return end(current);
        }
        if (!context.slots().contains(run)) {
            if (run.outcome() != Outcome.DRAINED && run.outcome() != Outcome.CANCELLED) {
                noteSurvival(current);
            }
            return end(current);
        }
        if (!current.accompanied && ticker.hasPassed(current.deadline)) {
            noteSurvival(current);
            // The store hears first, or a death caused by the newcomers would convict the suspect.
            if (context.store()
                    .runs()
                    .update(current.owner.id(), Map.of(run.id(), RunUpdate.END_OF_ISOLATION))
                    .isEmpty()) {
                return context.settings().heartbeat();
            }
            current.accompanied = true;
            gate.open();
        }
        return current.accompanied ? UNTIL_SIGNALLED : ticker.until(current.deadline);
    }

    private void noteSurvival(Spell current) {
        if (!current.strikes.isEmpty() && !current.owner.isDead()) {
            WorkerSettings settings = context.settings();
            store.recordSurvival(
                            current.strikes.stream().map(Interruption::epoch).collect(toSet()),
                            ticker.since(current.launchedAt),
                            settings.isolationLimit(),
                            suspects -> ForgivenessPolicy.decide(suspects, settings.kinds(), settings.heartbeat()))
                    .forEach(context.journal()::move);
            current.strikes = List.of();
        }
    }

    /** The next survey ends the reservation. */
    private Duration end(Spell current) {
        spell = null;
        candidates = List.of();
        gate.release(member, ticker.since(current.startedAt));
        if (current.run != null) {
            context.signals().survey.raise();
        }
        return UNTIL_SIGNALLED;
    }

    /** One isolation, from its reservation to the end of its run. */
    private final class Spell {
        private final Identity owner;
        private final String kind;
        private final long startedAt = ticker.nanos();
        private long deadline = ticker.after(context.settings().isolationLimit());
        private @Nullable Execution run;
        private long launchedAt;

        /** The deaths that its survival speaks for, until the store has heard of that. */
        private List<Interruption> strikes = List.of();

        private boolean accompanied;

        Spell(Identity owner, String kind) {
            this.owner = owner;
            this.kind = kind;
        }
    }
}
