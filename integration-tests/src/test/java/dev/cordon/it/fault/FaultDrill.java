package dev.cordon.it.fault;

/**
 * One kind of fault, dealt to real processes under load. A drill opens the rig, starts workers, strikes, and ends with
 * {@link Rig#audit}. It fails by throwing. To add one, name it in {@link Drills}; a rule for all drills is a {@link Check}.
 */
interface FaultDrill {
    void run(Rig rig) throws Exception;
}
