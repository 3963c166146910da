package dev.cordon.postgres;

import dev.cordon.spi.Entry;
import dev.cordon.spi.Move;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Times are read and stored relative to the start of the transaction, and a caller's may have begun long ago. */
final class TransactionAge {
    private TransactionAge() {}

    /** Returns a rule that counts its durations from now. */
    static Function<Entry, Optional<Move>> allowedFor(Calls database, Function<Entry, Optional<Move>> rule) {
        Duration age = database.call(
                handle -> handle.createQuery("SELECT extract(epoch FROM statement_timestamp() - now()) AS age")
                        .map((row, context) -> Sql.seconds(row, "age"))
                        .one());
        return task -> rule.apply(task.withDueIn(task.dueIn().minus(age)))
                .map(move -> new Move(task, move.standing(), later(move.to(), age), move.notes()));
    }

    private static Move.Destination later(Move.Destination destination, Duration age) {
        if (destination instanceof Move.Ended to) {
            return new Move.Ended(to.state(), to.outcomeUnknown(), later(to.successor(), age));
        }
        return destination instanceof Move.Waiting to ? later(to, age) : destination;
    }

    private static Move.Waiting later(Move.Waiting to, Duration age) {
        return to.dueIn().compareTo(Duration.ZERO) > 0
                ? new Move.Waiting(to.lane(), to.dueIn().plus(age), to.reason(), to.suspicion())
                : to;
    }
}
