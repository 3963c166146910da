package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Runs the two programs as a reader would. */
class GettingStartedTest {
    @Test
    void theWorkerGreetsUntilItIsStoppedAndTheBatchJobEndsByItself() {
        try (TestDatabase database = TestDatabase.embedded()) {
            try (Supervisor worker = start(Greeter.class, database)) {
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> worker.output().contains("Hello, Ada!"));
                assertThat(worker.isRunning()).isTrue();
                worker.terminate();
            }
            try (Supervisor job = start(GreetAll.class, database)) {
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> !job.exitCodes().isEmpty());
                assertThat(job.exitCodes()).containsExactly(0);
                assertThat(job.output()).contains("3 greeted");
            }
        }
    }

    private static Supervisor start(Class<?> program, TestDatabase database) {
        return Supervisor.of(program)
                .arguments(database.jdbcUrl())
                .maxRestarts(0)
                .start();
    }
}
