package dev.cordon.worker;

import dev.cordon.worker.process.MonotonicClock;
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

/** A worker's circuit breakers. They decide what is claimed, so a task that they turn away spends nothing. */
final class Breakers {
    private static final Logger log = LoggerFactory.getLogger(Breakers.class);
    private static final Permit UNGUARDED = new Permit(null);

    private final List<String> kinds;

    /** By every name of each guarded kind. */
    private final Map<String, CircuitBreaker> breakers = new HashMap<>();

    Breakers(WorkerSettings settings, MonotonicClock ticker) {
        kinds = settings.scope().kinds();
        Map<String, CircuitBreaker> byKind = new HashMap<>();
        settings.bindings()
                .forEach((name, binding) -> binding.kind()
                        .circuitBreaker()
                        .ifPresent(config -> breakers.put(
                                name,
                                byKind.computeIfAbsent(binding.kind().name(), kind -> create(kind, config, ticker)))));
    }

    /** The kinds that may be claimed freely. */
    List<String> closed() {
        return breakers.isEmpty()
                ? kinds
                : kinds.stream().filter(this::isClosed).toList();
    }

    /** The kinds whose breakers are not closed. */
    List<String> tripped() {
        return breakers.isEmpty()
                ? List.of()
                : breakers.keySet().stream()
                        .filter(kind -> !isClosed(kind))
                        .sorted()
                        .toList();
    }

    /** Whether one more task of the kind may start now. */
    boolean admits(String kind) {
        CircuitBreaker breaker = breakers.get(kind);
        if (breaker == null) {
            return true;
        }
        // Asking is also what lets an open breaker turn half-open.
        boolean admitted = breaker.tryAcquirePermission();
        if (admitted) {
            breaker.releasePermission();
        }
        return admitted;
    }

    Permit permit(Binding<?> binding) {
        CircuitBreaker breaker = breakers.get(binding.kind().name());
        return breaker != null && breaker.tryAcquirePermission() ? new Permit(breaker) : UNGUARDED;
    }

    private boolean isClosed(String kind) {
        CircuitBreaker breaker = breakers.get(kind);
        return breaker == null || breaker.getState() == CircuitBreaker.State.CLOSED;
    }

    private static CircuitBreaker create(String kind, CircuitBreakerConfig config, MonotonicClock ticker) {
        CircuitBreaker breaker = withClock(kind, config, new TickerClock(ticker));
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

    /** One run's report to its breaker, made once. Durations are left out, since a task may rightly take hours. */
    static final class Permit {
        private final @Nullable CircuitBreaker breaker;
        private final AtomicBoolean settled = new AtomicBoolean();

        private Permit(@Nullable CircuitBreaker breaker) {
            this.breaker = breaker;
        }

        void settle(Result result) {
            report(result.outcome() == Outcome.SUCCEEDED, result.fault());
        }

        void timedOut() {
            report(false, new TimeoutException());
        }

        private void report(boolean succeeded, @Nullable Throwable fault) {
            if (breaker == null || settled.getAndSet(true)) {
                return;
            }
            if (succeeded) {
                breaker.onSuccess(0, TimeUnit.NANOSECONDS);
            } else if (fault != null) {
                breaker.onError(0, TimeUnit.NANOSECONDS, fault);
            } else {
                breaker.releasePermission();
            }
        }
    }

    private static final class TickerClock extends Clock {
        private final MonotonicClock ticker;
        private final long origin;

        TickerClock(MonotonicClock ticker) {
            this.ticker = ticker;
            this.origin = ticker.nanos();
        }

        @Override
        public Instant instant() {
            return Instant.EPOCH.plus(ticker.since(origin));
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
