package dev.cordon.spi;

import dev.cordon.PoisonPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that bears on a worker's death.
 *
 * @param isolating the kind that the worker had {@linkplain Isolation#reserve reserved}
 * @param atMostOnce the kinds that it ran under that rule
 * @param held its tasks, last claimed first
 * @param bystanders other unfinished tasks that were held in an era in which one of those has a strike
 * @param kinds the kinds of all these tasks, by name
 */
public record Scene(
        String worker,
        Pulse pulse,
        long era,
        @Nullable String isolating,
        Set<String> atMostOnce,
        List<Held> held,
        List<Entry> bystanders,
        Map<String, Kind> kinds) {

    /**
     * A task that the worker holds.
     *
     * @param age from its claim to the last heartbeat, and never negative
     * @param alone whether it was claimed alone, and no other work has been let in since
     */
    public record Held(Entry task, Duration age, boolean alone) {}

    /** A kind, as stored. */
    public record Kind(PoisonPolicy poison, KindStanding standing) {}
}
