package dev.cordon.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.Finding;
import dev.cordon.TaskKind;
import dev.cordon.WaitReason;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OpenBreakerTest {
    @Test
    void anOpenBreakerIsANoticeAndAReasonToWait() {
        TaskKind<String> call = TaskKind.of("call", String.class)
                .circuitBreaker(CircuitBreakerConfig.custom()
                        .slidingWindowSize(2)
                        .minimumNumberOfCalls(2)
                        .waitDurationInOpenState(Duration.ofHours(1))
                        .build());
        try (TestQueue queue = TestQueue.inMemory()) {
            queue.worker()
                    .handle(call, (text, run) -> {
                        throw new IllegalStateException("It is down");
                    })
                    .start();
            queue.enqueueAll(List.of(call.task("a"), call.task("b")));
            queue.advance(Duration.ofMinutes(1));
            long id = queue.enqueue(call.task("c")).id();

            assertThat(queue.whyWaiting(id)).extracting(WaitReason::type).containsExactly(WaitReason.Type.BREAKER_OPEN);
            assertThat(queue.overview().findings())
                    .extracting(Finding::type, Finding::severity, Finding::kind)
                    .contains(tuple(Finding.Type.BREAKER_OPEN, Finding.Severity.NOTICE, Optional.of("call")));
        }
    }
}
