package dev.cordon.worker.run;

import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.state.WorkerSettings;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.internal.CircuitBreakerStateMachine;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a worker's circuit breakers. They decide what is claimed, so a task that they block uses up no attempt. */
public final class CircuitBreakers {
    private static final Logger log = LoggerFactory.getLogger(CircuitBreakers.class);
    private static final Permit NO_BREAKER = new Permit(null);

    /** By each name and alias of the kinds that have a breaker. */
    private final Map<String, CircuitBreaker> breakers = new HashMap<>();

    public CircuitBreakers(WorkerSettings settings, MonotonicClock clock) {

        Map<String, CircuitBreaker> byKind = new HashMap<>();
        settings.bindings()
                .forEach((name, binding) -> binding.kind()
                        .circuitBreaker()
                        .ifPresent(config -> breakers.put(
                                name,
                                byKind.computeIfAbsent(binding.kind().name(), kind -> create(kind, config, clock)))));
    }

    /** Whether one more task of the kind may start now. */
    public boolean admits(String kind) {
        CircuitBreaker breaker = breakers.get(kind);
        if (breaker == null) {
            return true;
        }
        // This call also lets an open breaker become half-open.
        boolean admitted = breaker.tryAcquirePermission();
        if (admitted) {
            breaker.releasePermission();
        }
        return admitted;
    }

    /** Whether no breaker blocks its kind now. */
    public boolean admitAll() {
        return breakers.keySet().stream().allMatch(this::admits);
    }

    /** The kinds whose breakers are open, and not yet half-open. */
    public List<String> openKinds() {
        return breakers.values().stream()
                .filter(breaker -> breaker.getState() == CircuitBreaker.State.OPEN)
                .map(CircuitBreaker::getName)
                .distinct()
                .sorted()
                .toList();
    }

    Permit permit(HandlerBinding<?> binding) {
        CircuitBreaker breaker = breakers.get(binding.kind().name());
        return breaker == null ? NO_BREAKER : new Permit(breaker);
    }

    /** Whether the kind has a closed breaker, or none. */
    public boolean isClosed(String kind) {
        CircuitBreaker breaker = breakers.get(kind);
        return breaker == null || breaker.getState() == CircuitBreaker.State.CLOSED;
    }

    private static CircuitBreaker create(String kind, CircuitBreakerConfig config, MonotonicClock clock) {
        CircuitBreaker breaker = withClock(kind, config, new BreakerClock(clock));
        breaker.getEventPublisher()
                .onStateTransition(event -> log.warn(
                        "The circuit breaker of \"{}\" is {}.",
                        kind,
                        event.getStateTransition().getToState()));
        return breaker;
    }

    /**
     * An application's BOM chooses the version of Resilience4j, and Spring Cloud's has 2.2. That version takes the clock
     * in a constructor. Later ones have removed the constructor, and take the clock in the configuration.
     */
    private static CircuitBreaker withClock(String kind, CircuitBreakerConfig config, Clock clock) {
        try {
            return CircuitBreakerStateMachine.class
                    .getConstructor(String.class, CircuitBreakerConfig.class, Clock.class)
                    .newInstance(kind, config, clock);
        } catch (NoSuchMethodException laterVersion) {
            return CircuitBreaker.of(
                    kind, CircuitBreakerConfig.from(config).clock(clock).build());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Resilience4j could not create the circuit breaker of " + kind, e);
        }
    }

    /** Reports one run's result to its breaker, once. It reports no duration, since a healthy task may take hours. */
    static final class Permit {
        private final @Nullable CircuitBreaker breaker;
        private final AtomicBoolean reported = new AtomicBoolean();

        private final boolean wasClosed;
        private final boolean granted;

        private Permit(@Nullable CircuitBreaker breaker) {
            this.breaker = breaker;
            this.wasClosed = breaker != null && breaker.getState() == CircuitBreaker.State.CLOSED;
            this.granted = breaker == null || breaker.tryAcquirePermission();
        }

        /** Whether the breaker has opened since the task was asked for, so that it must not start. */
        boolean isWithdrawn() {
            return !granted || (breaker != null && wasClosed && breaker.getState() != CircuitBreaker.State.CLOSED);
        }

        void report(HandlerResult result) {
            report(result.outcome() == RunOutcome.SUCCEEDED, result.breakerFailure());
        }

        void timedOut() {
            report(false, new TimeoutException());
        }

        private void report(boolean succeeded, @Nullable Throwable failure) {
            if (breaker == null || !granted || reported.getAndSet(true)) {
                return;
            }
            if (succeeded) {
                breaker.onSuccess(0, TimeUnit.NANOSECONDS);
            } else if (failure != null) {
                breaker.onError(0, TimeUnit.NANOSECONDS, failure);
            } else if (!wasClosed) {
                breaker.releasePermission();
            }
        }
    }

    private static final class BreakerClock extends Clock {
        private final MonotonicClock clock;
        private final long origin;

        BreakerClock(MonotonicClock clock) {
            this.clock = clock;
            this.origin = clock.nanos();
        }

        @Override
        public Instant instant() {
            return Instant.EPOCH.plus(clock.since(origin));
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }
}
