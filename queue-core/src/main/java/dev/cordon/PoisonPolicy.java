package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;

/**
 * When a task is quarantined, and for how long. Failures and interruptions have separate budgets, and lead to the same
 * quarantine. Start from {@link #defaults()}.
 */
public record PoisonPolicy(
        int quarantineAfterFailures,
        Duration failureCoolDown,
        int quarantineAfterInterruptions,
        Duration interruptionCoolDown,
        int giveUpAfterQuarantines) {

    /** The greatest value of {@link #quarantineAfterInterruptions(int)}. */
    public static final int MAX_INTERRUPTIONS = 30;

    public PoisonPolicy {
        Require.between("quarantineAfterFailures", quarantineAfterFailures, 1, Integer.MAX_VALUE);
        Require.positive("failureCoolDown", failureCoolDown);
        Require.between("quarantineAfterInterruptions", quarantineAfterInterruptions, 2, MAX_INTERRUPTIONS);
        Require.positive("interruptionCoolDown", interruptionCoolDown);
        Require.between("giveUpAfterQuarantines", giveUpAfterQuarantines, 0, Integer.MAX_VALUE);
    }

    /** Six hours after ten failures, 24 hours after three interruptions, and three quarantines at most. */
    public static PoisonPolicy defaults() {
        return new PoisonPolicy(10, Duration.ofHours(6), 3, Duration.ofHours(24), 3);
    }

    /** Quarantines a task after this many runs that threw or timed out. */
    public PoisonPolicy quarantineAfterFailures(int failures) {
        return new PoisonPolicy(
                failures, failureCoolDown, quarantineAfterInterruptions, interruptionCoolDown, giveUpAfterQuarantines);
    }

    /** How long a quarantine for failures lasts. The task then has a fresh budget of failures. */
    public PoisonPolicy failureCoolDown(Duration coolDown) {
        return new PoisonPolicy(
                quarantineAfterFailures,
                coolDown,
                quarantineAfterInterruptions,
                interruptionCoolDown,
                giveUpAfterQuarantines);
    }

    /**
     * Quarantines a task after this many runs in a row were cut off by a death, the last while it ran alone. It is a
     * suspect from the interruption before. At least 2, since the first death does not distinguish it from the worker's
     * other tasks.
     */
    public PoisonPolicy quarantineAfterInterruptions(int interruptions) {
        return new PoisonPolicy(
                quarantineAfterFailures, failureCoolDown, interruptions, interruptionCoolDown, giveUpAfterQuarantines);
    }

    /** How long a quarantine for interruptions lasts. The task then gets one run, alone. */
    public PoisonPolicy interruptionCoolDown(Duration coolDown) {
        return new PoisonPolicy(
                quarantineAfterFailures,
                failureCoolDown,
                quarantineAfterInterruptions,
                coolDown,
                giveUpAfterQuarantines);
    }

    /** A task that has been through this many quarantines ends {@code failed} instead of entering another. */
    public PoisonPolicy giveUpAfterQuarantines(int quarantines) {
        return new PoisonPolicy(
                quarantineAfterFailures,
                failureCoolDown,
                quarantineAfterInterruptions,
                interruptionCoolDown,
                quarantines);
    }
}
