package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.Snooze;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.spring.TaskHandler;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Each handler writes a row with the name of its kind. */
class SpringHandlerRollbackTest extends BootTestBase {
    private WorkQueue queue;

    @ParameterizedTest
    @ValueSource(strings = {"Jdbc", JPA})
    void anyExceptionRollsBackAHandlersTransactionAndOtherTransactionsKeepSpringsRules(String manager) {
        set("spring.aop.proxy-target-class=" + manager.equals(JPA));
        var context = open(manager, Failing.class, Annotated.class, Implementation.class, Service.class);

        for (String kind : List.of(
                "checked",
                "class-level",
                "meta",
                "jakarta",
                "interface",
                "delegated",
                "joined",
                "permanent",
                "other-rule",
                "left-open",
                "no-rollback-for",
                "dont-rollback-on")) {
            enqueue(kind);
        }
        long snoozed = enqueue("snooze");
        for (String kind : List.of("caught-inside", "caught-outside")) {
            awaitState(queue, enqueue(kind), TaskState.SUCCEEDED);
        }
        awaitState(queue, snoozed, TaskState.DELAYED);
        eventually(() -> assertThat(column("SELECT id FROM cordon.tasks WHERE last_error IS NOT NULL"))
                .hasSize(12));

        assertThat(rows())
                .containsExactlyInAnyOrder(
                        "no-rollback-for", "dont-rollback-on", "caught-inside", "requires-new", "caught-outside");
        assertThat(column("SELECT last_error FROM cordon.tasks WHERE kind = 'left-open'")
                        .get(0))
                .contains("left a transaction open");

        assertThatThrownBy(context.getBean(Failing.class)::checked).isInstanceOf(IOException.class);
        assertThat(rows()).containsOnlyOnce("checked");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Jdbc", JPA})
    void aRunThatIsToldToStopCommitsOnlyWhatItHasCompletedOrCheckpointed(String manager) throws Exception {
        set(
                "cordon.worker.concurrency=9",
                "spring.datasource.hikari.maximum-pool-size=12",
                "cordon.worker.heartbeat=100ms",
                "cordon.worker.drain-timeout=1ms",
                "cordon.kinds.timed-out.timeout=500ms",
                "cordon.kinds.timed-out.backoff.first=1m");
        var context = open(manager, Stopped.class, Waiting.class, TwoManagers.class);
        List<Long> ids = Stream.of(
                        "cancelled",
                        "timed-out",
                        "interrupted",
                        "drained",
                        "template",
                        "early-checkpoint",
                        "late-checkpoint",
                        "completed")
                .map(this::enqueue)
                .toList();
        assertThat(context.getBean(Waiting.class).handlers.tryAcquire(8, TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                .isTrue();

        queue.tasks().withId(ids.get(0)).cancel();
        awaitState(queue, ids.get(0), TaskState.CANCELLED);
        eventually(() ->
                assertThat(queue.find(ids.get(1)).orElseThrow().lastError()).isPresent());
        context.close();

        assertThat(rows()).containsExactlyInAnyOrder("late-checkpoint", "completed");
    }

    private ConfigurableApplicationContext open(String manager, Class<?>... beans) {
        autoConfigure(manager);
        sql.execute("CREATE TABLE note (text text)");
        var context = start(beans);
        queue = context.getBean(WorkQueue.class);
        return context;
    }

    private long enqueue(String kind) {
        return queue.enqueue(TaskKind.of(kind, Object.class).task("")).id();
    }

    private List<String> rows() {
        return column("SELECT DISTINCT text FROM note");
    }

    abstract static class Writer {
        @Autowired
        JdbcTemplate jdbc;

        void write(String text) {
            jdbc.update("INSERT INTO note VALUES (?)", text);
        }

        void writeAndFail(String text) throws IOException {
            write(text);
            throw new IOException(text);
        }
    }

    @Transactional
    @Retention(RetentionPolicy.RUNTIME)
    @interface UnitOfWork {}

    static class Failing extends Writer {
        @Autowired
        Service service;

        @Autowired
        PlatformTransactionManager manager;

        @Transactional
        @TaskHandler("checked")
        void checked() throws IOException {
            writeAndFail("checked");
        }

        @UnitOfWork
        @TaskHandler("meta")
        void meta() throws IOException {
            writeAndFail("meta");
        }

        @jakarta.transaction.Transactional
        @TaskHandler("jakarta")
        void jakarta() throws IOException {
            writeAndFail("jakarta");
        }

        @TaskHandler("delegated")
        void delegated(Run.InTransaction transaction) throws IOException {
            service.fail("delegated");
            transaction.complete();
        }

        @Transactional
        @TaskHandler("joined")
        void joined() throws IOException {
            service.fail("joined");
        }

        @Transactional
        @TaskHandler("permanent")
        void permanent() {
            write("permanent");
            throw new PermanentFailure("permanent");
        }

        @Transactional
        @TaskHandler("snooze")
        void snooze() {
            write("snooze");
            throw new Snooze(Duration.ofHours(1));
        }

        @Transactional(noRollbackFor = FileNotFoundException.class)
        @TaskHandler("other-rule")
        void otherRule() throws IOException {
            writeAndFail("other-rule");
        }

        @TaskHandler("left-open")
        void leftOpen() {
            manager.getTransaction(TransactionDefinition.withDefaults());
            write("left-open");
        }

        @Transactional(noRollbackFor = Exception.class)
        @TaskHandler("no-rollback-for")
        void noRollbackFor() throws IOException {
            writeAndFail("no-rollback-for");
        }

        @jakarta.transaction.Transactional(dontRollbackOn = IOException.class)
        @TaskHandler("dont-rollback-on")
        void dontRollbackOn() throws IOException {
            writeAndFail("dont-rollback-on");
        }

        @Transactional
        @TaskHandler("caught-inside")
        void caughtInside(Run.InTransaction transaction) {
            assertThatThrownBy(() -> service.fail("caught-inside")).isInstanceOf(IOException.class);
            assertThatThrownBy(() -> service.failAlone("requires-new")).isInstanceOf(IOException.class);
            transaction.complete();
        }

        @TaskHandler("caught-outside")
        void caughtOutside() {
            assertThatThrownBy(() -> service.fail("caught-outside")).isInstanceOf(IOException.class);
        }
    }

    @Transactional
    static class Annotated extends Writer {
        @TaskHandler("class-level")
        public void handle() throws IOException {
            writeAndFail("class-level");
        }
    }

    interface Contract {
        @Transactional
        void handle() throws IOException;
    }

    static class Implementation extends Writer implements Contract {
        @Override
        @TaskHandler("interface")
        public void handle() throws IOException {
            writeAndFail("interface");
        }
    }

    static class Service extends Writer {
        @Transactional
        void fail(String text) throws IOException {
            writeAndFail(text);
        }

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void failAlone(String text) throws IOException {
            writeAndFail(text);
        }
    }

    static class TwoManagers {
        /** Not a default candidate, so that Boot still adds its own. */
        @Bean(defaultCandidate = false)
        PlatformTransactionManager named(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }
    }

    static class Waiting {
        final Semaphore handlers = new Semaphore(0);

        void untilInterrupted() throws InterruptedException {
            handlers.release();
            new CountDownLatch(1).await();
        }

        void untilStopped() {
            assertThatThrownBy(this::untilInterrupted).isInstanceOf(InterruptedException.class);
        }
    }

    static class Stopped extends Writer {
        @Autowired
        Waiting waiting;

        @Autowired
        TransactionTemplate template;

        @Transactional
        @TaskHandler("cancelled")
        void cancelled() {
            write("cancelled");
            waiting.untilStopped();
        }

        @Transactional
        @TaskHandler("timed-out")
        void timedOut() {
            write("timed-out");
            waiting.untilStopped();
        }

        @Transactional("named")
        @TaskHandler("interrupted")
        void interrupted(Run.InTransaction transaction) throws InterruptedException {
            write("interrupted");
            waiting.untilInterrupted();
            transaction.complete();
        }

        @Transactional("named")
        @TaskHandler("drained")
        void drained() {
            write("drained");
            waiting.untilStopped();
        }

        @TaskHandler("template")
        void template(Run.InTransaction transaction) {
            template.executeWithoutResult(status -> {
                write("template");
                waiting.untilStopped();
            });
        }

        @Transactional
        @TaskHandler("early-checkpoint")
        void earlyCheckpoint(Run.InTransaction transaction) {
            transaction.checkpoint(0);
            write("early-checkpoint");
            waiting.untilStopped();
        }

        @Transactional
        @TaskHandler("late-checkpoint")
        void lateCheckpoint(Run.InTransaction transaction) {
            write("late-checkpoint");
            waiting.untilStopped();
            transaction.checkpoint(1);
        }

        @Transactional
        @TaskHandler("completed")
        void completed(Run.InTransaction transaction) {
            write("completed");
            transaction.complete();
            waiting.untilStopped();
        }
    }
}
