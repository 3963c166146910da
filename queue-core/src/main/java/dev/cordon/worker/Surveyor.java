package dev.cordon.worker;

import dev.cordon.policy.RunEndings;
import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Dispatch.Survey;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Squares the worker's view with the store's: what was cancelled, what a lost reply left behind, how far runs have got,
 * and which suspects wait. It also wakes the steps that have something to do, so an idle worker asks only this.
 */
final class Surveyor implements Step {
    private final WorkerContext context;
    private final Dispatch dispatch;
    private final Isolator isolator;

    Surveyor(WorkerContext context, Isolator isolator) {
        this.context = context;
        this.dispatch = context.store().dispatch();
        this.isolator = isolator;
    }

    @Override
    public Duration step() {
        Duration next =
                Step.sooner(context.settings().heartbeat(), context.settings().pollInterval());
        Identity me = context.active(Identity.Stage.SETTLED);
        if (me == null) {
            return next;
        }
        List<Execution> runs = context.slots().ownedBy(me);
        Survey survey = dispatch.survey(
                me.id(),
                context.settings().scope(),
                runs.stream().map(Execution::taskId).toList());
        if (!survey.alive()) {
            context.foundDead(me);
            return next;
        }
        runs.stream()
                .filter(run -> survey.cancelled().contains(run.taskId()))
                .forEach(run -> run.stop(Outcome.CANCELLED));
        if (me.mayHoldStrays(context.ticker())) {
            handBackStrays(me, runs);
        }
        ProgressReports.send(dispatch, me, runs);
        isolator.consider(me, survey);
        if (survey.anySilent()) {
            context.signals().recover.raise();
        }
        survey.nextDue()
                .filter(due -> due.compareTo(next) < 0)
                .ifPresent(due -> context.signals().promote.raise());
        survey.nextFiring()
                .filter(due -> due.compareTo(next) < 0)
                .ifPresent(due -> context.signals().fire.raise());
        if (me.reach(Identity.Stage.WORKING)) {
            context.signals().claim.raise();
        }
        return next;
    }

    /** Claims run on this thread too, so a task that the slots lack is one that will never start here. */
    private void handBackStrays(Identity me, List<Execution> runs) {
        Set<Long> strays = new TreeSet<>(dispatch.held(me.id()));
        runs.forEach(run -> strays.remove(run.taskId()));
        if (!strays.isEmpty()) {
            dispatch.finish(me.id(), strays, RunEndings::handBack);
            context.signals().claim.raise();
        }
    }
}
