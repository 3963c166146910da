package dev.cordon.console.operations.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.TaskChange;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.testkit.TestQueue;
import org.junit.jupiter.api.Test;

class RetryConflictTest {
    private static final TaskKind<String> APPLY =
            TaskKind.of("apply", String.class).order(KeyOrder.STRICT);

    @Test
    void aRetryThatIsRefusedSaysWhatToDo() {
        try (TestQueue queue = TestQueue.inMemory()) {
            queue.worker()
                    .handle(APPLY, (change, run) -> {
                        if (change.equals("bad")) {
                            throw new PermanentFailure("It broke");
                        }
                    })
                    .start();
            long failed = queue.enqueue(APPLY.task("bad").flowKey("account").uniqueBy("key"))
                    .id();
            queue.runDue();
            long later = queue.enqueue(APPLY.task("good").flowKey("account").uniqueBy("key"))
                    .id();

            BulkChange retry = new BulkChange(
                    new ChangePlan(queue, new TaskChange.Retry(), TaskQuery.ALL).countWhile(count -> true));
            retry.applyWhile(changed -> true);

            assertThat(retry.summary())
                    .contains(
                            "Skipped 1 task: another task has its unique key", "enqueue it as a new task", "delete it");
            queue.runDue();
            queue.assertThat(later).is(TaskState.READY);

            queue.tasks().withId(failed).delete();
            queue.runDue();
            queue.assertThat(later).is(TaskState.SUCCEEDED);
        }
    }
}
