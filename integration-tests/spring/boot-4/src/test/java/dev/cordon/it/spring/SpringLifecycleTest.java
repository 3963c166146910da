package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.p6spy.engine.spy.P6DataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.spring.CordonAutoConfiguration;
import dev.cordon.spring.TaskHandler;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.transaction.annotation.Transactional;

class SpringLifecycleTest extends BootTestBase {
    @Test
    void theWorkerStartsOnlyWhenTheApplicationIsReadyAndAgainAfterARestart() throws Exception {
        var context = start(Inbox.class, StartupRunner.class);
        WorkQueue queue = context.getBean(WorkQueue.class);
        BlockingQueue<Letter> letters = context.getBean(Inbox.class).letters;
        assertThat(context.getBean(StartupRunner.class).workersSeen).isZero();
        assertThat(next(letters)).isEqualTo(new Letter("early"));

        try (var child = new AnnotationConfigApplicationContext()) {
            child.setParent(context);
            child.refresh();
        }
        assertThat(queue.workers()).hasSize(1);

        context.stop();
        assertThat(queue.workers()).isEmpty();
        queue.enqueue(letter("while stopped"));
        context.start();
        assertThat(next(letters)).isEqualTo(new Letter("while stopped"));
        assertThat(queue.workers()).hasSize(1);
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void closingDrainsWhileEverythingElseStillRunsAndReturnsUnfinishedTasksToTheQueue() throws Exception {
        // Spring's own limit must not cut the drain short.
        set("cordon.worker.drain-timeout=2s", "spring.lifecycle.timeout-per-shutdown-phase=1ms");
        var context = start(Slow.class, Client.class);
        WorkQueue queue = context.getBean(WorkQueue.class);
        Slow slow = context.getBean(Slow.class);
        HikariDataSource pool = context.getBean(HikariDataSource.class);
        queue.enqueueAll(List.of(letter("finishes"), letter("never finishes")));
        slow.started.await();

        CompletableFuture<Void> closing = CompletableFuture.runAsync(context::close);
        SmartLifecycle worker = slow.worker;
        eventually(() -> assertThat(worker.isRunning()).isFalse());
        slow.mayFinish.countDown();
        closing.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);

        assertThat(column("SELECT concat_ws(' ', state, attempts, interruptions) FROM cordon.tasks ORDER BY id"))
                .containsExactly("succeeded 1 0", "ready 0 0");
        assertThat(column("SELECT id FROM cordon.deaths")).isEmpty();
        assertThat(pool.isClosed()).isTrue();
    }

    @Test
    void byDefaultHandlersLeaveHalfOfThePoolAndTheWorkerTakesNoneOfIt() {
        set("spring.datasource.hikari.maximum-pool-size=8", "cordon.queues.second.enabled=true");
        var context = start(Holder.class);
        WorkQueue queue = context.getBean(WorkQueue.class);
        queue.enqueueAll(IntStream.range(0, 20)
                .mapToObj(i -> letter("").queue(i % 2 == 0 ? "default" : "second"))
                .toList());

        eventually(() -> assertThat(context.getBean(HikariDataSource.class)
                        .getHikariPoolMXBean()
                        .getActiveConnections())
                .isEqualTo(4));
        assertThat(queue.tasks().inState(TaskState.RUNNING).count()).isEqualTo(4);
        context.getBean(Holder.class).release();
    }

    @Test
    void aWorkerReconnectsWhileHandlersHoldTheWholePool() {
        set(
                "spring.datasource.hikari.maximum-pool-size=2",
                "cordon.worker.concurrency=2",
                "cordon.worker.heartbeat=100ms",
                "spring.datasource.hikari.data-source-properties.ApplicationName=" + schema);
        var context = start(Holder.class);
        WorkQueue queue = context.getBean(WorkQueue.class);
        queue.enqueueAll(List.of(letter(""), letter("")));
        Holder holder = context.getBean(Holder.class);
        eventually(() -> assertThat(holder.backends()).hasSize(2));

        String others = "FROM pg_stat_activity WHERE application_name = '%s' AND pid NOT IN (%s)"
                .formatted(schema, String.join(",", holder.backends()));
        List<String> cut = column("SELECT pid " + others);
        assertThat(cut).hasSize(2);
        column("SELECT pg_terminate_backend(pid, 10000) " + others);
        String now = column("SELECT clock_timestamp()").get(0);

        eventually(() -> assertThat(column("SELECT count(*) FROM cordon.worker WHERE heartbeat_at > '" + now + "'"))
                .containsExactly("1"));
        holder.release();
        eventually(() -> assertThat(column("SELECT state || interruptions FROM cordon.tasks"))
                .containsExactly("succeeded0", "succeeded0"));
    }

