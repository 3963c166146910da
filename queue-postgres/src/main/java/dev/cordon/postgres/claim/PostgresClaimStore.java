package dev.cordon.postgres.claim;

import dev.cordon.flow.ClaimOrder;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.DirectQuery;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.LoadedTask;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Claims tasks for one worker at a time, and loads their payloads. */
public final class PostgresClaimStore implements ClaimStore {
    private static final String LOAD = """
            SELECT id, payload, fire_time, trace, salt, EXISTS (SELECT FROM cordon.step WHERE task_id = t.id OFFSET 0),
                   (SELECT cordon.micros(at - now()) FROM cordon.deadline WHERE task_id = t.id), cordon.flow(flow_key)
            FROM cordon.task t WHERE id = ANY (:ids)
            """;

    private final WorkerConnection connection;
    private final ClaimCall call;
    private final DirectQuery load;
    private @Nullable Claimant claimant;
    private long lastNumber;
    private boolean failed;

    /** What is remembered from one claim of a worker to the next. */
    private record Claimant(
            long worker, ClaimCursors cursors, ClaimOrder order, Map<Backlog, ReadEstimate> estimates) {}

    public PostgresClaimStore(WorkerConnection connection, SchemaName schema) {
        this.connection = connection;
        this.call = new ClaimCall(connection, schema);
        this.load = new DirectQuery(schema, LOAD);
    }

    @Override
    public ClaimResult claim(long worker, ClaimRequest request) {
        if (claimant == null || claimant.worker != worker) {
            claimant =
                    new Claimant(worker, new ClaimCursors(connection, worker), new ClaimOrder(worker), new HashMap<>());
        }
        // A claim that failed may have left the cursors half updated, or may have met a payload that cannot be read.
        boolean afterFailure = failed;
        if (afterFailure) {
            claimant.cursors.searchAgain();
        }
        failed = true;
        ClaimResult result = new PostgresClaim(request, claimant.cursors, claimant.order, claimant.estimates)
                .run(call, worker, nextNumber(), !afterFailure);
        failed = false;
        return result;
    }

    @Override
    public Map<Long, LoadedTask> load(Collection<Long> taskIds) {
        return connection.call(handle -> load.run(handle, Map.of("ids", DirectQuery.ids(taskIds)), rows -> {
            Map<Long, LoadedTask> loads = new HashMap<>(taskIds.size() * 2);
            while (rows.next()) {
                loads.put(
                        rows.getLong(1),
                        new LoadedTask(
                                rows.getBytes(2),
                                rows.getLong(5),
                                SqlValues.instant(rows, 3),
                                rows.getString(4),
                                rows.getLong(8),
                                rows.getBoolean(6),
                                SqlValues.micros(rows, 7)));
            }
            return loads;
        }));
    }

    /** The {@linkplain dev.cordon.spi.task.RunId#claim() number} for a claim that is about to be made, here or for isolation. */
    public long nextNumber() {
        return ++lastNumber;
    }
}
