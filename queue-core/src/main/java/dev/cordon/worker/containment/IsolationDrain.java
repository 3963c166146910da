package dev.cordon.worker.containment;

import dev.cordon.Finding;
import dev.cordon.util.Printable;
import dev.cordon.util.Require;
import dev.cordon.worker.process.IsolationLock;
import dev.cordon.worker.process.IsolationLock.OwnedRun;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.state.WorkerHealth;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Empties the process for a task that must run alone, and delays other work as little as it can. While a long run goes on, other
 * work starts beside it. A kind is stopped once a run that it began during the wait is the oldest, so the wait ends. All claims are
 * blocked only while every run is young, which cannot last long.
 */
final class IsolationDrain {
    /** A run counts as long from this age. With a few polls added, it keeps quick work from waiting for over 30 seconds. */
    private static final Duration LONG_RUN = Duration.ofSeconds(20);

    private final IsolationLock lock;
    private final MonotonicClock clock;
    private final WorkerHealth health;
    private @Nullable Long waitingSince;

    enum State {
        OTHER_WORK_GOES_ON,
        CLAIMS_BLOCKED,
        DRAINED
    }

    IsolationDrain(IsolationLock lock, MonotonicClock clock, WorkerHealth health) {
        this.lock = lock;
        this.clock = clock;
        this.health = health;
    }

    /** Begins the wait, unless it has begun, and returns whether a long run from before it is still going on. */
    boolean awaitsEarlierRun(String suspectKind) {
        return longRun(suspectKind).filter(this::beganBeforeWait).isPresent();
    }

    /** The caller has the lock. */
    State advance(String suspectKind) {
        Optional<OwnedRun> oldest = longRun(suspectKind);
        if (oldest.isEmpty()) {
            return lock.blockClaims() ? State.DRAINED : State.CLAIMS_BLOCKED;
        }
        if (!beganBeforeWait(oldest.get())) {
            lock.stopKind(oldest.get().kind());
        }
        lock.unblockClaims();
        return State.OTHER_WORK_GOES_ON;
    }

    void end() {
        waitingSince = null;
        health.withdraw(Finding.Type.ISOLATION_WAITING);
    }

    /** Returns the oldest run of the process if that is long, and reports that the task waits for it. */
    private Optional<OwnedRun> longRun(String suspectKind) {
        waitingSince = waitingSince == null ? clock.nanos() : waitingSince;
        Optional<OwnedRun> run =
                lock.oldestRun().filter(oldest -> clock.hasPassed(oldest.claimedAt() + LONG_RUN.toNanos()));
        run.ifPresent(oldest ->
                health.notice(Finding.Type.ISOLATION_WAITING, describe(suspectKind, oldest), Require.MAX_DURATION));
        return run;
    }

    private boolean beganBeforeWait(OwnedRun run) {
        return waitingSince != null && run.claimedAt() - waitingSince <= 0;
    }

    private String describe(String suspectKind, OwnedRun oldest) {
        String stopped =
                lock.stoppedKinds().stream().sorted().map(Printable::quoted).collect(Collectors.joining(", "));
        return "must run a task of \"%s\" alone, and waits for task %s of \"%s\" to end. Other work goes on%s."
                .formatted(
                        suspectKind,
                        oldest.taskId(),
                        oldest.kind(),
                        stopped.isEmpty() ? "" : ", except that of " + stopped);
    }
}
