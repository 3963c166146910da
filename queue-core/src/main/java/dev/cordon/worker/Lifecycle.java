package dev.cordon.worker;

import static java.util.stream.Collectors.toSet;

import dev.cordon.Death;
import dev.cordon.containment.DeathPolicy;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.WorkerStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.worker.process.Platform;
import dev.cordon.worker.process.ProcessEpoch;
import dev.cordon.worker.process.WorkerProcess;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins, reports a death that the process survived, rejoins under a new identity, and leaves. */
final class Lifecycle implements Step {
    private static final Logger log = LoggerFactory.getLogger(Lifecycle.class);
    private static final Duration WHILE_HANDLERS_RUN = Duration.ofMillis(20);
    private static final Duration WHILE_HEAP_IS_FULL = Duration.ofSeconds(30);

    private final WorkerContext context;
    private final WorkerStore workers;
    private final Recorder recorder;

    /** Kept until the store has confirmed it, so that a lost reply leaves no second worker to be found dead. */
    private @Nullable Identity joining;

    private @Nullable Long waitsForHandlersUntil;

    Lifecycle(WorkerContext context, Recorder recorder) {
        this.recorder = recorder;
        this.context = context;
        this.workers = context.store().workers();
    }

    @Override
    public Duration step() {
        Identity me = context.identity();
        boolean stopping = context.shutdown().hasBegun();
        if (me != null && me.isDead()) {
            return mourn(me);
        }
        if (me != null) {
            return stopping ? leave(me) : UNTIL_SIGNALLED;
        }
        if (stopping) {
            context.shutdown().finish();
        } else if (context.process().epoch().isOver() && context.process().isHeapExhausted()) {
            // Every task that it took would be blamed for the next OutOfMemoryError.
            log.error(
                    "The heap is still full after an OutOfMemoryError, so the worker takes no work. Restart the JVM.");
            return WHILE_HEAP_IS_FULL;
        } else {
            join();
        }
        return UNTIL_SIGNALLED;
    }

    void join() {
        Identity me = joining == null ? newIdentity() : joining;
        joining = me;
        workers.join(me.registration());
        joining = null;
        context.identity(me);
        context.signals().heartbeat.raise();
        log.info(
                "Worker {} serves queues {} and handles kinds {}.",
                me.name(),
                context.settings().queues(),
                context.settings().bindings().keySet());
    }

    private Identity newIdentity() {
        WorkerProcess process = context.process();
        Platform platform = process.platform();
        WorkerSettings settings = context.settings();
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
                        context.vitals()),
                epoch);
    }

    /** Waits for the handlers, which the watchdog has stopped, so that no task's next run overlaps this one. */
    private Duration mourn(Identity me) {
        if (waitsForHandlersUntil == null) {
            waitsForHandlersUntil = context.ticker().nanos()
                    + Math.max(
                            context.settings().drainTimeout().toNanos(),
                            context.settings().lease().toNanos());
        }
        boolean patient = !context.ticker().hasPassed(waitsForHandlersUntil)
                && !context.shutdown().hasWaitedForHandlers();
        List<Execution> runs = context.slots().ownedBy(me);
        if (runs.stream().anyMatch(run -> isUnsettled(run, patient))) {
            return WHILE_HANDLERS_RUN;
        }
        if (!me.isDismissed()) {
            report(me, Death.Cause.OUT_OF_MEMORY, runs);
        }
        waitsForHandlersUntil = null;
        return forget();
    }

    private Duration leave(Identity me) {
        List<Execution> runs = context.slots().ownedBy(me);
        boolean patient = !context.shutdown().hasWaitedForHandlers();
        if (!patient) {
            runs.forEach(Execution::abandon);
        }
        // It may have died since this step began, and then its tasks must not be handed back uncharged.
        if (runs.stream().anyMatch(run -> isUnsettled(run, patient)) || me.isDead()) {
            return WHILE_HANDLERS_RUN;
        }
        if (runs.stream().anyMatch(run -> run.outcome() == Outcome.INTERRUPTED)) {
            report(me, Death.Cause.EXIT_CALLED, runs);
            return forget();
        }
        Map<RunId, Execution> unrecorded = new HashMap<>();
        runs.forEach(run -> unrecorded.put(run.id(), run));
        me.beginLeaving();
        workers.leave(me.id(), task -> {
                    Execution run = unrecorded.get(task.run());
                    return run == null ? RetryPolicy.handBack(task) : recorder.move(task, run);
                })
                .forEach(context.journal()::move);
        log.info("Worker {} has stopped.", me.name());
        return forget();
    }

    /** A handler and its transaction are waited for only so long; the recorder always is. */
    private static boolean isUnsettled(Execution run, boolean patient) {
        if (run.outcome() == null || run.handle().hasOpenTransaction()) {
            return patient;
        }
        return run.outcome() != Outcome.INTERRUPTED && !run.owner().isDismissed();
    }

    private void report(Identity me, Death.Cause cause, List<Execution> runs) {
        Set<Long> accused = runs.stream()
                .filter(Execution::isAccused)
                .map(Execution::taskId)
                .collect(toSet());
        me.beginLeaving();
        workers.recover(me.id(), evidence -> Optional.of(DeathPolicy.decide(evidence, cause, accused)))
                .ifPresent(context.journal()::verdict);
    }

    private Duration forget() {
        context.identity(null);
        context.signals().record.raise();
        context.signals().isolate.raise();
        return Duration.ZERO;
    }
}
