package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;

import com.p6spy.engine.spy.P6DataSource;
import dev.cordon.Batch;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.spring.TaskHandler;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The pool has auto-commit off, so that whatever is written on a connection that nobody commits is lost. */
class SpringOtherDataSourceTest extends BootTestBase {
    private static final String REFUSAL = "not on the queue's DataSource";
    private static final String OWN = "transactionManager";
    private static final String OTHER = "other";

    private ConfigurableApplicationContext context;
    private WorkQueue queue;
    private JdbcTemplate jdbc;

    @ParameterizedTest
    @CsvSource({"Jdbc,''", "HibernateJpa,''", "Jdbc,lazy aware aware", "HibernateJpa,aware lazy", "Jdbc,aware p6spy"})
    void aTaskIsStoredWithATransactionOnTheQueuesDataSourceOrIsRefused(String manager, String proxies) {
        autoConfigure(manager);
        open(proxies, OnOtherManager.class);

        assertThatAnotherTransactionIsRefused();
        in(OTHER, () -> {
            jdbc.execute("SELECT 1");
            in(OWN, () -> enqueue("own inside other"));
            in(OTHER, PROPAGATION_NOT_SUPPORTED, () -> readAndEnqueue("not supported"));
            assertThatThrownBy(() -> enqueue("resumed")).hasMessageContaining(REFUSAL);
        });
        in(OTHER, PROPAGATION_SUPPORTS, () -> readAndEnqueue("supports"));
        in(OWN, () -> {
            jdbc.execute("SELECT 1");
            in(OTHER, () -> enqueue("other inside own"));
        });
        assertThatThrownBy(() -> in(OWN, () -> {
                    jdbc.update("INSERT INTO note VALUES ('rolled back')");
                    enqueue("rolled back");
                    assertThat(queue.overview()).isNotNull();
                    in(OTHER, () -> afterCommit(() -> enqueue("after the inner commit")));
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class);
        in(
                OWN,
                () -> afterCompletion(() -> {
                    in(OWN, () -> enqueue("joined after completion"));
                    in(OTHER, () -> enqueue("other after completion"));
                }));

        assertThat(column("SELECT unique_key FROM cordon.tasks ORDER BY id"))
                .containsExactly(
                        "own inside other", "not supported", "supports", "other inside own", "joined after completion");
        assertThat(column("SELECT text FROM note")).isEmpty();

        long id = queue.enqueue(TaskKind.of("misplaced", Object.class).task("")).id();
        eventually(() ->
                assertThat(queue.find(id).orElseThrow().lastError().orElse("")).contains(REFUSAL));
    }

    @Test
    void aManagerThatIsNotABeanIsJoinedOrRefusedToo() {
        open("", OnOtherManager.class);

        new TransactionTemplate(new DataSourceTransactionManager(database.dataSource()))
                .executeWithoutResult(status ->
                        assertThatThrownBy(() -> readAndEnqueue("other")).hasMessageContaining(REFUSAL));
        new TransactionTemplate(new DataSourceTransactionManager(context.getBean(DataSource.class)))
                .executeWithoutResult(status -> {
                    enqueue("own");
                    afterCommit(() -> enqueue("after the commit"));
                });

        assertThat(column("SELECT unique_key FROM cordon.tasks ORDER BY id"))
                .containsExactly("own", "after the commit");
    }

    @Test
    void aTestQueueRefusesItToo() {
        open("", WithTestQueue.class);

        assertThatAnotherTransactionIsRefused();
        in(OWN, () -> enqueue("own"));

        assertThat(queue.tasks().count()).isOne();
    }

    private void assertThatAnotherTransactionIsRefused() {
        in(OTHER, () -> {
            jdbc.execute("SELECT 1");
            assertThatThrownBy(() -> enqueue("other")).hasMessageContaining(REFUSAL);
            assertThatThrownBy(() -> queue.enqueueBatch(Batch.named("other"), List.of(letter(""))))
                    .hasMessageContaining(REFUSAL);
            assertThatThrownBy(() -> queue.schedule("other", Schedule.every(Duration.ofHours(1)), letter("")))
                    .hasMessageContaining(REFUSAL);
        });
    }

    /** The proxies are named from the innermost. */
    private void open(String proxies, Class<?> bean) {
        sql.execute("CREATE TABLE note (text text)");
        set("spring.datasource.hikari.auto-commit=false");
        context = start(application(OtherManager.class, bean)
                .initializers(it -> it.getBeanFactory().addBeanPostProcessor(new Proxying(proxies))));
        queue = context.getBean(WorkQueue.class);
        jdbc = context.getBean(JdbcTemplate.class);
    }

    private void in(String manager, Runnable work) {
        in(manager, PROPAGATION_REQUIRED, work);
    }

    private void in(String manager, int propagation, Runnable work) {
        var template = new TransactionTemplate(context.getBean(manager, PlatformTransactionManager.class));
        template.setPropagationBehavior(propagation);
        template.executeWithoutResult(status -> work.run());
    }

    private static void afterCommit(Runnable work) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                work.run();
            }
        });
    }

    /** Where a {@code @TransactionalEventListener} runs. Spring logs what it throws. */
    private static void afterCompletion(Runnable work) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                work.run();
            }
        });
    }

    private void readAndEnqueue(String key) {
        jdbc.execute("SELECT 1");
        enqueue(key);
    }

    private void enqueue(String key) {
        queue.enqueue(letter("").uniqueBy(key));
    }

    private record Proxying(String proxies) implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (!(bean instanceof DataSource source)) {
                return bean;
            }
            DataSource wrapped = source;
            for (String proxy : proxies.split(" ", -1)) {
                wrapped = switch (proxy) {
                    case "lazy" -> new LazyConnectionDataSourceProxy(wrapped);
                    case "aware" -> new TransactionAwareDataSourceProxy(wrapped);
                    case "p6spy" -> new P6DataSource(wrapped);
                    default -> wrapped;
                };
            }
            return wrapped;
        }
    }

    static class OtherManager {
        @Bean(defaultCandidate = false)
        PlatformTransactionManager other() {
            return new DataSourceTransactionManager(database.dataSource());
        }
    }

    @AutoConfigureTestQueue
    static class WithTestQueue {}

    static class OnOtherManager {
        @Autowired
        JdbcTemplate jdbc;

        @Transactional(OTHER)
        @TaskHandler("misplaced")
        void handle(Run.InTransaction transaction) {
            jdbc.execute("SELECT 1");
            transaction.complete();
        }
    }
}
