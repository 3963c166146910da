package dev.cordon.postgres.run;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.DirectQuery;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.spi.task.RunId;
import java.util.Collection;
import java.util.Map;

/** Records successes, on either of a worker's connections. */
public final class SuccessWriter {
    private static final String SUCCEED = "SELECT cordon.record_successes(:worker, :ids, :claims)";

    private final DirectQuery succeed;

    public SuccessWriter(SchemaName schema) {
        this.succeed = new DirectQuery(schema, SUCCEED);
    }

    public int record(WorkerConnection connection, long worker, Collection<RunId> runs) {
        Map<String, Object> arguments = Map.of(
                "worker",
                worker,
                "ids",
                runs.stream().mapToLong(RunId::task).toArray(),
                "claims",
                runs.stream().mapToLong(RunId::claim).toArray());
        return connection.call(handle -> succeed.run(handle, arguments, row -> {
            row.next();
            return row.getInt(1);
        }));
    }
}
