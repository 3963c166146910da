package dev.cordon.postgres.query;

import dev.cordon.KindActivity;
import java.time.Duration;
import org.jdbi.v3.core.Handle;

final class ActivityQuery {
    static KindActivity read(Handle handle, String kind, Duration window) {
        throw new UnsupportedOperationException();
    }
}
