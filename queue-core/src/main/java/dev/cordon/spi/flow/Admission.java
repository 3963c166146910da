package dev.cordon.spi.flow;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A policy's decision about which task of a kind may start in isolation.
 *
 * @param windows by flow, the rate windows to store
 * @param opensIn how long until a rate that blocked a task allows more
 */
public record Admission(
        Optional<Candidate> chosen, Action action, Map<Long, RateWindow> windows, Optional<Duration> opensIn) {
    /** What the store does with the chosen task. */
    public enum Action {
        NONE,
        /** Claims it, and marks it as running alone in its process. */
        CLAIM_ALONE
    }
}
