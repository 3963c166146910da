package dev.cordon.worker.containment;

import static java.util.stream.Collectors.toSet;

import dev.cordon.containment.Liveness;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.worker.process.MonotonicClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Measures, on this process's clock, how long each other worker has gone without a new heartbeat. */
final class SilenceTracker {
    private final MonotonicClock clock;
    private final Map<Long, FirstSeen> byWorker = new HashMap<>();

    private record FirstSeen(HeartbeatStatus status, long nanos) {}

    SilenceTracker(MonotonicClock clock) {
        this.clock = clock;
    }

    Liveness.Silence of(HeartbeatStatus status) {
        FirstSeen first = byWorker.get(status.worker());
        if (first == null || !first.status().heardAt().equals(status.heardAt())) {
            first = new FirstSeen(status, clock.nanos());
            byWorker.put(status.worker(), first);
        }
        return new Liveness.Silence(first.status().silence(), clock.since(first.nanos()));
    }

    /** Forgets the workers that are gone. */
    void retain(List<HeartbeatStatus> statuses) {
        byWorker.keySet()
                .retainAll(statuses.stream().map(HeartbeatStatus::worker).collect(toSet()));
    }
}