    @Test
    void theWorkerConnectsAtItsOwnUrlIfItHasOne() {
        set("cordon.worker.url=" + url() + "&ApplicationName=" + schema);
        start(Inbox.class);

        eventually(
                () -> assertThat(column("SELECT pid FROM pg_stat_activity WHERE application_name = '" + schema + "'"))
                        .hasSize(2));
    }

    @ParameterizedTest
    @CsvSource({"cordon.behind-pooler=true, f", "cordon.worker.behind-pooler=true, f", "cordon.behind-pooler=false, t"})
    void aPropertyOverridesPoolerDetection(String property, String holdsLock) {
        set(property);
        start(Inbox.class);

        eventually(() -> assertThat(column("SELECT locked FROM cordon.worker WHERE heartbeat_at > started_at"))
                .containsExactly(holdsLock));
    }

    @Test
    void theWorkersUrlTakesItsUserFromADataSourceThatIsNotHikari() {
        set(
                "spring.datasource.type=" + SimpleDriverDataSource.class.getName(),
                "spring.datasource.username=postgres",
                "cordon.worker.url=" + url().replaceAll("user=\\w+", "ApplicationName=" + schema));
        start(Inbox.class);

        eventually(() -> assertThat(
                        column("SELECT usename FROM pg_stat_activity WHERE application_name = '" + schema + "'"))
                .containsExactly("postgres", "postgres"));
    }

    @Test
    void theWorkersUrlNeedNotSuitTheApplicationsDriver() throws Exception {
        set(
                "spring.datasource.url=" + url().replace("jdbc:", "jdbc:p6spy:"),
                "spring.datasource.driver-class-name=com.p6spy.engine.spy.P6SpyDriver",
                "cordon.worker.url=" + url());
        var context = start(Inbox.class);

        context.getBean(WorkQueue.class).enqueue(letter("hello"));
        assertThat(next(context.getBean(Inbox.class).letters)).isEqualTo(new Letter("hello"));
    }

    @Test
    void theWorkerTakesNoneOfAPoolThatAnotherLibraryHasWrapped() throws Exception {
        var context = start(Inbox.class, Spying.class);
        HikariDataSource pool = context.getBean(DataSource.class).unwrap(HikariDataSource.class);

        assertThat(context.getBean(WorkQueue.class).workers()).hasSize(1);
        eventually(() ->
                assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero());
    }

    @Test
    void aContextThatNoSpringApplicationRunsWorksOnTheDataSourceThatIsNamed() {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(CordonAutoConfiguration.class))
                .withBean("other", DataSource.class, () -> new DriverManagerDataSource("jdbc:none"))
                .withBean("jobs", DataSource.class, database::dataSource)
                .withBean(Inbox.class)
                .withPropertyValues("cordon.schema=" + schema);

        runner.run(context ->
                assertThat(context).getFailure().hasMessageContaining("name the bean in cordon.data-source"));
        runner.withPropertyValues("cordon.data-source=jobs").run(context -> {
            context.getBean(WorkQueue.class).enqueue(letter("hello"));
            assertThat(next(context.getBean(Inbox.class).letters)).isEqualTo(new Letter("hello"));
        });
    }

    static class Spying implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof DataSource pool ? new P6DataSource(pool) : bean;
        }
    }

    static class StartupRunner implements ApplicationRunner {
        @Autowired
        WorkQueue queue;

        int workersSeen = -1;

        @Override
        public void run(ApplicationArguments arguments) {
            queue.enqueue(letter("early"));
            workersSeen = queue.workers().size();
        }
    }

    /** Represents any bean that handlers need and that Spring stops. */
    static class Client implements SmartLifecycle {
        private volatile boolean running;

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }

    static class Slow {
        final CountDownLatch started = new CountDownLatch(2);
        final CountDownLatch mayFinish = new CountDownLatch(1);

        @Autowired
        JdbcTemplate jdbc;

        @Autowired
        Client client;

        @Autowired
        @Qualifier("cordonWorker")
        SmartLifecycle worker;

        @TaskHandler("letter")
        void handle(Letter letter) throws InterruptedException {
            started.countDown();
            (letter.text().equals("finishes") ? mayFinish : new CountDownLatch(1)).await();
            assertThat(client.isRunning()).isTrue();
            jdbc.execute("SELECT 1");
        }
    }

    static class Holder {
        private final CountDownLatch released = new CountDownLatch(1);
        private final List<String> backends = new CopyOnWriteArrayList<>();

        @Autowired
        JdbcTemplate jdbc;

        @Transactional
        @TaskHandler("letter")
        void hold() throws InterruptedException {
            backends.add(jdbc.queryForObject("SELECT pg_backend_pid()", String.class));
            released.await();
        }

        List<String> backends() {
            return backends;
        }

        void release() {
            released.countDown();
        }
    }
}
