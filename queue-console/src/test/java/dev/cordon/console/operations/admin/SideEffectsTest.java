package dev.cordon.console.operations.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Schedule;
import dev.cordon.TaskChange;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.console.operations.query.FailedTicks;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.testkit.TestQueue;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SideEffectsTest {
    private static final TaskKind<String> POST =
            TaskKind.of("post", String.class).order(KeyOrder.STRICT);

    private final TestQueue queue = TestQueue.inMemory();

    @BeforeEach
    void failEveryTask() {
        queue.worker()
                .handle(POST, (text, run) -> {
                    throw new PermanentFailure("No");
                })
                .start();
    }

    @Test
    void aRetryNamesTheBatchThatItReopens() {
        queue.enqueueBatch(
                Batch.named("news").then(TaskKind.of("report", String.class).task("")),
                List.of(POST.task("").flowKey("a")));
        queue.runDue();

        assertThat(notes(new TaskChange.Retry()))
                .containsExactly("This reopens batch \"news\", whose follow-up will run again.");
    }

    @Test
    void aDeletionNamesTheKeyThatItUnblocks() {
        queue.enqueueAll(Collections.nCopies(2, POST.task("").flowKey("a")));
        queue.runDue();

        assertThat(notes(new TaskChange.Delete()))
                .containsExactly("The later tasks of key \"a\" will then run without task 1.");
    }

    @Test
    void aFailedTickIsFoundByItsSchedule() {
        queue.schedule(
                "daily", Schedule.every(Duration.ofDays(1)), POST.task("").flowKey("a"));
        queue.runDue();

        assertThat(FailedTicks.of(queue)).isEqualTo(Map.of("daily", 1L));
    }

    private List<String> notes(TaskChange change) {
        return new ChangePlan(queue, change, TaskQuery.ALL.withStates(Set.of(TaskState.FAILED)))
                .countWhile(count -> true)
                .notes();
    }
}
