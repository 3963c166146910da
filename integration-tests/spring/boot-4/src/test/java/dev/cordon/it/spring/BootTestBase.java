package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.spring.TaskHandler;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Starts real applications, each test's with a schema for Cordon and another for itself. These tests are compiled and
 * run under Boot 3 and Boot 4, so they name no class that moved between them.
 */
abstract class BootTestBase {
    static final TestDatabase database = TestDatabase.shared();
    static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Parts of the names of auto-configurations. The class path has far more than most tests want. */
    private static final String BASICS =
            "Aop|PropertyPlaceholder|Lifecycle|DataSource(TransactionManager)?|JdbcTemplate|Transaction|Jackson";

    static final String JPA = "HibernateJpa";

    final String schema = database.newSchema();
    final String ownSchema = database.newSchema();
    final JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(url()));

    private final List<ConfigurableApplicationContext> started = new ArrayList<>();
    private final List<String> properties = new ArrayList<>();
    private String autoConfigurations = BASICS;

    record Letter(String text) {}

    static final TaskKind<Letter> LETTER = TaskKind.of("letter", Letter.class);

    @EnableAutoConfiguration
    static class Application {}

    /** Keeps what it is sent. */
    static class Inbox {
        final BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();

        @TaskHandler("letter")
        void receive(Letter letter) {
            letters.add(letter);
        }
    }

    @BeforeEach
    void createOwnSchema() {
        sql.execute("CREATE SCHEMA " + ownSchema);
    }

    @AfterEach
    void closeApplications() {
        started.forEach(ConfigurableApplicationContext::close);
    }

    final String url() {
        return database.jdbcUrl() + (database.jdbcUrl().contains("?") ? "&" : "?") + "currentSchema=" + ownSchema;
    }

    final void set(String... more) {
        properties.addAll(List.of(more));
    }

    final void autoConfigure(String pattern) {
        autoConfigurations += "|" + pattern;
    }

    final ConfigurableApplicationContext start(Class<?>... beans) {
        return start(application(beans));
    }

    final ConfigurableApplicationContext start(SpringApplicationBuilder application) {
        ConfigurableApplicationContext context = application.run();
        started.add(context);
        return context;
    }

    final SpringApplicationBuilder application(Class<?>... beans) {
        String unwanted = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> !name.matches(".*\\.(" + autoConfigurations + "|Cordon.*)AutoConfiguration"))
                .collect(Collectors.joining(","));
        return new SpringApplicationBuilder(Application.class)
                .sources(beans)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .properties(
                        "spring.main.banner-mode=off",
                        "spring.config.name=none",
                        "spring.autoconfigure.exclude=" + unwanted,
                        "spring.datasource.url=" + url(),
                        "spring.datasource.hikari.minimum-idle=1",
                        "cordon.schema=" + schema)
                .properties(properties.toArray(String[]::new));
    }

    final void assertRefused(Class<?> bean, String... words) {
        assertThatThrownBy(() -> start(bean)).satisfies(failure -> {
            StringBuilder messages = new StringBuilder();
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                messages.append(cause.getMessage()).append('\n');
            }
            assertThat(messages).contains(words);
        });
    }

    final List<String> column(String query) {
        return sql.queryForList(query.replace("cordon.", schema + "."), String.class);
    }

    static void eventually(ThrowingRunnable assertion) {
        await().pollInterval(Duration.ofMillis(10)).atMost(TIMEOUT).untilAsserted(assertion);
    }

    static TaskStatus awaitState(WorkQueue queue, long id, TaskState state) {
        eventually(() -> assertThat(queue.find(id).orElseThrow().state()).isEqualTo(state));
        return queue.find(id).orElseThrow();
    }

    static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
        return Objects.requireNonNull(queue.poll(TIMEOUT.toSeconds(), TimeUnit.SECONDS), "Nothing came");
    }

    static Task<Letter> letter(String text) {
        return LETTER.task(new Letter(text));
    }
}
