package dev.cordon.spi;

import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Lane;
import java.util.Collection;
import java.util.Map;

/** Gives due tasks to a worker. A worker that has been declared dead gets none. */
public interface ClaimStore {
    /**
     * Records successes and then claims due tasks of the worker's kinds, except suspects and those that are paused, held or on
     * trial. One transaction may do both.
     *
     * <p>It takes from each {@link Backlog} in turn, in the order of a {@link dev.cordon.flow.ClaimOrder}. A kind that has a cap
     * counts as having a limit.
     *
     * <ul>
     *   <li>A plain backlog gives its interrupted tasks first. The rest go by priority: {@link Lane#AHEAD} first, and then in the
     *       order in which they became ready.
     *   <li>That of a kind gives the tasks that its limits and its order allow: {@link Lane#AHEAD} first, and then one task of
     *       each flow in turn. A suspect that is due keeps a permit free, since it can start only after a drain.
     * </ul>
     *
     * <p>A queue gives nothing after the first task that does not fit its demand: one that exceeds the bytes, unless it is the
     * first, or exceeds the slots, unless it and all before it are quick and from {@link Lane#BACKLOG}. So prefetching pauses
     * while a task waits for a free slot. A store may stop short of the whole prefetch.
     */
    ClaimResult claim(long worker, ClaimRequest request);

    /** Reads payloads after their claim has committed, so that one which kills its reader counts as an interruption. */
    Map<Long, LoadedTask> load(Collection<Long> taskIds);
}
