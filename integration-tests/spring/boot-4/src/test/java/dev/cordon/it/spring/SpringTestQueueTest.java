package dev.cordon.it.spring;

import static dev.cordon.it.spring.BootTestBase.LETTER;
import static dev.cordon.it.spring.BootTestBase.letter;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.Enqueued;
import dev.cordon.PermanentFailure;
import dev.cordon.QueueListener;
import dev.cordon.RecurringTask;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.it.spring.BootTestBase.Letter;
import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.spring.Recurring;
import dev.cordon.spring.TaskHandler;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.testkit.TestQueue;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** With no auto-configuration but what the annotation brings, as in a slice. Only the transaction manager has a database. */
@SpringBootTest(
        classes = {SpringTestQueueTest.Post.class, SpringTestQueueTest.Managed.class},
        properties = {"spring.config.name=none", "cordon.kinds.letter.queue=post"})
@AutoConfigureTestQueue
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpringTestQueueTest {
    @Autowired
    TestQueue test;

    @Autowired
    WorkQueue queue;

    @Autowired
    Post post;

    @Autowired
    PlatformTransactionManager manager;

    @BeforeEach
    void forgetEarlierTests() {
        post.seen().clear();
    }

    @RepeatedTest(2)
    void eachTestHasAnEmptyQueueWithTheApplicationsHandlersPropertiesAndSchedules() {
        assertThat(test.tasks().count()).isZero();
        long id =
                queue.enqueue(letter("later").delayedBy(Duration.ofMinutes(90))).id();

        test.advance(Duration.ofHours(2));

        assertThat(post.seen()).containsExactly("01:00", "later", "02:00");
        assertThat(test.find(id).orElseThrow().queue()).isEqualTo("post");
    }

    @Test
    void aRollbackLeavesNoTaskAndUndoesAReplacement() {
        UniqueKey key = UniqueKey.of("key").replacing();
        TransactionTemplate transaction = new TransactionTemplate(manager);
        TransactionTemplate nested = new TransactionTemplate(manager);
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);

        transaction.executeWithoutResult(status -> {
            queue.enqueue(letter("kept").uniqueBy(key));
            nested.executeWithoutResult(savepoint -> {
                queue.enqueue(letter("nested"));
                savepoint.setRollbackOnly();
            });
        });
        transaction.executeWithoutResult(status -> {
            queue.enqueueAll(
                    List.of(letter("rolled back"), letter("replacement").uniqueBy(key)));
            status.setRollbackOnly();
        });
        test.runDue();

        assertThat(test.enqueued(LETTER)).containsExactly(new Letter("kept"));
        assertThat(post.seen()).containsExactly("kept");
    }

    @Test
    void aRollbackUndoesABatchAndWhatWasAddedToOne() {
        Batch batch = Batch.named("import").then(letter("done"));
        TransactionTemplate transaction = new TransactionTemplate(manager);

        transaction.executeWithoutResult(status -> {
            queue.enqueueBatch(batch, List.of(letter("rolled back")));
            status.setRollbackOnly();
        });
        assertThat(queue.batches().find("import")).isEmpty();
        transaction.executeWithoutResult(status -> queue.enqueueBatch(batch, List.of(letter("kept"))));
        transaction.executeWithoutResult(status -> {
            queue.enqueueBatch(batch, List.of(letter("again")));
            queue.enqueue(letter("added").inBatch("import"));
            status.setRollbackOnly();
        });
        assertThat(test.enqueued(LETTER)).containsExactly(new Letter("kept"));
        test.runDue();

        assertThat(post.seen()).containsExactly("kept", "done");
        assertThat(test.tasks().inQueue("post").count()).isEqualTo(2);
        assertThat(queue.batches().find("import").orElseThrow())
                .extracting(BatchStatus::total, BatchStatus::succeeded, BatchStatus::cancelled)
                .containsExactly(1L, 1L, 0L);
    }

    @Test
    void aRollbackUndoesChangesToTasksSchedulesAndBatches() {
        queue.enqueue(letter("cancelled").uniqueBy("cancelled"));
        queue.enqueue(letter("deleted").uniqueBy("deleted"));
        queue.enqueueBatch(Batch.named("import").then(letter("follow-up")), List.of(letter("in the batch")));
        Supplier<List<Object>> state = () -> List.of(
                test.tasks().list(10), test.batches().list(10), test.schedules().list("", 10));
        List<Object> before = state.get();

        new TransactionTemplate(manager).executeWithoutResult(status -> {
            queue.tasks().withUniqueKey("letter", "cancelled").cancel();
            assertThat(queue.enqueue(letter("rolled back").uniqueBy("cancelled"))
                            .isDuplicate())
                    .isFalse();
            queue.tasks().withUniqueKey("letter", "deleted").delete();
            queue.batches().cancel("import");
            queue.schedules().delete("chime");
            status.setRollbackOnly();
        });

        assertThat(state.get()).isEqualTo(before);
        assertThat(queue.enqueueAll(
                        List.of(letter("").uniqueBy("cancelled"), letter("").uniqueBy("deleted"))))
                .allMatch(Enqueued::isDuplicate);
        test.advance(Duration.ofHours(1));
        assertThat(post.seen()).containsExactly("cancelled", "deleted", "in the batch", "follow-up", "01:00");
    }

    @Test
    void aRollbackUndoesANewScheduleAndAChangeToOne() {
        Schedule daily = Schedule.every(Duration.ofDays(1));
        test.schedule("kept", daily, letter("as before").queue("post"));

        new TransactionTemplate(manager).executeWithoutResult(status -> {
            queue.scheduleAll(List.of(
                    RecurringTask.of("new", daily, letter("rolled back")),
                    RecurringTask.of("kept", daily, letter("changed"))));
            queue.schedule("kept", Schedule.every(Duration.ofMinutes(1)), letter("changed again"));
            status.setRollbackOnly();
        });

        assertThat(test.schedules().find("new")).isEmpty();
        assertThat(test.schedules().find("kept").orElseThrow().schedule()).isEqualTo(daily);
        test.advance(Duration.ofMinutes(5));
        assertThat(post.seen()).containsExactly("as before");
    }

    @RepeatedTest(2)
    @Transactional
    void aTransactionalTestLeavesTheNextItsSchedules() {
        assertThat(test.schedules().find("chime")).isPresent();
    }

    @RepeatedTest(2)
    void theApplicationsListenersReceiveAFinalFailure() {
        queue.enqueue(letter("refused"));

        test.runDue();

        assertThat(post.seen()).containsExactly("refused", "heard of letter");
    }

    @Test
    void aCompletionThatRollsBackIsRetried() {
        long id = queue.enqueue(letter("fails once")).id();
        test.advance(Duration.ofMinutes(1));

        assertThat(post.seen()).containsExactly("fails once", "fails once");
        assertThat(test.find(id).orElseThrow().state()).isEqualTo(TaskState.SUCCEEDED);
    }

    @Test
    void aCheckedExceptionRollsBackWhatTheHandlerEnqueued() {
        queue.enqueue(TaskKind.of("forward", Object.class).task(""));
        test.runDue();

        assertThat(post.seen()).containsExactly("forward");
        assertThat(test.enqueued(LETTER)).isEmpty();
    }

    @Test
    void theTestsClockEndsTheWaitOfAnOpenBreaker() {
        queue.enqueue(Post.FLAKY.task(""));

        test.advance(Duration.ofMinutes(9));
        assertThat(post.seen()).containsExactly("flaky");
        test.advance(Duration.ofMinutes(2));
        assertThat(post.seen()).containsExactly("flaky", "flaky");
    }

    @Test
    @Transactional
    void aTransactionalTestRunsWhatItEnqueued() {
        long id = queue.enqueue(letter("uncommitted")).id();
        test.runDue();

        assertThat(test.find(id).orElseThrow().state()).isEqualTo(TaskState.SUCCEEDED);
    }

    static class Post {
        static final TaskKind<String> FLAKY = TaskKind.of("flaky", String.class)
                .circuitBreaker(CircuitBreakerConfig.custom()
                        .minimumNumberOfCalls(1)
                        .waitDurationInOpenState(Duration.ofMinutes(10))
                        .build());

        private final List<String> seen = new ArrayList<>();

        @Autowired
        WorkQueue queue;

        @TaskHandler("flaky")
        void flaky(Run run) {
            seen.add("flaky");
            if (run.attempt() == 1) {
                throw new IllegalStateException("once");
            }
        }

        @Transactional
        @TaskHandler("forward")
        void forward() throws IOException {
            seen.add("forward");
            queue.enqueue(letter("forwarded"));
            throw new IOException("forward");
        }

        @Transactional
        @TaskHandler("letter")
        void deliver(Letter letter, Run run, Run.InTransaction transaction) {
            seen.add(letter.text());
            if (letter.text().equals("refused")) {
                throw new PermanentFailure("No such address");
            }
            transaction.complete();
            if (letter.text().equals("fails once") && run.attempt() == 1) {
                throw new IllegalStateException("once");
            }
        }

        @Recurring(cron = "@hourly")
        @TaskHandler("chime")
        void chime(Run run) {
            seen.add(run.fireTime()
                    .orElseThrow()
                    .atZone(ZoneOffset.UTC)
                    .toLocalTime()
                    .toString());
        }

        List<String> seen() {
            return seen;
        }
    }

    @EnableTransactionManagement
    @SpringBootConfiguration
    static class Managed {
        @Bean
        QueueListener pager(Post post, WorkQueue needed) {
            return new QueueListener() {
                @Override
                public void onFinalFailure(TaskTrouble task) {
                    post.seen().add("heard of " + task.kind());
                }
            };
        }

        @Bean
        PlatformTransactionManager transactionManager() {
            return new DataSourceTransactionManager(TestDatabase.shared().dataSource());
        }
    }
}
