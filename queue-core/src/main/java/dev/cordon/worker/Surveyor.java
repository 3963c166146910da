package dev.cordon.worker;

import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.PollStore.PollResult;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.task.RunId;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Squares the worker's view with the store's: what was cancelled, what a lost reply left behind, how far runs have got,
 * and which suspects wait. It also wakes the steps that have something to do, so an idle worker asks only this.
 */
final class Surveyor implements Step {
    /** A failed claim can still commit later, and a failover can undo a recorded outcome. Neither gives a sign. */
    private static final int SURVEYS_BETWEEN_AUDITS = 30;

    private final WorkerContext context;
    private final RunStore dispatch;
    private final Isolator isolator;
    private final Gates gates;
    private final Throttle throttle;
    private long surveys;

    Surveyor(WorkerContext context, Isolator isolator, Gates gates) {
        this.gates = gates;
        this.context = context;
        this.dispatch = context.store().runs();
        this.isolator = isolator;
        this.throttle = new Throttle(context);
    }

    @Override
    public Duration step() {
        Duration next = context.settings().surveyInterval();
        Identity me = context.active(Identity.Stage.SETTLED);
        if (me == null) {
            return next;
        }
        List<Execution> runs = context.slots().ownedBy(me);
        boolean audit = me.hasClaimsInDoubt() || (surveys + 1) % SURVEYS_BETWEEN_AUDITS == 0;
        PollResult poll = context.store()
                .polls()
                .poll(
                        me.id(),
                        context.settings().scope(),
                        runs.stream().map(Execution::taskId).toList(),
                        audit);
        if (!poll.alive()) {
            context.foundDead(me);
            return next;
        }
        // What cannot fail comes first, so that no write below can keep a death or a due task from being noticed.
        wakeSteps(poll, next);
        runs.stream()
                .filter(run -> poll.cancelled().contains(run.taskId()))
                .forEach(run -> run.stop(Outcome.CANCELLED));
        surveys += me.hasClaimsInDoubt() ? 0 : 1;
        if (audit) {
            handBackStrays(me, poll.runs(), runs);
            me.settleClaims();
        }
        ProgressReports.send(dispatch, me, runs);
        if (poll.batchesToEnd() && context.store().batches().endFinished() > 0) {
            context.signals().claim.raise();
            context.signals().batch.raise();
        }
        throttle.review(me);
        isolator.consider(me, poll);
        if (me.reach(Identity.Stage.WORKING)) {
            context.signals().claim.raise();
        }
        return next;
    }

    private void wakeSteps(PollResult poll, Duration within) {
        if (gates.add(poll.toAdmit())) {
            context.signals().claim.raise();
        }
        if (poll.anySilent()) {
            context.signals().recover.raise();
        }
        poll.nextDue()
                .filter(due -> due.compareTo(within) < 0)
                .ifPresent(due -> context.signals().promote.raise());
        poll.nextFiring()
                .filter(due -> due.compareTo(within) < 0)
                .ifPresent(due -> context.signals().fire.raise());
    }

    /** Claims run on this thread too, so a task that the slots lack is one that will never start here. */
    private void handBackStrays(Identity me, Set<RunId> stored, List<Execution> runs) {
        Set<RunId> strays = new HashSet<>(stored);
        runs.forEach(run -> strays.remove(run.id()));
        if (!strays.isEmpty()) {
            dispatch.finish(me.id(), strays, RetryPolicy::handBack);
            context.signals().claim.raise();
        }
    }
}
