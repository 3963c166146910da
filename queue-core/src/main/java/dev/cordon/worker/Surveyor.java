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
 * and which suspects wait.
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
        Identity me = context.active(Identity.Stage.SETTLED);
        if (me != null) {
            Survey survey = dispatch.survey(me.id(), context.settings().scope());
            if (survey.alive()) {
                List<Execution> runs = context.slots().ownedBy(me);
                runs.stream()
                        .filter(run -> survey.cancelled().contains(run.taskId()))
                        .forEach(run -> run.stop(Outcome.CANCELLED));
                handBackStrays(me, survey, runs);
                ProgressReports.send(dispatch, me, runs);
                isolator.consider(me, survey);
                if (me.reach(Identity.Stage.WORKING)) {
                    context.signals().claim.raise();
                }
            } else {
                context.foundDead(me);
            }
        }
        return context.settings().heartbeat();
    }

    /** Claims run on this thread too, so a task that the slots lack is one that will never start here. */
    private void handBackStrays(Identity me, Survey survey, List<Execution> runs) {
        Set<Long> strays = new TreeSet<>(survey.held());
        runs.forEach(run -> strays.remove(run.taskId()));
        if (!strays.isEmpty()) {
            dispatch.finish(me.id(), strays, RunEndings::handBack);
            context.signals().claim.raise();
        }
    }
}
