package dev.cordon.it.fault;

import dev.cordon.it.fault.support.DrillCheck;
import dev.cordon.it.fault.support.DrillEnvironment;

/**
 * Injects one kind of fault into real processes under load. A drill opens the environment, starts workers, injects its
 * faults, and ends with {@link DrillEnvironment#verify}. It fails by throwing. To add one, name it in {@link Drills}; a
 * rule for all drills is a {@link DrillCheck}.
 */
interface FaultDrill {
    void run(DrillEnvironment env) throws Exception;
}
