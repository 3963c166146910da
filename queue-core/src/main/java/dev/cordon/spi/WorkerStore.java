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

/** How workers come and go. Each time, a store gives their kinds the {@code SafestSettings} of the live workers, if any handles them. */
public interface WorkerStore {
    /** Adds a worker and stores the settings of its kinds. Repeating it changes nothing. */
    void join(WorkerRegistration registration);

    /** Removes a live worker without a death, moving any task that it still holds as the rule says. */
    List<Transition> leave(long worker, Function<StoredTask, Transition> rule);

    /** The live workers, and dead ones that still hold tasks. */
    List<HeartbeatStatus> heartbeats();

    /** The deaths noticed within this time that have no culprit, and held tasks in scope that were not alone. Oldest first. */
    List<LoadAtDeath> loadsAtDeath(Scope scope, Duration within);

    /**
     * Shows a worker to the judge while nothing about it can change, and applies the verdict if there is one. The first
     * verdict logs a death, and from then on the worker can change nothing. Its handlers' open transactions are ended. Tasks that any other has locked are left out of the scene; the worker stays in {@link #heartbeats} until they too have been judged.
     */
    Optional<DeathDecision> recover(long worker, Function<DeathEvidence, Optional<DeathDecision>> judge);
}
