package dev.cordon.containment;

import dev.cordon.spi.containment.KindCounters;
import dev.cordon.transition.CounterUpdates;
import java.time.Duration;

/** Decides when a kind is put on trial or held. Without this, a bad deploy would cause three deaths for each task. */
final class KindTrialPolicy {
    private static final int DEATHS_BEFORE_TRIAL = 3;
    private static final int FRESH_DEATHS_BEFORE_HOLD = 3;

    /** For a kind whose tasks have all been interrupted. It is more deaths than a few separate culprits cause. */
    private static final int DEATHS_BEFORE_HOLD = 20;

    private static final Duration FIRST_HOLD = Duration.ofMinutes(1);
    private static final Duration LONGEST_HOLD = Duration.ofHours(6);
    private static final int HOLD_GROWTH = 4;

    private KindTrialPolicy() {}

    /**
     * The counters of a kind after the death of a worker that owned one of its tasks.
     *
     * @param isolated whether the worker was isolating this kind, which makes the kind the likely cause
     * @param fresh whether the task had never been interrupted
     */
    static KindCounters afterDeath(KindCounters kind, long epoch, boolean isolated, boolean fresh) {
        int deaths = epoch == kind.lastEpoch() ? kind.deaths() : CounterUpdates.increment(kind.deaths());
        if (!kind.onTrial() || !isolated) {
            return new KindCounters(
                    deaths, kind.freshDeaths(), kind.holds(), deaths >= DEATHS_BEFORE_TRIAL, kind.heldFor(), epoch);
        }
        int freshDeaths = fresh ? CounterUpdates.increment(kind.freshDeaths()) : kind.freshDeaths();
        if (freshDeaths < FRESH_DEATHS_BEFORE_HOLD && deaths < DEATHS_BEFORE_HOLD) {
            return new KindCounters(deaths, freshDeaths, kind.holds(), true, Duration.ZERO, epoch);
        }
        long heldMillis =
                Math.min(LONGEST_HOLD.toMillis(), (long) (FIRST_HOLD.toMillis() * Math.pow(HOLD_GROWTH, kind.holds())));
        return new KindCounters(
                deaths,
                freshDeaths,
                CounterUpdates.increment(kind.holds()),
                true,
                Duration.ofMillis(heldMillis),
                epoch);
    }
}
