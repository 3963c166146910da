package dev.cordon.postgres.run;

import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Saves the checkpoints of several runs in one statement, which waits for no lock. */
final class CheckpointGroupWriter {
    private static final String SAVE = "SELECT cordon.save_checkpoints(?, ?, ?, ?) AS saved";

    private final PooledExecutor pooled;
    private final String save;

    @SuppressWarnings("ArrayRecordComponent") // States are not copied on their way to the store.
    record Checkpoint(long worker, RunId run, byte[] state) {}

    CheckpointGroupWriter(PooledExecutor pooled, SchemaName schema) {
        this.pooled = pooled;
        this.save = schema.rewrite(SAVE);
    }

    /**
     * Returns true for each checkpoint that was saved, and nothing for each that was left out. The statement takes one
     * worker id, and one checkpoint for each task.
     */
    List<Optional<Boolean>> write(List<Checkpoint> checkpoints) {
        long worker = checkpoints.get(0).worker();
        Map<Long, Checkpoint> sent = new HashMap<>();
        for (Checkpoint checkpoint : checkpoints) {
            if (checkpoint.worker() == worker) {
                sent.putIfAbsent(checkpoint.run().task(), checkpoint);
            }
        }
        Set<Long> saved = pooled.withConnection(connection -> save(connection, worker, sent.values()));
        sent.keySet().retainAll(saved);
        return checkpoints.stream()
                .map(checkpoint -> checkpoint.equals(sent.get(checkpoint.run().task()))
                        ? Optional.of(true)
                        : Optional.<Boolean>empty())
                .toList();
    }

    private Set<Long> save(Connection connection, long worker, Collection<Checkpoint> checkpoints) {
        try (PreparedStatement statement = connection.prepareStatement(save)) {
            statement.setLong(1, worker);
            statement.setObject(
                    2, checkpoints.stream().mapToLong(each -> each.run().task()).toArray());
            statement.setObject(
                    3,
                    checkpoints.stream().mapToLong(each -> each.run().claim()).toArray());
            statement.setObject(4, checkpoints.stream().map(Checkpoint::state).toArray(byte[][]::new));
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return Set.copyOf(SqlValues.rows(row, "saved", Long.class));
            }
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }
}
