package dev.cordon.testkit;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

class QueueExtensionTest {
    static final TaskKind<String> MAIL = TaskKind.of("mail", String.class);
    static final List<WorkQueue> used = new ArrayList<>();

    abstract static class EachTest {
        long id;

        @BeforeEach
        void enqueueOne(WorkQueue queue) {
            id = queue.enqueue(MAIL.task("hello")).id();
            used.add(queue);
        }

        @RepeatedTest(2)
        void hasAQueueOfItsOwn(WorkQueue queue) throws InterruptedException {
            assertThat(queue.tasks().count()).isEqualTo(1);
            queue.worker().handle(MAIL, (mail, run) -> {}).runUntilIdle();
            TaskAssert.assertThat(queue, id).is(TaskState.SUCCEEDED);
        }
    }

    @Nested
    @ExtendWith(QueueExtension.class)
    class InMemory extends EachTest {
        @Test
        void hasAFakeClock(TestQueue test) {
            test.worker().handle(MAIL, (mail, run) -> Crash.now()).start();
            test.advance(ofHours(1));
            test.assertThat(id).is(TaskState.QUARANTINED);
        }
    }

    @Nested
    class OnPostgres extends EachTest {
        @RegisterExtension
        final QueueExtension queues = QueueExtension.onPostgres();
    }

    @AfterAll
    static void everyQueueWasClosed() {
        assertThat(used)
                .isNotEmpty()
                .allSatisfy(queue -> assertThatIllegalStateException()
                        .isThrownBy(() ->
                                queue.worker().handle(MAIL, (mail, run) -> {}).start()));
    }
}
