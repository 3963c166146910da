package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The limits of a kind that apply across all workers. Set them on the {@link TaskKind}. Those per key apply to each
 * {@linkplain Task#flowKey(String) flow key}.
 */
public record Limits(
        OptionalInt maxRunning,
        OptionalInt maxRunningPerKey,
        Optional<Rate> rateLimit,
        Optional<Rate> rateLimitPerKey,
        KeyOrder order) {

    public static final Limits NONE =
            new Limits(OptionalInt.empty(), OptionalInt.empty(), Optional.empty(), Optional.empty(), KeyOrder.ANY);

    /** Whether its tasks need a flow key. */
    public boolean arePerKey() {
        return maxRunningPerKey.isPresent() || rateLimitPerKey.isPresent() || order != KeyOrder.ANY;
    }

    /** At most this many starts in any interval as long as the period. */
    public record Rate(int starts, Duration period) {
        public Rate {
            Require.between("The number of starts", starts, 1, Integer.MAX_VALUE);
            period = Require.positive("The period", period).truncatedTo(ChronoUnit.MILLIS);
        }
    }
}
