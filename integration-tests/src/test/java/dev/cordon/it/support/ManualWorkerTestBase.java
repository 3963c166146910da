package dev.cordon.it.support;

import dev.cordon.contract.ManualWorker;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import java.time.Duration;
import java.util.List;

/** A queue in a schema of its own, with workers whose every call the test makes. */
public abstract class ManualWorkerTestBase extends PostgresTestBase {
    public final ManualWorker join(long id) {
        return join(id, database.jdbcUrl());
    }

    public final ManualWorker join(long id, String jdbcUrl) {
        TaskStore store = closing(PostgresStore.open(jdbcUrl, schema));
        return ManualWorker.join(
                closing(store.openSession(Duration.ofSeconds(30))), id, List.of(TEXT.queue()), List.of(TEXT));
    }
}
