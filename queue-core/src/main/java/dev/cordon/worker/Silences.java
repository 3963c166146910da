package dev.cordon.worker;

import static java.util.stream.Collectors.toSet;

import dev.cordon.policy.Liveness;
import dev.cordon.spi.Pulse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Measures, by this process's own clock, how long each other worker's latest heartbeat has stayed the latest. */
final class Silences {
    private final Ticker ticker;
    private final Map<Long, FirstSight> byWorker = new HashMap<>();

    private record FirstSight(Pulse pulse, long nanos) {}

    Silences(Ticker ticker) {
        this.ticker = ticker;
    }

    Liveness.Silence of(Pulse pulse) {
        FirstSight first = byWorker.get(pulse.worker());
        if (first == null || !first.pulse().heardAt().equals(pulse.heardAt())) {
            first = new FirstSight(pulse, ticker.nanos());
            byWorker.put(pulse.worker(), first);
        }
        return new Liveness.Silence(first.pulse().silence(), ticker.since(first.nanos()));
    }

    /** Forgets the workers that are gone. */
    void retain(List<Pulse> pulses) {
        byWorker.keySet().retainAll(pulses.stream().map(Pulse::worker).collect(toSet()));
    }
}
