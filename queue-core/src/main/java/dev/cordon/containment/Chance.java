package dev.cordon.containment;

import static java.util.stream.Collectors.toMap;

import dev.cordon.spi.containment.PastDeath;
import java.time.Duration;
import java.util.Collection;
import java.util.stream.Stream;

/**
 * Tells whether deaths are too many to be bad luck. A healthy run is cut off with a probability of at most its length divided by
 * the time for which workers live anyway.
 *
 * @param deathsPerSecond for one worker; 0 in a quiet fleet
 */
record Chance(double deathsPerSecond) {
    /** Small, because every interrupted task is tested. */
    private static final double TOO_UNLIKELY = 1e-6;

    /**
     * Estimates the rate from deaths that had other causes, the latest first. The lives of the dead workers leave out those that
     * still live, and the time since the oldest leaves out that several run at once. Each is too short, so the longer is used.
     * The rate falls while nothing dies, and a single death gives none.
     */
    static Chance of(Stream<PastDeath> deaths) {
        Collection<PastDeath> processes = deaths.collect(toMap(PastDeath::epoch, death -> death, (one, other) -> one))
                .values();
        double lives = 0;
        double elapsed = 0;
        for (PastDeath death : processes) {
            lives += seconds(death.joinedAgo().minus(death.diedAgo()));
            elapsed = Math.max(elapsed, seconds(death.joinedAgo()));
        }
        return new Chance(processes.size() < 2 ? 0 : (processes.size() - 1) / Math.max(lives, elapsed));
    }

    /** Whether bad luck may have cut off this many runs in a row, each within the given time. */
    boolean explains(int runs, Duration length) {
        return explains(runs, runs, deathsPerSecond * seconds(length));
    }

    /** Whether bad luck may give this many hits in the tries, if each try hits with the given probability. */
    static boolean explains(int hits, int tries, double probability) {
        double upperBound = 1;
        for (int i = 0; i < hits; i++) {
            upperBound *= probability * (tries - i) / (hits - i);
        }
        return upperBound > TOO_UNLIKELY;
    }

    static double seconds(Duration time) {
        return time.getSeconds() + time.getNano() / 1e9;
    }
}
