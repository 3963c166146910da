package dev.cordon.worker.lifecycle;

import static java.util.stream.Collectors.toSet;

import dev.cordon.Death;
import dev.cordon.containment.DeathPolicy;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.WorkerStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.worker.log.ActivityLog;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.Platform;
import dev.cordon.worker.process.ProcessEpoch;
import dev.cordon.worker.process.WorkerProcess;
import dev.cordon.worker.record.RunTransitions;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.RunOutcome;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.Shutdown;
import dev.cordon.worker.state.WorkerHealth;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the store, records a death that the process survived, rejoins with a new identity, and leaves at shutdown. */
public final class Lifecycle implements Step {
    private static final Logger log = LoggerFactory.getLogger(Lifecycle.class);
    private static final Duration HANDLER_CHECK_INTERVAL = Duration.ofMillis(20);
    private static final Duration MEMORY_CHECK_INTERVAL = Duration.ofSeconds(30);

    private final WorkerSettings settings;
    private final WorkerStore store;
    private final WorkerProcess process;
    private final CurrentIdentity identity;
    private final Shutdown shutdown;
    private final Slots slots;
    private final Supplier<WorkerMetrics> metrics;
    private final WorkerHealth health;
    private final Runnable afterLeaving;
    private final ActivityLog activityLog;
    private final EventDispatcher events;
    private final Platform platform;

    /**
     * Kept until the store confirms the join, so that a retry after a lost reply does not register a second worker,
     * which would later be found dead.
     */
    private @Nullable Identity joining;

    private @Nullable Long waitsForHandlersUntil;

    public Lifecycle(
            WorkerSettings settings,
            WorkerStore store,
            WorkerProcess process,
            CurrentIdentity identity,
            Shutdown shutdown,
            Slots slots,
            Supplier<WorkerMetrics> metrics,
            WorkerHealth health,
            Runnable afterLeaving,
            ActivityLog activityLog,
            EventDispatcher events) {
        this.settings = settings;
        this.store = store;
        this.process = process;
        this.identity = identity;
        this.shutdown = shutdown;
        this.slots = slots;
        this.metrics = metrics;
        this.health = health;
        this.afterLeaving = afterLeaving;
        this.activityLog = activityLog;
        this.events = events;
        this.platform = process.platform();
    }

    @Override
    public Duration step() {
        Identity me = identity.get();
        boolean stopping = shutdown.hasBegun();
        if (me != null && me.isDead()) {
            return endAfterDeath(me);
        }
        if (me != null) {
            return stopping ? leave(me) : UNTIL_WOKEN;
        }
        if (stopping) {
            shutdown.finish();
            return UNTIL_WOKEN;
        }
        if (process.isDrainingAfterError()) {
            return HANDLER_CHECK_INTERVAL;
        }
        // Every task that it claimed would be blamed for the next OutOfMemoryError.
        Optional<String> exhausted = process.exhaustedMemory();
        health.setRestartReason(
                WorkerHealth.RestartCause.EXHAUSTED_MEMORY,
                exhausted.map(what -> what + " after an OutOfMemoryError, so the worker takes no work."));
        if (exhausted.isPresent()) {
            return MEMORY_CHECK_INTERVAL;
        }
        join();
        return UNTIL_WOKEN;
    }

    public void join() {
        Identity me = joining == null ? newIdentity() : joining;
        joining = me;
        store.join(me.registration());
        joining = null;
        identity.set(me);
        events.report(WorkerEvent.WORKER_JOINED);
        log.info(
                "Worker {} serves queues {} and handles kinds {}.",
                me.name(),
                settings.queues(),
                settings.bindings().keySet());
    }

    private Identity newIdentity() {

        ProcessEpoch epoch = process.liveEpoch();
        long id = process.newId();
        return new Identity(
                new WorkerRegistration(
                        id,
                        String.format(Locale.ROOT, "%s:%s:%06x", platform.host(), platform.pid(), id & 0xffffff),
                        epoch.id(),
                        platform.host(),
                        platform.pid(),
                        settings.heartbeat(),
                        settings.lease(),
                        settings.scope().queues(),
                        settings.kinds(),
                        metrics.get()),
                epoch);
    }

    /** Waits for the handlers, which the watchdog stops, so that no task's next run overlaps this one. */
    private Duration endAfterDeath(Identity me) {
        if (waitsForHandlersUntil == null && me.mustStopRuns()) {
            waitsForHandlersUntil = platform.after(settings.lease());
        }
        boolean waitForHandlers = (waitsForHandlersUntil == null || !platform.hasPassed(waitsForHandlersUntil))
                && !shutdown.hasWaitedForHandlers();
        List<Execution> runs = slots.ownedBy(me);
        if (runs.stream().anyMatch(run -> mustWaitFor(run, waitForHandlers))) {
            return HANDLER_CHECK_INTERVAL;
        }
        if (!me.isDeclaredDead()) {
            recordDeath(me, Death.Cause.OUT_OF_MEMORY, runs);
        }
        waitsForHandlersUntil = null;
        return endIdentity();
    }

    private Duration leave(Identity me) {
        List<Execution> runs = slots.ownedBy(me);
        boolean waitForHandlers = !shutdown.hasWaitedForHandlers();
        if (!waitForHandlers) {
            runs.forEach(Execution::abandon);
        }
        // If the worker has died since this step began, its tasks must count an interruption, not be handed back.
        if (runs.stream().anyMatch(run -> mustWaitFor(run, waitForHandlers)) || me.isDead()) {
            return HANDLER_CHECK_INTERVAL;
        }
        if (runs.stream().anyMatch(run -> run.outcome() == RunOutcome.INTERRUPTED)) {
            recordDeath(me, Death.Cause.EXIT_CALLED, runs);
            return endIdentity();
        }

        Map<RunId, Execution> unrecorded = new HashMap<>();
        runs.forEach(run -> unrecorded.put(run.id(), run));
        me.beginLeaving();
        store.leave(me.id(), task -> {
                    Execution run = unrecorded.get(task.run());
                    return run == null
                            ? RetryPolicy.handBack(task)
                            : RunTransitions.of(task, run, settings.lease(), platform.random());
                })
                .forEach(activityLog::transition);
        afterLeaving.run();
        log.info("Worker {} has stopped.", me.name());
        return endIdentity();
    }

    /** The wait for a handler and its transaction is limited. The wait for the recorder is not. */
    private static boolean mustWaitFor(Execution run, boolean waitForHandlers) {
        if (run.outcome() == null || run.handle().hasOpenTransaction()) {
            return waitForHandlers;
        }
        return run.outcome() != RunOutcome.INTERRUPTED && !run.owner().isDeclaredDead();
    }

    private void recordDeath(Identity me, Death.Cause cause, List<Execution> runs) {
        Set<Long> blamed =
                runs.stream().filter(Execution::isBlamed).map(Execution::taskId).collect(toSet());
        // If the memory stays exhausted, an earlier run may have leaked it, so the last one proves nothing by having
        // run alone.
        boolean leaked = cause == Death.Cause.OUT_OF_MEMORY
                && runs.size() == 1
                && slots.hasHadSeveralRuns()
                && process.exhaustedMemory().isPresent();
        me.beginLeaving();
        store.recover(
                        me.id(),
                        evidence -> Optional.of(
                                DeathPolicy.decide(leaked ? evidence.withNoTaskAlone() : evidence, cause, blamed)))
                .ifPresent(activityLog::death);
    }

    private Duration endIdentity() {
        identity.set(null);
        events.report(WorkerEvent.IDENTITY_ENDED);
        return Duration.ZERO;
    }
}
