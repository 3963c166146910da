package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Backoff;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** For docs/moving.md. */
class MovingTest extends Snippets {
    record Sweep() {}

    static final TaskKind<Sweep> SWEEP = TaskKind.of("sweep", Sweep.class)
            .backoff(Backoff.fixed(Duration.ofMinutes(5)))
            .poison(PoisonPolicy.defaults().quarantineAfterFailures(4).giveUpAfterQuarantines(0)); // 4 tries

    @Test
    void aTaskFailsAfterItsFourTriesOrByDefaultAfterFortyInAboutNineteenHours() {
        long sweep = queue.enqueue(SWEEP.task(new Sweep())).id();
        long fetch = queue.enqueue(FETCH.task(homePage)).id();
        queue.worker()
                .handle(SWEEP, (payload, run) -> {})
                .handle(FETCH, handler)
                .start();
        test.runsOf(SWEEP).fail(new IOException("refused"));
        test.runsOf(FETCH).fail(new IOException("refused"));

        test.advance(Duration.ofHours(18));
        test.assertThat(sweep).is(TaskState.FAILED).hasAttempts(4);
        test.assertThat(fetch).is(TaskState.QUARANTINED);

        test.advance(Duration.ofHours(2));
        test.assertThat(fetch).is(TaskState.FAILED).hasAttempts(40);
    }

    @Test
    void aTaskThatIsCopiedAgainAfterItRanDoesNotRunTwice() {
        queue.worker().handle(FETCH, handler).start();

        for (int day = 0; day < 3; day++) {
            copy("17", homePage, tomorrow);
            test.advance(Duration.ofDays(1));
        }

        assertThat(crawler.visited).hasSize(1);
    }

    private void copy(String oldId, Fetch payload, Instant dueAt) {
        UniqueKey once = UniqueKey.of("moved:" + oldId).heldAfterEnd(Duration.ofDays(7));
        queue.enqueue(FETCH.task(payload).runAt(dueAt).uniqueBy(once));
    }
}
