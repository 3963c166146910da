package dev.cordon.spi;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** How workers come and go. Each time, a store gives their kinds the {@code SafestSettings} of the live workers, if any handles them. */
public interface Roster {
    /** Adds a worker and stores the settings of its kinds. Repeating it changes nothing. */
    void join(Registration registration);

    /** Removes a live worker without a death, moving any task that it still holds as the rule says. */
    List<Move> leave(long worker, Function<Entry, Move> rule);

    /** The live workers, and dead ones that still hold tasks. */
    List<Pulse> pulses();

    /** The deaths noticed within this time that have no culprit, and held tasks in scope that were not alone. Oldest first. */
    List<Crowd> crowds(Scope scope, Duration within);

    /**
     * Shows a worker to the judge while nothing about it can change, and applies the verdict if there is one. The first
     * verdict logs a death, and from then on the worker can change nothing. Its handlers' open transactions are ended. Tasks that any other has locked are left out of the scene; the worker stays in {@link #pulses} until they too have been judged.
     */
    Optional<Verdict> recover(long worker, Function<Scene, Optional<Verdict>> judge);
}
