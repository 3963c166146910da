package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.Batch;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.spring.TaskHandler;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class SpringTransactionsTest extends BootTestBase {
    private static final Schedule HOURLY = Schedule.every(Duration.ofHours(1));

    private ConfigurableApplicationContext context;
    private WorkQueue queue;
    private JdbcTemplate jdbc;

    @ParameterizedTest
    @CsvSource({"jdbc,true", "jdbc,false", "jpa,true", "jpa,false"})
    void aTaskCommitsOrRollsBackWithTheCurrentTransaction(String manager, boolean autoCommit) {
        if (manager.equals("jpa")) {
            autoConfigure(JPA);
        }
        set("spring.datasource.hikari.auto-commit=" + autoCommit);
        open(Listener.class);
        assertThat(context.getBean(PlatformTransactionManager.class).getClass().getSimpleName())
                .startsWithIgnoringCase(manager);

        enqueue("no transaction");
        transaction().executeWithoutResult(status -> {
            save("committed");
            enqueue("committed");
            assertThat(keys()).doesNotContain("committed");
        });
        assertThatThrownBy(() -> transaction().executeWithoutResult(status -> {
                    save("thrown");
                    enqueue("thrown");
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class);
        transaction().executeWithoutResult(status -> {
            enqueue("outer");
            transaction(PROPAGATION_REQUIRES_NEW).executeWithoutResult(inner -> enqueue("requires new"));
            transaction(PROPAGATION_NOT_SUPPORTED).executeWithoutResult(inner -> enqueue("not supported"));
            enqueue("outer again");
            status.setRollbackOnly();
        });
        transaction(PROPAGATION_SUPPORTS).executeWithoutResult(status -> {
            jdbc.execute("SELECT 1");
            enqueue("supports");
        });
        transaction().executeWithoutResult(status -> {
            enqueue("before commit");
            context.publishEvent(new Letter("event after commit"));
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    enqueue("callback after commit");
                    assertThat(keys()).contains("callback after commit");
                }
            });
        });
        transaction().executeWithoutResult(status -> {
            context.publishEvent(new Letter("event after rollback"));
            status.setRollbackOnly();
        });

        assertThat(keys())
                .containsExactly(
                        "no transaction",
                        "committed",
                        "requires new",
                        "not supported",
                        "supports",
                        "before commit",
                        "callback after commit",
                        "event after commit",
                        "event after rollback");
        assertThat(column("SELECT text FROM note")).containsExactly("committed");
        assertThatBatchesJoinTheTransactionToo();
        assertThatSchedulesJoinTheTransactionToo();
        assertThatChangesJoinTheTransactionToo();
        assertThat(context.getBean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections())
                .isZero();
    }

    @Test
    void aRollbackToASavepointRemovesItsTasksAndBadInputLeavesTheTransactionUsable() {
        open();
        transaction().executeWithoutResult(status -> {
            transaction(PROPAGATION_NESTED).executeWithoutResult(nested -> {
                enqueue("nested");
                nested.setRollbackOnly();
            });
            assertThatThrownBy(() -> queue.enqueue(letter("x".repeat(2 << 20))))
                    .isInstanceOf(PayloadTooLargeException.class);
            enqueue("kept");
        });
        assertThat(keys()).containsExactly("kept");
    }

    @Test
    void aTransactionThatCannotStoreTheTaskIsRefusedWithTheFix() {
        open();
        TransactionTemplate readOnly = transaction();
        readOnly.setReadOnly(true);
        readOnly.executeWithoutResult(status -> {
            assertThatThrownBy(() -> enqueue("read only")).hasMessageContainingAll("read-only", "REQUIRES_NEW");
            assertThatThrownBy(() -> queue.schedule("read only", HOURLY, letter("")))
                    .hasMessageContaining("read-only");
            assertThatThrownBy(() -> queue.tasks().cancel()).hasMessageContaining("read-only");
            assertThat(queue.tasks().count()).isZero();
            jdbc.execute("SELECT 1");
        });
        new TransactionTemplate(new DataSourceTransactionManager(database.dataSource()))
                .executeWithoutResult(status -> {
                    assertThatThrownBy(() -> enqueue("foreign")).hasMessageContaining("cordon.data-source");
                    jdbc.execute("SELECT 1");
                    assertThatThrownBy(() -> enqueue("foreign")).hasMessageContaining("cordon.data-source");
                });
        assertThat(keys()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(classes = {TransactionAwareWrapper.class, Deferring.class})
    void aProxiedDataSourceJoinsTooAndTheQueuesOwnCallsCommitNothingOfTheCallers(Class<?> proxy) {
        open(proxy);
        transaction().executeWithoutResult(status -> {
            save("rolled back");
            enqueue("rolled back");
            assertThat(queue.tasks().count()).isZero();
            status.setRollbackOnly();
        });
        transaction().executeWithoutResult(status -> enqueue("committed"));
        assertThat(keys()).containsExactly("committed");
        assertThat(column("SELECT text FROM note")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Jdbc", JPA})
    void aTransactionalHandlerCommitsItsWritesWithItsSuccessOrNeither(String manager) {
        autoConfigure(manager);
        set("cordon.kinds.letter.backoff.first=1ms");
        open(NoteWriter.class);

        long retried = queue.enqueue(letter("fails once")).id();
        long completed = queue.enqueue(letter("throws after its commit")).id();

        assertThat(awaitState(queue, retried, TaskState.SUCCEEDED).attempts()).isEqualTo(2);
        assertThat(awaitState(queue, completed, TaskState.SUCCEEDED).attempts()).isEqualTo(1);
        assertThat(column("SELECT text FROM note")).containsExactlyInAnyOrder("fails once", "throws after its commit");

        long leaking =
                queue.enqueue(TaskKind.of("leaking", String.class).task("")).id();
        eventually(
                () -> assertThat(queue.find(leaking).orElseThrow().lastError().orElse(""))
                        .contains("Make the handler @Transactional"));
    }

    private void assertThatChangesJoinTheTransactionToo() {
        TaskSelection keyed = queue.tasks().withUniqueKey("letter", "committed");
        transaction().executeWithoutResult(status -> {
            assertThat(keyed.cancel().count()).isEqualTo(1);
            assertThat(queue.batches().cancel("import")).isTrue();
            status.setRollbackOnly();
        });
        assertThat(queue.tasks().inState(TaskState.CANCELLED).count()).isZero();
        assertThat(queue.batches().find("import").orElseThrow().cancelledAt()).isEmpty();

        transaction().executeWithoutResult(status -> {
            keyed.cancel();
            enqueue("committed");
        });
        assertThat(column("SELECT state FROM cordon.tasks WHERE unique_key = 'committed' ORDER BY id"))
                .containsExactly("cancelled", "ready");
    }

    private void assertThatBatchesJoinTheTransactionToo() {
        Batch batch = Batch.named("import").then(letter("done"));
        transaction().executeWithoutResult(status -> {
            queue.enqueueBatch(batch, List.of(letter("rolled back")));
            status.setRollbackOnly();
        });
        transaction().executeWithoutResult(status -> {
            assertThat(queue.enqueueBatch(batch, List.of(letter("first"))).created())
                    .isTrue();
            queue.enqueue(letter("second").inBatch("import"));
            assertThat(column("SELECT name FROM cordon.batches")).isEmpty();
        });
        assertThat(queue.batches().find("import").orElseThrow().total()).isEqualTo(2);
        assertThat(queue.tasks().containing("rolled back").count()).isZero();
    }

    private void assertThatSchedulesJoinTheTransactionToo() {
        transaction().executeWithoutResult(status -> {
            queue.schedule("rolled back", HOURLY, letter(""));
            status.setRollbackOnly();
        });
        transaction().executeWithoutResult(status -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    queue.schedule("late", HOURLY, letter(""));
                    queue.schedules().pause("late");
                }
            });
            assertThat(queue.schedule("kept", HOURLY, letter(""))).isTrue();
            assertThat(queue.schedules().find("kept")).isEmpty();
            assertThat(queue.schedules().pause("kept")).isTrue();
        });
        transaction().executeWithoutResult(status -> {
            queue.schedule("kept", Schedule.every(Duration.ofDays(1)), letter(""));
            assertThat(queue.schedules().delete("late")).isTrue();
            status.setRollbackOnly();
        });

        assertThat(queue.schedules().list("", 10))
                .extracting(ScheduleStatus::name, ScheduleStatus::schedule, ScheduleStatus::paused)
                .containsExactly(tuple("kept", HOURLY, true), tuple("late", HOURLY, true));
    }

    static class NoteWriter {
        @Autowired
        JdbcTemplate jdbc;

        @Transactional
        @TaskHandler("letter")
        void file(Letter letter, Run run, Run.InTransaction transaction) {
            jdbc.update("INSERT INTO note VALUES (?)", letter.text());
            transaction.complete();
            if (letter.text().equals("fails once") && run.attempt() == 1) {
                throw new IllegalStateException("once");
            }
            if (letter.text().equals("throws after its commit")) {
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        throw new IllegalStateException("too late");
                    }
                });
            }
        }

        @TaskHandler("leaking")
        void leaking(Run.InTransaction transaction) {
            transaction.complete();
        }
    }

    static class Listener {
        @Autowired
        WorkQueue queue;

        @TransactionalEventListener(phase = TransactionPhase.AFTER_COMPLETION)
        void on(Letter event) {
            queue.enqueue(letter("").uniqueBy(event.text()));
        }
    }

    static class TransactionAwareWrapper implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof DataSource pool ? new TransactionAwareDataSourceProxy(pool) : bean;
        }
    }

    static class Deferring implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof DataSource pool ? new LazyConnectionDataSourceProxy(pool) : bean;
        }
    }

    private void open(Class<?>... beans) {
        sql.execute("CREATE TABLE note (text text)");
        context = start(beans);
        queue = context.getBean(WorkQueue.class);
        jdbc = context.getBean(JdbcTemplate.class);
    }

    private TransactionTemplate transaction() {
        return transaction(TransactionDefinition.PROPAGATION_REQUIRED);
    }

    private TransactionTemplate transaction(int propagation) {
        TransactionTemplate template = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        template.setPropagationBehavior(propagation);
        return template;
    }

    private void save(String text) {
        jdbc.update("INSERT INTO note VALUES (?)", text);
    }

    private void enqueue(String key) {
        queue.enqueue(letter("").uniqueBy(key));
    }

    private List<String> keys() {
        return column("SELECT unique_key FROM cordon.tasks ORDER BY id");
    }
}
