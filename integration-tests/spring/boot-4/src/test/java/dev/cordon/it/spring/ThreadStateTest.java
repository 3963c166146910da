package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskKind;
import dev.cordon.testkit.TestQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** It needs no Spring, but a logger that has an MDC. */
class ThreadStateTest {
    @Test
    void aRunSeesNothingThatItsThreadHeldBeforeAndLeavesNothingBehind() {
        TestQueue queue = TestQueue.inMemory();
        TaskKind<String> kind = TaskKind.of("tenant", String.class);
        List<Set<String>> seen = new ArrayList<>();
        queue.worker()
                .handle(kind, (tenant, run) -> {
                    seen.add(MDC.getCopyOfContextMap().keySet());
                    MDC.put("tenant", tenant);
                    Thread.currentThread().setName(tenant);
                    Thread.currentThread().setContextClassLoader(null);
                })
                .start();
        queue.enqueueAll(List.of(kind.task("a"), kind.task("b")));
        String name = Thread.currentThread().getName();

        try (var unused = MDC.putCloseable("test", "own")) {
            queue.runDue();

            assertThat(MDC.getCopyOfContextMap()).containsOnlyKeys("test");
        }
        assertThat(seen).containsExactly(Set.of("taskId", "taskKind"), Set.of("taskId", "taskKind"));
        assertThat(Thread.currentThread().getName()).isEqualTo(name);
        assertThat(Thread.currentThread().getContextClassLoader()).isNotNull();
    }
}
