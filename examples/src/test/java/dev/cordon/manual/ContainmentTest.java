package dev.cordon.manual;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** For docs/containment.md. */
class ContainmentTest extends Snippets {
    static final TaskKind<Fetch> RENDER = TaskKind.of("render", Fetch.class)
            .poison(PoisonPolicy.defaults()
                    .quarantineAfterFailures(5)
                    .failureCoolDown(Duration.ofHours(1))
                    .giveUpAfterQuarantines(1));

    @Test
    void aTaskThatAlwaysThrowsRestsOnceAndThenFails() {
        long id = queue.enqueue(RENDER.task(homePage)).id();
        queue.worker().handle(RENDER, handler).start();
        test.runsOf(RENDER).fail(new IOException("refused"));

        test.advance(Duration.ofMinutes(30));
        test.assertThat(id).is(TaskState.QUARANTINED).hasAttempts(5);

        test.advance(Duration.ofHours(1));
        test.assertThat(id).is(TaskState.FAILED).hasAttempts(10);
    }
}
