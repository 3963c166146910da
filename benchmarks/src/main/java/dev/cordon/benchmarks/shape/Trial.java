package dev.cordon.benchmarks.shape;

import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.LibraryId;
import java.time.Duration;
import java.util.Set;

/**
 * Everything that decides what a round measures.
 *
 * @param cap when a round is cut off, and its rate is taken from the tasks that are done
 */
public record Trial(LibraryId library, Measure measure, Work work, int tasks, Duration cap, Set<Condition> conditions) {
    /** Something that differs in the surroundings. */
    public enum Condition {
        /** The workers reach the server through the relay. */
        RELAY,
        /** A snapshot that is older than every task stays open. */
        OLD_SNAPSHOT,
        /** Cordon is built on a URL, instead of on the application's pool. */
        OWN_POOL
    }

    /** Cordon, with 100,000 tasks for at most 2 s. */
    public static Trial of(Measure measure, Work work) {
        return new Trial(LibraryId.CORDON, measure, work, 100_000, Duration.ofSeconds(2), Set.of());
    }

    public static Trial drain(Work work) {
        return of(Measure.DRAIN, work);
    }

    public Trial on(LibraryId other) {
        return new Trial(other, measure, work, tasks, cap, conditions);
    }

    public Trial withTasks(int count) {
        return new Trial(library, measure, work, count, cap, conditions);
    }

    public Trial withCap(Duration time) {
        return new Trial(library, measure, work, tasks, time, conditions);
    }

    /** Replaces its conditions. */
    public Trial under(Condition... all) {
        return new Trial(library, measure, work, tasks, cap, Set.of(all));
    }

    public boolean has(Condition condition) {
        return conditions.contains(condition);
    }
}
