package dev.cordon.spi;

import dev.cordon.spi.task.RunId;
import java.util.Collection;

/** Records successes. Both of a worker's connections can, so that a busy worker records on one while it claims on the other. */
public interface SuccessStore {
    /**
     * Ends tasks as succeeded, with one more attempt and no interruptions. It deletes their checkpoints, lets their schedules
     * fire again, starts their replacements, and resets the counters of their kinds. Tasks of a kind with no history may be deleted.
     *
     * @return how many passed the fence
     */
    int succeed(long worker, Collection<RunId> runs);
}
