package dev.cordon.postgres.query;

import dev.cordon.spi.task.WaitFacts;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

final class WaitFactsQuery {
    static Optional<WaitFacts> read(Handle handle, long taskId) {
        throw new UnsupportedOperationException();
    }
}
