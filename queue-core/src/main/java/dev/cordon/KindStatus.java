package dev.cordon;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A kind, with the settings that workers have stored for it. While live workers disagree, it has the safest of their settings,
 * and the queue and {@link Handling} of the newest worker.
 *
 * @param deaths deaths of workers that owned a task of this kind, with its crashes in sandboxes and its stuck runs, since
 *     its last run that ended by itself
 * @param nextProbe for a held kind, when one of its tasks may next be tried
 * @param otherNames its aliases or, if this name is an alias, the kind's own name and its other aliases
 * @param cleanUp the kind that {@linkplain TaskKind#cleanUpWith cleans up} after it
 * @param handling empty if only workers of Cordon 0.1.0 have handled it
 * @param disagreements the settings in which its live workers differ
 */
public record KindStatus(
        String name,
        String queue,
        int maxPayloadBytes,
        PoisonPolicy poison,
        Limits limits,
        State state,
        int deaths,
        Optional<Instant> nextProbe,
        List<String> otherNames,
        Retention retention,
        Optional<String> cleanUp,
        Optional<Handling> handling,
        List<Setting> disagreements) {

    /**
     * The settings that each worker applies to its own runs, whatever other workers have.
     *
     * @param circuitBreaker empty if it has none
     */
    public record Handling(
            Duration timeout,
            Backoff backoff,
            boolean atMostOnce,
            OptionalInt maxRunningPerWorker,
            Optional<Breaker> circuitBreaker) {}

    /** The main settings of a {@linkplain TaskKind#circuitBreaker() circuit breaker}. */
    public record Breaker(float failurePercent, int minimumCalls, Duration openFor) {}

    /** A setting in which workers can differ. */
    public enum Setting {
        QUEUE,
        ALIASES,
        TIMEOUT,
        BACKOFF,
        AT_MOST_ONCE,
        POISON_POLICY,
        LIMITS,
        MAX_RUNNING_PER_WORKER,
        CIRCUIT_BREAKER,
        MAX_PAYLOAD,
        RETENTION,
        CLEAN_UP
    }

    /** How freely a kind's tasks run. One run that ends by itself makes any kind open again. */
    public enum State {
        OPEN,
        /** All of its tasks may kill their workers: its tasks start only alone, one at a time across all workers. */
        ON_TRIAL,
        /** Its tasks keep killing their workers: they wait, and one is tried at growing intervals. */
        HELD
    }
}
