package dev.cordon.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Retention;
import dev.cordon.TaskKind;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ActivityReportingTest {
    private static final TaskKind<String> PING =
            TaskKind.of("ping", String.class).retention(Retention.none());
    private static final Duration HOUR = Duration.ofHours(1);

    private final TestQueue queue = TestQueue.inMemory();

    @AfterEach
    void close() {
        queue.close();
    }

    @Test
    void aRunIsReportedAFewSecondsAfterItEndsAndLeavesTheWindowLater() {
        queue.runsOf(PING).take(Duration.ofSeconds(2));
        queue.worker().handle(PING, (text, run) -> {}).start();
        queue.enqueue(PING.task("a"));

        queue.advance(Duration.ofSeconds(4));
        assertThat(queue.activity("ping", HOUR).runs()).isZero();
        queue.advance(Duration.ofMinutes(30));
        assertThat(queue.activity("ping", HOUR).runTimes().orElseThrow().median())
                .isEqualTo(Duration.ofSeconds(2));
        assertThat(queue.activity("ping", Duration.ofMinutes(29)).runs()).isZero();
    }

    @Test
    void aDeathLosesOnlyTheRunsSinceTheLastReport() {
        queue.worker()
                .handle(PING.atMostOnce(), (text, run) -> {
                    if (text.equals("crash")) {
                        Crash.now();
                    }
                })
                .start();
        for (String text : List.of("reported", "lost", "crash", "reported")) {
            queue.enqueue(PING.task(text));
            queue.advance(Duration.ofSeconds(text.equals("lost") ? 2 : 60));
        }

        assertThat(queue.activity("ping", HOUR).runs()).isEqualTo(2);
    }
}
