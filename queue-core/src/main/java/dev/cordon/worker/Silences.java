package dev.cordon.worker;

import static java.util.stream.Collectors.toSet;

import dev.cordon.containment.Liveness;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.worker.process.MonotonicClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Measures, by this process's own clock, how long each other worker's latest heartbeat has stayed the latest. */
final class Silences {
    private final MonotonicClock ticker;
    private final Map<Long, FirstSight> byWorker = new HashMap<>();

    private record FirstSight(HeartbeatStatus pulse, long nanos) {}

    Silences(MonotonicClock ticker) {
        this.ticker = ticker;
    }

    Liveness.Silence of(HeartbeatStatus status) {
        FirstSight first = byWorker.get(status.worker());
        if (first == null || !first.pulse().heardAt().equals(status.heardAt())) {
            first = new FirstSight(status, ticker.nanos());
            byWorker.put(status.worker(), first);
        }
        return new Liveness.Silence(first.pulse().silence(), ticker.since(first.nanos()));
    }

    /** Forgets the workers that are gone. */
    void retain(List<HeartbeatStatus> pulses) {
        byWorker.keySet().retainAll(pulses.stream().map(HeartbeatStatus::worker).collect(toSet()));
    }
}
