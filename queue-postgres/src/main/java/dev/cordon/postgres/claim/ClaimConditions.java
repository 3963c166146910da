package dev.cordon.postgres.claim;

import static java.util.stream.Collectors.toSet;

import dev.cordon.spi.claim.Backlog;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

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
                String.join("", select(rows, "server", Backlog::kind)),
                select(rows, "paused", Backlog::queue),
                select(rows, "stopped", Backlog::kind),
                select(rows, "limited", Backlog::kind),
                select(rows, "ahead", backlog -> backlog),
                select(rows, "ahead_with_key", backlog -> backlog));
    }

    private static <T> Set<T> select(List<String[]> rows, String what, Function<Backlog, T> value) {
        return rows.stream()
                .filter(row -> row[0].equals(what))
                .map(row -> value.apply(new Backlog(row[1], row[2])))
                .collect(toSet());
    }
}
