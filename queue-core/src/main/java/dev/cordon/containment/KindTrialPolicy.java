package dev.cordon.containment;

import dev.cordon.spi.containment.KindCounters;
import dev.cordon.transition.CounterUpdates;
import java.time.Duration;

/** When a whole kind is thought lethal. Without this, a bad deploy would cost three deaths for each of its tasks. */
final class KindTrialPolicy {
    private static final int DEATHS_BEFORE_TRIAL = 3;
    private static final int FRESH_DEATHS_BEFORE_HOLD = 3;

    /** For a kind with no fresh task left to try. It is more than a handful of lone killers cost. */
    private static final int DEATHS_BEFORE_HOLD = 20;

    private static final Duration FIRST_HOLD = Duration.ofMinutes(1);
    private static final Duration LONGEST_HOLD = Duration.ofHours(6);
    private static final int HOLD_GROWTH = 4;

    private KindTrialPolicy() {}

    /**
     * The standing of a kind after a death that held one of its tasks.
     *
     * @param isolated whether the worker was isolating this kind, and so the death is likely the kind's own doing
     * @param fresh whether the task had never been interrupted
     */
    static KindCounters afterDeath(KindCounters kind, long era, boolean isolated, boolean fresh) {
        int deaths = era == kind.lastEpoch() ? kind.deaths() : CounterUpdates.next(kind.deaths());
        if (!kind.onTrial() || !isolated) {
            return new KindCounters(
                    deaths, kind.freshDeaths(), kind.holds(), deaths >= DEATHS_BEFORE_TRIAL, kind.heldFor(), era);
        }
        int freshDeaths = fresh ? CounterUpdates.next(kind.freshDeaths()) : kind.freshDeaths();
        if (freshDeaths < FRESH_DEATHS_BEFORE_HOLD && deaths < DEATHS_BEFORE_HOLD) {
            return new KindCounters(deaths, freshDeaths, kind.holds(), true, Duration.ZERO, era);
        }
        long hold =
                Math.min(LONGEST_HOLD.toMillis(), (long) (FIRST_HOLD.toMillis() * Math.pow(HOLD_GROWTH, kind.holds())));
        return new KindCounters(
                deaths, freshDeaths, CounterUpdates.next(kind.holds()), true, Duration.ofMillis(hold), era);
    }
}
