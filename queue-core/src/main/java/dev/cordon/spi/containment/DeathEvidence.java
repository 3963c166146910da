package dev.cordon.spi.containment;

import dev.cordon.PoisonPolicy;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.task.StoredTask;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stored facts from which a policy decides on a worker's death.
 *
 * @param isolating the kind that the worker had {@linkplain IsolationStore#reserve reserved}
 * @param atMostOnce the kinds that it had registered as running at most once
 * @param owned its tasks, last claimed first
 * @param related other unfinished tasks that were interrupted in an epoch in which one of its tasks was interrupted too
 * @param kinds the kinds of all these tasks, by name
 */
public record DeathEvidence(
        String worker,
        HeartbeatStatus status,
        long epoch,
        @Nullable String isolating,
        Set<String> atMostOnce,
        List<OwnedTask> owned,
        List<StoredTask> related,
        Map<String, Kind> kinds) {

    /**
     * A task that the worker owns.
     *
     * @param age from its claim to the last heartbeat, and never negative
     * @param alone whether it was claimed alone, and no other work has started beside it since
     */
    public record OwnedTask(StoredTask task, Duration age, boolean alone) {}

    /** A kind, as stored. */
    public record Kind(PoisonPolicy poison, KindCounters counters) {}
}
