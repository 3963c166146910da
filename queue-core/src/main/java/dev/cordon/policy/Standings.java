package dev.cordon.policy;

import dev.cordon.PoisonPolicy;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Standing;
import dev.cordon.spi.Standing.Strike;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Every change to a task's counters, success aside. */
final class Standings {
    private static final int STRIKES_KEPT = PoisonPolicy.MAX_INTERRUPTIONS + Suspects.INTERRUPTIONS_IN_COMPANY;

    private Standings() {}

    static Standing failed(Standing s) {
        return new Standing(next(s.attempts()), next(s.failures()), s.quarantines(), 0, false, List.of());
    }

    /** A task's standing as its run ends. Work that gets somewhere is in no loop, however often it is cut off. */
    static Standing of(Entry task) {
        Standing s = task.standing();
        return task.advanced() ? new Standing(s.attempts(), s.failures(), s.quarantines(), 0, false, List.of()) : s;
    }

    static Standing interrupted(Standing s, Strike strike) {
        List<Strike> strikes = Stream.concat(s.strikes().stream(), Stream.of(strike))
                .skip(Math.max(0, s.strikes().size() + 1 - STRIKES_KEPT))
                .toList();
        return new Standing(
                s.attempts(), s.failures(), s.quarantines(), next(s.interruptions()), s.convicted(), strikes);
    }

    /** Strikes out the deaths that another task explains. A conviction stands. */
    static Standing cleared(Standing s, Set<Long> eras) {
        if (s.convicted()) {
            return s;
        }
        List<Strike> left = s.strikes().stream()
                .filter(strike -> !eras.contains(strike.era()))
                .toList();
        return withStrikes(s, left);
    }

    /** Stops counting the oldest strike. */
    static Standing pardoned(Standing s) {
        List<Strike> strikes = new ArrayList<>(s.strikes());
        Strike oldest = strikes.get(0);
        strikes.set(0, new Strike(oldest.era(), oldest.age(), oldest.alone(), oldest.accused(), true));
        return withStrikes(s, strikes);
    }

    private static Standing withStrikes(Standing s, List<Strike> strikes) {
        int counted =
                (int) strikes.stream().filter(strike -> !strike.pardoned()).count();
        return new Standing(s.attempts(), s.failures(), s.quarantines(), counted, false, strikes);
    }

    static Standing convicted(Standing s) {
        return new Standing(s.attempts(), s.failures(), s.quarantines(), s.interruptions(), true, s.strikes());
    }

    static Standing quarantined(Standing s) {
        return new Standing(
                s.attempts(), s.failures(), next(s.quarantines()), s.interruptions(), s.convicted(), s.strikes());
    }

    static Standing withFreshFailures(Standing s) {
        return new Standing(s.attempts(), 0, s.quarantines(), s.interruptions(), s.convicted(), s.strikes());
    }

    static Standing withFreshBudgets(Standing s) {
        return new Standing(s.attempts(), 0, 0, s.interruptions(), s.convicted(), s.strikes());
    }

    /** Counters saturate. */
    static int next(int counter) {
        return counter == Integer.MAX_VALUE ? counter : counter + 1;
    }
}
