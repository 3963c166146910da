package dev.cordon.spring.config;

import dev.cordon.Backoff;
import dev.cordon.Bulk;
import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.TaskKind;
import dev.cordon.util.Require;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code cordon.kinds.<name>}. Each one that is set overrides the setting of the same name in the
 * {@link TaskKind}.
 *
 * @param queue The queue that its tasks go to.
 * @param timeout How long a run may take.
 * @param maxPayloadBytes The largest encoded payload.
 * @param atMostOnce Whether a run that does not succeed ends its task.
 * @param aliases Its former names.
 * @param maxRunning How many of its tasks may run at once, on all workers together.
 * @param maxRunningPerKey How many tasks with one flow key may run at once, on all workers together.
 * @param maxRunningPerWorker How many of its tasks one worker may own at once.
 * @param rateLimit How many runs may start in a period, on all workers together.
 * @param rateLimitPerKey The same, for each flow key.
 * @param order The order among tasks with one flow key.
 * @param backoff How long a task waits after a failure.
 * @param poison When a task is quarantined.
 * @param retention How much history is kept.
 * @param circuitBreaker Setting any of these gives the kind a breaker.
 * @param bulk The size of the calls of its bulk handler.
 */
public record KindProperties(
        @Nullable String queue,
        @Nullable Duration timeout,
        @Nullable DataSize maxPayloadBytes,
        @Nullable Boolean atMostOnce,
        @Nullable List<String> aliases,
        @Nullable Integer maxRunning,
        @Nullable Integer maxRunningPerKey,
        @Nullable Integer maxRunningPerWorker,
        @Nullable Rate rateLimit,
        @Nullable Rate rateLimitPerKey,
        @Nullable KeyOrder order,
        @Nullable BackoffSettings backoff,
        @DefaultValue Poison poison,
        @DefaultValue RetentionSettings retention,
        @Nullable Breaker circuitBreaker,
        @Nullable BulkSettings bulk) {

    public <T> TaskKind<T> applyTo(TaskKind<T> declared, String prefix) {
        return new PropertyOverrides<>(prefix, declared)
                .with("queue", queue, TaskKind::queue)
                .with("timeout", timeout, TaskKind::timeout)
                .with("max-payload-bytes", maxPayloadBytes, KindProperties::capped)
                .with("at-most-once", atMostOnce, KindProperties::atMostOnce)
                .with("aliases", aliases, KindProperties::aliased)
                .with("max-running", maxRunning, TaskKind::maxRunning)
                .with("max-running-per-key", maxRunningPerKey, TaskKind::maxRunningPerKey)
                .with("max-running-per-worker", maxRunningPerWorker, TaskKind::maxRunningPerWorker)
                .with(
                        "rate-limit",
                        rateLimit,
                        (kind, rate) -> rate.over(kind.limits().rateLimit(), kind::rateLimit))
                .with(
                        "rate-limit-per-key",
                        rateLimitPerKey,
                        (kind, rate) -> rate.over(kind.limits().rateLimitPerKey(), kind::rateLimitPerKey))
                .with("order", order, TaskKind::order)
                .with("backoff", backoff, (kind, waits) -> kind.backoff(waits.applyTo(kind.backoff())))
                .within("poison", TaskKind::poison, TaskKind::poison, poison::applyTo)
                .within("retention", TaskKind::retention, TaskKind::retention, retention::applyTo)
                .with("circuit-breaker", circuitBreaker, (kind, breaker) -> breaker.applyTo(kind, prefix))
                .value();
    }

    public Bulk applyTo(Bulk declared, String prefix) {
        return bulk == null ? declared : bulk.applyTo(new PropertyOverrides<>(prefix + ".bulk", declared));
    }

    public boolean hasBulkSettings() {
        return bulk != null;
    }

    private static <T> TaskKind<T> capped(TaskKind<T> kind, DataSize size) {
        return kind.maxPayloadBytes((int) Require.between("The size", size.toBytes(), 1, Integer.MAX_VALUE - 1));
    }

    private static <T> TaskKind<T> atMostOnce(TaskKind<T> kind, boolean enabled) {
        if (kind.isAtMostOnce() && !enabled) {
            throw new IllegalArgumentException(
                    "the code declares that this work must not be repeated, and a property cannot override that.");
        }
        return enabled ? kind.atMostOnce() : kind;
    }

    private static <T> TaskKind<T> aliased(TaskKind<T> kind, List<String> names) {
        // A kind's own name is not stored as an alias, so this also works for an empty list.
        return kind.aliases(kind.name(), names.toArray(String[]::new));
    }

    /**
     * See {@link Limits.Rate}. Give both, unless the kind has a rate already.
     *
     * @param starts How many runs may start in any interval as long as the period.
     * @param period The length of that interval.
     */
    record Rate(@Nullable Integer starts, @Nullable Duration period) {
        private <K> K over(Optional<Limits.Rate> declared, BiFunction<Integer, Duration, K> limit) {
            Supplier<Limits.Rate> rest = () -> declared.orElseThrow(() ->
                    new IllegalArgumentException("it needs both starts and period, as in starts=10 and period=1s."));
            return limit.apply(
                    starts == null ? rest.get().starts() : starts,
                    period == null ? rest.get().period() : period);
        }
    }

    /**
     * See {@link Backoff}.
     *
     * @param first The wait after the first failure, which then doubles.
     * @param max The longest wait.
     * @param jitter The share of each wait, from 0 to 1, that may be taken off at random.
     */
    record BackoffSettings(
            @Nullable Duration first,
            @Nullable Duration max,
            @Nullable Double jitter) {
        private Backoff applyTo(Backoff backoff) {
            return new Backoff(
                    Objects.requireNonNullElse(first, backoff.first()),
                    Objects.requireNonNullElse(max, backoff.max()),
                    Objects.requireNonNullElse(jitter, backoff.jitter()));
        }
    }

    /**
     * See {@link Bulk}.
     *
     * @param maxItems The most tasks in one call.
     * @param maxWait How long a call that is not full waits for more tasks.
     * @param maxBytes The encoded size of a call's payloads together.
     */
    record BulkSettings(
            @Nullable Integer maxItems,
            @Nullable Duration maxWait,
            @Nullable DataSize maxBytes) {
        private Bulk applyTo(PropertyOverrides<Bulk> declared) {
            return declared.with(
                            "max-items", maxItems, (bulk, items) -> new Bulk(items, bulk.maxWait(), bulk.maxBytes()))
                    .with("max-wait", maxWait, Bulk::maxWait)
                    .with("max-bytes", maxBytes, (bulk, size) -> bulk.maxBytes(size.toBytes()))
                    .value();
        }
    }

    /** See {@link PoisonPolicy}. */
    record Poison(
            @Nullable Integer quarantineAfterFailures,
            @Nullable Duration failureCoolDown,
            @Nullable Integer quarantineAfterInterruptions,
            @Nullable Duration interruptionCoolDown,
            @Nullable Integer giveUpAfterQuarantines) {
        private PropertyOverrides<PoisonPolicy> applyTo(PropertyOverrides<PoisonPolicy> policy) {
            return policy.with(
                            "quarantine-after-failures", quarantineAfterFailures, PoisonPolicy::quarantineAfterFailures)
                    .with("failure-cool-down", failureCoolDown, PoisonPolicy::failureCoolDown)
                    .with(
                            "quarantine-after-interruptions",
                            quarantineAfterInterruptions,
                            PoisonPolicy::quarantineAfterInterruptions)
                    .with("interruption-cool-down", interruptionCoolDown, PoisonPolicy::interruptionCoolDown)
                    .with("give-up-after-quarantines", giveUpAfterQuarantines, PoisonPolicy::giveUpAfterQuarantines);
        }
    }

    /** See {@link Retention}. */
    record RetentionSettings(
            @Nullable Duration maxAge,
            @Nullable Long maxCount,
            @Nullable DataSize maxBytes) {
        private PropertyOverrides<Retention> applyTo(PropertyOverrides<Retention> retention) {
            return retention
                    .with("max-age", maxAge, Retention::maxAge)
                    .with("max-count", maxCount, Retention::maxCount)
                    .with("max-bytes", maxBytes, (kept, size) -> kept.maxBytes(size.toBytes()));
        }
    }

    /** See Resilience4j's {@link CircuitBreakerConfig}. */
    record Breaker(
            @Nullable Float failureRateThreshold,
            @Nullable Integer slidingWindowSize,
            @Nullable Integer minimumNumberOfCalls,
            @Nullable Duration waitDurationInOpenState,
            @Nullable Integer permittedNumberOfCallsInHalfOpenState) {
        private <T> TaskKind<T> applyTo(TaskKind<T> kind, String prefix) {
            var declared = CircuitBreakerConfig.from(kind.circuitBreaker().orElseGet(CircuitBreakerConfig::ofDefaults));
            return kind.circuitBreaker(new PropertyOverrides<>(prefix + ".circuit-breaker", declared)
                    .with(
                            "failure-rate-threshold",
                            failureRateThreshold,
                            CircuitBreakerConfig.Builder::failureRateThreshold)
                    .with("sliding-window-size", slidingWindowSize, CircuitBreakerConfig.Builder::slidingWindowSize)
                    .with(
                            "minimum-number-of-calls",
                            minimumNumberOfCalls,
                            CircuitBreakerConfig.Builder::minimumNumberOfCalls)
                    .with(
                            "wait-duration-in-open-state",
                            waitDurationInOpenState,
                            CircuitBreakerConfig.Builder::waitDurationInOpenState)
                    .with(
                            "permitted-number-of-calls-in-half-open-state",
                            permittedNumberOfCallsInHalfOpenState,
                            CircuitBreakerConfig.Builder::permittedNumberOfCallsInHalfOpenState)
                    .value()
                    .build());
        }
    }
}
