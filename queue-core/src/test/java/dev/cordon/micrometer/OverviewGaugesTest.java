package dev.cordon.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Overview;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OverviewGaugesTest {
    private static final Overview OVERVIEW = new Overview(
            Instant.EPOCH,
            3,
            Optional.empty(),
            List.of(),
            0,
            0,
            0,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Optional.empty());

    @Test
    @Timeout(30)
    void aReadThatHangsDelaysNoScrapeAndSoonCountsAsFailed() throws InterruptedException {
        MockClock clock = new MockClock();
        SimpleMeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
        Semaphore begun = new Semaphore(0);
        Semaphore answers = new Semaphore(1);
        Supplier<Overview> source = () -> {
            begun.release();
            answers.acquireUninterruptibly();
            return OVERVIEW;
        };

        try (var gauges = OverviewGauges.start(source, registry, Duration.ofMillis(1), Tags.empty())) {
            begun.acquire(2);
            assertThat(registry.get("cordon.recent.deaths").gauge().value()).isEqualTo(3);

            clock.add(Duration.ofMinutes(1));
            assertThat(registry.get("cordon.recent.deaths").gauge().value()).isNaN();
            assertThat(registry.get("cordon.overview.up").gauge().value()).isZero();
        } finally {
            answers.release();
        }
    }

    @Test
    @Timeout(30)
    void aSlowReadIsFollowedByALongerPause() throws InterruptedException {
        MockClock clock = new MockClock();
        Semaphore clockReads = new Semaphore(0);
        SimpleMeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, new Clock() {
            @Override
            public long wallTime() {
                return clock.wallTime();
            }

            @Override
            public long monotonicTime() {
                clockReads.release();
                return clock.monotonicTime();
            }
        });
        Semaphore reads = new Semaphore(0);
        Supplier<Overview> source = () -> {
            clock.add(Duration.ofSeconds(5));
            reads.release();
            return OVERVIEW;
        };

        try (var gauges = OverviewGauges.start(source, registry, Duration.ofMillis(1), Tags.empty())) {
            clockReads.acquire(20);
            assertThat(reads.drainPermits()).isEqualTo(1);

            clock.add(Duration.ofSeconds(50));
            reads.acquire();
        }
    }
}
