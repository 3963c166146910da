package dev.cordon.spi.containment;

import dev.cordon.KindStatus;
import dev.cordon.spi.IsolationStore;
import java.time.Duration;

/**
 * Counts a kind's deaths since its last success.
 *
 * @param deaths deaths of workers that owned one of its tasks
 * @param freshDeaths those, during its trial, of a task that had never been interrupted
 * @param holds how often it has been held
 * @param onTrial whether only {@link IsolationStore} may claim its tasks
 * @param heldFor for how long from now not even {@link IsolationStore} may claim them
 * @param lastEpoch the epoch of the last death counted, so that the workers of one process count as one death
 */
public record KindCounters(int deaths, int freshDeaths, int holds, boolean onTrial, Duration heldFor, long lastEpoch) {
    public static final KindCounters CLEAN = new KindCounters(0, 0, 0, false, Duration.ZERO, 0);

    public KindStatus.State state() {
        if (holds > 0) {
            return KindStatus.State.HELD;
        }
        return onTrial ? KindStatus.State.ON_TRIAL : KindStatus.State.OPEN;
    }
}
