package dev.cordon.postgres;

import dev.cordon.spi.task.RunId;
import java.util.Collection;
import java.util.Map;

/** Records successes, on either of a worker's lines. */
final class Successes {
    private static final String SUCCEED =
            "WITH done AS (SELECT passed, queues, kinds FROM cordon.succeed(:worker, :ids, :claims)), acquitted AS ("
                    + Kinds.ACQUIT.formatted("(SELECT kinds FROM done)::text[]")
                    + ") SELECT passed, cordon.note_success(queues, kinds), cordon.start_replacements(:ids) FROM done";

    private final HotQuery succeed;

    Successes(Schema schema) {
        this.succeed = new HotQuery(schema, SUCCEED);
    }

    int record(Line line, long worker, Collection<RunId> runs) {
        Map<String, Object> arguments = Map.of(
                "worker",
                worker,
                "ids",
                runs.stream().mapToLong(RunId::task).toArray(),
                "claims",
                runs.stream().mapToLong(RunId::claim).toArray());
        return line.statement(handle -> succeed.run(handle, arguments, row -> {
            row.next();
            return row.getInt(1);
        }));
    }
}
