package dev.cordon.spi.flow;

import dev.cordon.spi.task.Claim;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A policy's decision about which tasks of a kind may start.
 *
 * @param windows by flow, the rate windows to store
 * @param lastFlow the flow after which the next admission goes on
 * @param needsSlot whether a task that cannot be prefetched would have been chosen if a slot had been free
 * @param opensIn how long until a rate that blocked a task allows more
 */
public record Admission(
        List<Candidate> chosen,
        Action action,
        Map<Long, RateWindow> windows,
        long lastFlow,
        boolean needsSlot,
        Optional<Duration> opensIn) {
    /** What the store does with the chosen tasks. */
    public enum Action {
        NONE,
        CLAIM,
        /** Claims them, and marks them as running alone in their process. */
        CLAIM_ALONE
    }

    public List<Claim> claims() {
        return chosen.stream().map(Candidate::claim).toList();
    }

    public Admission withChosen(List<Candidate> tasks) {
        return new Admission(tasks, action, windows, lastFlow, needsSlot, opensIn);
    }
}
