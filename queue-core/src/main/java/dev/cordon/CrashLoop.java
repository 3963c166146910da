package dev.cordon;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/**
 * Three or more recent deaths, and whether more are to be expected.
 *
 * @param culprits the tasks that were quarantined for any of the deaths, that of the latest death first
 * @param unexplained how many of the deaths have no culprit
 * @see Overview#crashLoop
 */
public record CrashLoop(State state, List<Long> culprits, int unexplained) {
    private static final int DEATHS = 3;

    /** By default a task is quarantined after three deaths. This allows for one more, after a release. */
    private static final int MAX_DEATHS_PER_CULPRIT = 4;

    /** Twice the longest delay with which Kubernetes restarts a process that keeps dying. */
    private static final Duration MIN_QUIET = Duration.ofMinutes(10);

    public CrashLoop {
        culprits = List.copyOf(culprits);
    }

    /** Whether it goes on. */
    public enum State {
        ONGOING,
        /** One or two culprits were quarantined, each for four deaths at most, and fewer than three deaths have none. */
        CONTAINED,
        /**
         * A worker is alive, and none has died for 10 minutes, nor for twice the longest gap between the recent deaths.
         */
        STOPPED
    }

    static Optional<CrashLoop> of(List<RecentDeath> newestFirst, int liveWorkers) {
        if (newestFirst.size() < DEATHS) {
            return Optional.empty();
        }
        List<Long> culprits = newestFirst.stream()
                .flatMapToLong(death -> death.culprit().stream())
                .distinct()
                .boxed()
                .toList();
        int unexplained = (int)
                newestFirst.stream().filter(death -> death.culprit().isEmpty()).count();
        boolean keepsKilling = culprits.stream()
                .anyMatch(culprit -> newestFirst.stream()
                                .filter(death -> death.culprit().equals(OptionalLong.of(culprit)))
                                .count()
                        > MAX_DEATHS_PER_CULPRIT);
        State state = State.ONGOING;
        if (unexplained < DEATHS && culprits.size() < DEATHS && !keepsKilling) {
            state = State.CONTAINED;
        } else if (liveWorkers > 0 && newestFirst.get(0).age().compareTo(quietNeeded(newestFirst)) >= 0) {
            state = State.STOPPED;
        }
        return Optional.of(new CrashLoop(state, culprits, unexplained));
    }

    private static Duration quietNeeded(List<RecentDeath> newestFirst) {
        return IntStream.range(1, newestFirst.size())
                .mapToObj(n -> newestFirst
                        .get(n)
                        .age()
                        .minus(newestFirst.get(n - 1).age())
                        .multipliedBy(2))
                .reduce(MIN_QUIET, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }
}
