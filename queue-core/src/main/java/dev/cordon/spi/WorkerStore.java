package dev.cordon.spi;

import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.spi.containment.LoadAtDeath;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.worker.WorkerRegistration;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Adds and removes workers. After each change, their kinds get the {@code SafestSettings} of the live workers that
 * handle them, if any.
 */
public interface WorkerStore {
    /** Adds a worker and stores the settings of its kinds. Repeating it changes nothing. */
    void join(WorkerRegistration registration);

    /** Removes a live worker without a death, and applies the rule to any task that it still owns. */
    List<Transition> leave(long worker, Function<StoredTask, Transition> rule);

    /** The live workers, and dead ones that still own tasks. */
    List<HeartbeatStatus> heartbeats();

    /**
     * The deaths noticed within this time that have no culprit, and whose workers owned tasks in scope that were not
     * alone. It leaves out those that cut off an at-most-once task, which cannot be tried again. Oldest first.
     */
    List<LoadAtDeath> loadsAtDeath(Scope scope, Duration within);

    /**
     * Locks a worker, passes the evidence to the rule, and applies the decision if there is one. The first decision
     * logs a death, after which the worker can change nothing, and its handlers' open transactions are ended. Tasks
     * that another transaction has locked are left out of the evidence; the worker stays in {@link #heartbeats} until a
     * later call has recovered them too.
     */
    Optional<DeathDecision> recover(long worker, Function<DeathEvidence, Optional<DeathDecision>> rule);
}
