package dev.cordon.worker;

import dev.cordon.StoreException;
import dev.cordon.util.Units;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs an outage in few lines: when it begins, once a minute, and when it ends. */
final class TroubleLog {
    private static final Logger log = LoggerFactory.getLogger(TroubleLog.class);
    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final String activity;
    private final MonotonicClock ticker;
    private boolean inTrouble;
    private long since;
    private long quietUntil;
    private @Nullable Throwable bug;

    TroubleLog(String activity, MonotonicClock ticker) {
        this.activity = activity;
        this.ticker = ticker;
    }

    void failed(Throwable cause) {
        if (!(cause instanceof StoreException)) {
            bug = cause;
        }
        if (!inTrouble) {
            inTrouble = true;
            since = ticker.nanos();
        } else if (!ticker.hasPassed(quietUntil)) {
            return;
        }
        quietUntil = ticker.after(REMINDER);
        if (cause instanceof StoreException) {
            log.warn("The worker cannot {}, and keeps trying. {}", activity, cause.getMessage());
        } else {
            log.error("The worker cannot {}, and keeps trying.", activity, cause);
        }
    }

    /** The last failure that was not the store's. */
    Optional<Throwable> bug() {
        return Optional.ofNullable(bug);
    }

    boolean isOngoing() {
        return inTrouble;
    }

    void passed() {
        if (inTrouble) {
            inTrouble = false;
            log.info("The worker can {} again, after {}.", activity, Units.time(ticker.since(since)));
        }
    }
}
