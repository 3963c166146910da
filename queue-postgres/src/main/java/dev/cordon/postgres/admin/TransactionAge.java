package dev.cordon.postgres.admin;

import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * Corrects a rule for the age of a caller's transaction. Times are read and stored relative to the transaction's start,
 * which may be long ago.
 */
final class TransactionAge {
    private TransactionAge() {}

    /** Returns a rule that counts its durations from now. */
    static Function<StoredTask, Optional<Transition>> adjust(
            SqlExecutor executor, Function<StoredTask, Optional<Transition>> rule) {
        Duration age = executor.call(
                handle -> handle.createQuery("SELECT extract(epoch FROM statement_timestamp() - now()) AS age")
                        .mapTo(Duration.class)
                        .one());
        return task -> rule.apply(task.withDueIn(task.dueIn().minus(age)))
                .map(transition -> new Transition(
                        task,
                        transition.counters(),
                        later(transition.to(), age),
                        transition.events(),
                        transition.followsCleanRun(),
                        transition.fromStep(),
                        transition.keyHold()));
    }

    private static Transition.Destination later(Transition.Destination destination, Duration age) {
        if (destination instanceof Transition.Ended to) {
            return new Transition.Ended(to.state(), to.outcomeUnknown(), later(to.nextTick(), age));
        }
        return destination instanceof Transition.Waiting to ? later(to, age) : destination;
    }

    private static Transition.Waiting later(Transition.Waiting to, Duration age) {
        return to.dueIn().compareTo(Duration.ZERO) > 0
                ? new Transition.Waiting(to.lane(), to.dueIn().plus(age), to.reason(), to.suspicion())
                : to;
    }
}
