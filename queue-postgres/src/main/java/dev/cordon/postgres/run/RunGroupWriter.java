package dev.cordon.postgres.run;

import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Saves values of several runs in one statement, which waits for no lock.
 *
 * @param sql takes a worker, the ids of tasks, their claims and then the columns. It returns as {@code saved} the tasks that passed the fence.
 * @param columns makes one array for each column of the values
 */
record RunGroupWriter<T>(PooledExecutor pooled, String sql, Function<List<T>, List<Object>> columns) {
    /** A value, and the run that saves it. */
    record OfRun<T>(long worker, RunId run, T value) {}

    /**
     * Returns true for each value that was saved, and nothing for each that was left out. The statement takes one worker id, and
     * one value for each task.
     */
    List<Optional<Boolean>> write(List<OfRun<T>> writes) {
        Map<Long, OfRun<T>> sent = new HashMap<>();
        for (OfRun<T> write : writes) {
            if (write.worker() == writes.get(0).worker()) {
                sent.putIfAbsent(write.run().task(), write);
            }
        }
        sent.keySet().retainAll(pooled.withConnection(connection -> save(connection, List.copyOf(sent.values()))));
        return writes.stream()
                .map(write ->
                        write.equals(sent.get(write.run().task())) ? Optional.of(true) : Optional.<Boolean>empty())
                .toList();
    }

    Set<Long> save(Connection connection, List<OfRun<T>> writes) {
        try {
            return FencedWrites.query(connection, sql, arguments(writes), row -> {
                row.next();
                return Set.copyOf(SqlValues.rows(row, "saved", Long.class));
            });
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    Object[] arguments(List<OfRun<T>> writes) {
        List<Object> arguments = new ArrayList<>();
        arguments.add(writes.get(0).worker());
        arguments.add(writes.stream().mapToLong(each -> each.run().task()).toArray());
        arguments.add(writes.stream().mapToLong(each -> each.run().claim()).toArray());
        arguments.addAll(columns.apply(writes.stream().map(OfRun::value).toList()));
        return arguments.toArray();
    }
}
