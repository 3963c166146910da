package dev.cordon.postgres.claim;

import static java.util.stream.Collectors.toSet;

import dev.cordon.spi.claim.Backlog;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** The rows of the view {@code claim_condition}, as a worker last read them. */
record ClaimConditions(
        long hash,
        String server,
        Set<String> pausedQueues,
        Set<String> stoppedKinds,
        Set<String> limitedKinds,
        Set<Backlog> ahead,
        Set<Backlog> aheadWithKey) {
    static final ClaimConditions UNKNOWN = parse(0, List.of());

    /** Each row has a word for what it says, a queue and a name. */
    static ClaimConditions parse(long hash, List<String[]> rows) {
        return new ClaimConditions(
                hash,
                String.join("", select(rows, "server", (queue, name) -> name)),
                select(rows, "paused", (queue, name) -> queue),
                select(rows, "stopped", (queue, name) -> name),
                select(rows, "limited", (queue, name) -> name),
                select(rows, "ahead", Backlog::new),
                select(rows, "ahead_with_key", Backlog::new));
    }

    private static <T> Set<T> select(List<String[]> rows, String what, BiFunction<String, String, T> ofQueueAndName) {
        return rows.stream()
                .filter(row -> row[0].equals(what))
                .map(row -> ofQueueAndName.apply(row[1], row[2]))
                .collect(toSet());
    }
}
