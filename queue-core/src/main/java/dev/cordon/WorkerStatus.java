package dev.cordon;

import java.time.Instant;
import java.util.List;

/**
 * A worker, as of its last heartbeat.
 *
 * @param name the name that tasks and deaths show for it; a worker that rejoins after a death has a new one
 * @param stuckRuns runs that were told to stop, as by a timeout, and whose threads have not returned
 * @param withheldSlots slots that it leaves empty, because workers have died of running too much at once
 * @param isolating whether it is draining for, or running, a task that must run alone
 * @param silent whether it is past its lease. It has probably died, but no other worker has recorded that.
 * @param stuckTasks the ids of the tasks whose stuck runs it has given up waiting for
 */
public record WorkerStatus(
        String name,
        String host,
        long pid,
        List<String> queues,
        List<String> kinds,
        Instant startedAt,
        Instant lastHeartbeat,
        long heapUsed,
        long heapMax,
        int stuckRuns,
        int withheldSlots,
        boolean isolating,
        boolean silent,
        List<WorkerNotice> notices,
        List<Long> stuckTasks) {

    public WorkerStatus {
        queues = List.copyOf(queues);
        kinds = List.copyOf(kinds);
        notices = List.copyOf(notices);
        stuckTasks = List.copyOf(stuckTasks);
    }
}
