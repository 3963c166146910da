package dev.cordon.worker.loop;

import dev.cordon.StoreException;
import dev.cordon.util.Units;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a loop's repeated failures in few lines: when they begin, once a minute, and when they end. */
final class FailureLog {
    private static final Logger log = LoggerFactory.getLogger(FailureLog.class);
    private static final Duration REPEAT_INTERVAL = Duration.ofMinutes(1);

    private final String purpose;
    private final MonotonicClock clock;
    private boolean failing;
    private long since;
    private long quietUntil;
    private @Nullable Throwable unexpectedFailure;

    FailureLog(String purpose, MonotonicClock clock) {
        this.purpose = purpose;
        this.clock = clock;
    }

    void failed(Throwable cause) {
        if (!(cause instanceof StoreException)) {
            unexpectedFailure = cause;
        }
        if (!failing) {
            failing = true;
            since = clock.nanos();
        } else if (!clock.hasPassed(quietUntil)) {
            return;
        }
        quietUntil = clock.after(REPEAT_INTERVAL);
        if (cause instanceof StoreException) {
            log.warn("The worker cannot {}, and keeps trying. {}", purpose, cause.getMessage());
        } else {
            log.error("The worker cannot {}, and keeps trying.", purpose, cause);
        }
    }

    /** Returns the last failure that was not a {@link StoreException}. */
    Optional<Throwable> unexpectedFailure() {
        return Optional.ofNullable(unexpectedFailure);
    }

    boolean isFailing() {
        return failing;
    }

    void succeeded() {
        if (failing) {
            failing = false;
            log.info("The worker can {} again, after {}.", purpose, Units.time(clock.since(since)));
        }
    }
}
