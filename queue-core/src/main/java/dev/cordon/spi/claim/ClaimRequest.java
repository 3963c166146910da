package dev.cordon.spi.claim;

import dev.cordon.spi.task.RunId;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a worker asks for in one claim.
 *
 * @param successes runs to record as succeeded first, whose slots and permits the claim may then use
 * @param quick whether the tasks of a kind may be prefetched
 */
public record ClaimRequest(List<RunId> successes, List<Demand> demands, Predicate<String> quick, List<Cap> caps) {
    /** A limit of the worker's own: the claim takes at most this many tasks under these names of a kind, in all queues. */
    public record Cap(Set<String> names, int most) {}
}
