package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.cordon.Backoff;
import dev.cordon.KeyOrder;
import dev.cordon.PayloadCodec;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.Schedules;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.spring.PostgresQueueCustomizer;
import dev.cordon.spring.Recurring;
import dev.cordon.spring.TaskHandler;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.UrlResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.util.ReflectionTestUtils;

class SpringPropertiesTest extends BootTestBase {
    @Test
    void propertiesOverrideAKindsBeanForPublishersAndWorkersAlike() {
        set(
                "cordon.kinds.letter.queue=post",
                "cordon.kinds.letter.max-payload-bytes=1KB",
                "cordon.kinds.letter.timeout=50ms",
                "cordon.kinds.letter.circuit-breaker.wait-duration-in-open-state=5s");
        WorkQueue queue = start(Declared.class, Sleeper.class).getBean(WorkQueue.class);

        for (TaskKind<Letter> kind : List.of(LETTER, Declared.KIND)) {
            TaskStatus task =
                    awaitState(queue, queue.enqueue(kind.task(new Letter(""))).id(), TaskState.QUARANTINED);
            assertThat(task.queue()).isEqualTo("post");
            assertThat(task.lastError().orElseThrow()).contains("50 ms");
        }
        assertThatThrownBy(() -> queue.enqueue(letter("x".repeat(1024)))).isInstanceOf(PayloadTooLargeException.class);
        assertThat(queue.find(queue.enqueue(letter("").queue("own")).id())
                        .orElseThrow()
                        .queue())
                .isEqualTo("own");
    }

    @Test
    void everySettingOfAKindHasAProperty() {
        set(Stream.of(
                        "queue=post",
                        "timeout=2m",
                        "max-payload-bytes=2KB",
                        "at-most-once=true",
                        "aliases=note,memo",
                        "max-running=13",
                        "max-running-per-key=14",
                        "max-running-per-worker=15",
                        "rate-limit.starts=16",
                        "rate-limit.period=17s",
                        "rate-limit-per-key.starts=18",
                        "order=skip-stuck",
                        "backoff.first=3s",
                        "backoff.max=4m",
                        "backoff.jitter=0.25",
                        "poison.quarantine-after-failures=5",
                        "poison.failure-cool-down=6m",
                        "poison.quarantine-after-interruptions=7",
                        "poison.interruption-cool-down=8m",
                        "poison.give-up-after-quarantines=9",
                        "retention.max-age=10m",
                        "retention.max-count=11",
                        "retention.max-bytes=12B")
                .map(setting -> "cordon.kinds.letter." + setting)
                .toArray(String[]::new));
        Object bound = start(RateLimited.class).getBean("cordon-dev.cordon.spring.config.CordonProperties");
        Object properties =
                ReflectionTestUtils.<Map<String, ?>>invokeMethod(bound, "kinds").get("letter");

        TaskKind<Letter> applied = ReflectionTestUtils.invokeMethod(properties, "applyTo", RateLimited.KIND, "");
        assertThat(applied)
                .isEqualTo(LETTER.queue("post")
                        .timeout(Duration.ofMinutes(2))
                        .maxPayloadBytes(2048)
                        .atMostOnce()
                        .aliases("note", "memo")
                        .maxRunning(13)
                        .maxRunningPerKey(14)
                        .maxRunningPerWorker(15)
                        .rateLimit(16, Duration.ofSeconds(17))
                        .rateLimitPerKey(18, Duration.ofSeconds(19))
                        .order(KeyOrder.SKIP_STUCK)
                        .backoff(new Backoff(Duration.ofSeconds(3), Duration.ofMinutes(4), 0.25))
                        .poison(new PoisonPolicy(5, Duration.ofMinutes(6), 7, Duration.ofMinutes(8), 9))
                        .retention(new Retention(Duration.ofMinutes(10), 11, 12)));
    }

    @Test
    void aConstantBesideItsHandlerCountsAndOneThatNoWorkerWouldSeeIsRefused() {
        WorkQueue queue = start(Charges.class, Inbox.class).getBean(WorkQueue.class);

        awaitState(queue, queue.enqueue(Charges.CHARGE.task(1)).id(), TaskState.FAILED);
        assertThatThrownBy(() -> queue.enqueue(LETTER.atMostOnce().task(new Letter(""))))
                .hasMessageContainingAll("Inbox.receive would not apply", "as a bean");
    }

    @Test
    void aPayloadOfAnotherClassThanTheHandlersIsRefusedButPlainJsonIsNot() throws Exception {
        var context = start(Inbox.class);
        WorkQueue queue = context.getBean(WorkQueue.class);

        assertThatThrownBy(
                        () -> queue.enqueue(TaskKind.of("letter", Parcel.class).task(new Parcel("Rome", null, 1))))
                .hasMessageContainingAll("Letter", "Parcel", "the kind's own class");
        queue.enqueue(TaskKind.of("letter", Map.class).task(Map.of("text", "hi")));
        assertThat(next(context.getBean(Inbox.class).letters)).isEqualTo(new Letter("hi"));
    }

    @Test
    void anAnnotationsDurationNeedsAUnitToo() {
        set("cordon.schema=" + MISTAKES, "sweep.interval=6");
        assertRefused(Chores.class, "@Recurring", "6 has no unit");
    }

    @Test
    void namesWithPunctuationAreReachedByBracketsAndByEnvironmentVariablesWhichWin() {
        StandardEnvironment environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource(
                        "test-systemEnvironment",
                        Map.of("CORDON_KINDS_SENDMAIL_QUEUE", "bulk-mail", "CORDON_QUEUES_BULKMAIL_CONCURRENCY", "2")));
        set(
                "cordon.kinds.send-mail.queue=other",
                "cordon.kinds[pdf.render].queue=pdf",
                "cordon.queues.pdf.enabled=false",
                "cordon.queues.extra.concurrency=1");
        WorkQueue queue =
                start(application(Punctuated.class).environment(environment)).getBean(WorkQueue.class);

        assertThat(queue.workers().get(0).queues()).containsExactlyInAnyOrder("bulk-mail", "extra");
    }

    @Test
    void anEnqueueOnlyNodeStartsNoWorkerAndOpensNoConnectionsForOne() {
        set("cordon.worker.enabled=false", "cordon.worker.url=" + url() + "&ApplicationName=" + schema);
        WorkQueue queue = start(Inbox.class).getBean(WorkQueue.class);

        assertThat(queue.find(queue.enqueue(letter("")).id()).orElseThrow().state())
                .isEqualTo(TaskState.READY);
        assertThat(queue.workers()).isEmpty();
        assertThat(column("SELECT pid FROM pg_stat_activity WHERE application_name = '" + schema + "'"))
                .isEmpty();
    }

    @Test
    void cordonCanBeTurnedOff() {
        set("cordon.enabled=false");
        assertThat(start(Inbox.class).getBeanNamesForType(WorkQueue.class)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cordon.kinds.letter.timeout=0s                               | cordon.kinds.letter.timeout | from 1 ms
            cordon.kinds.other.poison.quarantine-after-interruptions=1   | cordon.kinds.other.poison.quarantine-after-interruptions | from 2 to 30
            cordon.kinds.letter.timeout=30                               | cordon.kinds.letter.timeout | 30 has no unit
            cordon.worker.drain-timeout=${unset:20}                      | cordon.worker.drain-timeout | 20 has no unit
            cordon.kinds.letter.timout=1s                                | cordon.kinds.letter.timout  | unbound
            cordon.kinds.letter.rate-limit.starts=5                      | cordon.kinds.letter.rate-limit | both starts and period
            cordon.worker.concurrency=0                                  | cordon.worker.concurrency   | from 1 to
            cordon.worker.lease=2s                                       | lease                       | at least 3 s
            cordon.worker.url=app                                        | cordon.worker.url           | jdbc:postgresql://
            cordon.sandbox.heap=256MB                                    | cordon.sandbox.heap         | like 128m
            cordon.sandbox.processes=0                                   | cordon.sandbox.processes    | from 1 to
            cordon.sandbox.jvm-options=-Xmx1g                            | cordon.sandbox.jvm-options  | heap setting
            cordon.sandbox.max-argument-bytes=5GB                        | cordon.sandbox.max-argument-bytes | from 1 to
            cordon.schema=My Queue                                       | cordon.schema               | lower-case
            cordon.data-source=jobs                                      | No DataSource bean is named | cordon.data-source
            cordon.schedules.letter.every=1h                             | cordon.schedules.letter     | needs a payload
            cordon.schedules.nightly.cron=@daily                         | cordon.schedules.nightly    | has no @TaskHandler
            """)
    void aBadValueStopsStartUpAndIsNamed(String property, String name, String fix) {
        set("cordon.schema=" + MISTAKES, property);
        assertRefused(Inbox.class, name, fix);
    }

    private static final String MISTAKES = database.newSchema();

    @Test
    void schedulesComeFromAnnotationsAndPropertiesWhichOverrideOrRemoveThem() throws Exception {
        set(
                "sweep.interval=6h",
                "cordon.schedules.greeting.kind=letter",
                "cordon.schedules.greeting.after-each-run=1h",
                "cordon.schedules.greeting.payload={\"text\": \"good morning\"}");
        var context = start(Chores.class, Inbox.class);
        Schedules schedules = context.getBean(WorkQueue.class).schedules();

        assertThat(next(context.getBean(Inbox.class).letters)).isEqualTo(new Letter("good morning"));
        assertThat(next(context.getBean(Chores.class).fired)).isPresent();
        assertThat(schedules.find("sweep").orElseThrow().schedule()).isEqualTo(Schedule.every(Duration.ofHours(6)));
        assertThat(schedules.find("rome").orElseThrow().schedule())
                .isEqualTo(Schedule.cron("30 2 * * *", ZoneId.of("Europe/Rome")).skippingMissed());
        context.close();

        set("cordon.schedules.rome.every=2h", "cordon.schedules.sweep.enabled=false");
        schedules = start(Chores.class, Inbox.class).getBean(WorkQueue.class).schedules();
        assertThat(schedules.find("rome").orElseThrow().schedule())
                .isEqualTo(Schedule.every(Duration.ofHours(2)).skippingMissed());
        assertThat(schedules.find("sweep")).isEmpty();
    }

    @Test
    void aCronOfADashTurnsAScheduleOffEvenIfAnEarlierDeployHadItOn() {
        set("digest.cron=@yearly", "cordon.schedules.literal.cron=@yearly");
        var before = start(Digests.class);
        assertThat(column("SELECT name FROM cordon.schedules"))
                .containsExactlyInAnyOrder("literal", "placeholder", "property");
        set("digest.cron=-", "cordon.schedules.literal.cron=-", "cordon.schedules.property.cron=-");
        start(Digests.class).close();
        assertThat(column("SELECT name FROM cordon.schedules"))
                .as("while a node of the earlier deploy runs")
                .hasSize(3);

        before.close();
        start(Digests.class);
        assertThat(column("SELECT name FROM cordon.schedules")).isEmpty();
    }

    @Test
    void aScheduleThatADeployRenamesStopsFiringAndIsReported() throws Exception {
        String settings =
                "--cordon.schedules.%1$s.kind=letter --cordon.schedules.%1$s.every=1h --cordon.schedules.%1$s.payload={\"text\":\"%1$s\"}";
        application(Inbox.class)
                .run((settings.formatted("old") + " --cordon.worker.enabled=false").split(" "))
                .close();

        try (var context =
                application(Inbox.class).run(settings.formatted("new").split(" "))) {
            assertThat(next(context.getBean(Inbox.class).letters)).isEqualTo(new Letter("new"));
            assertThat(column("SELECT schedule FROM cordon.tasks")).containsExactly("new");
            assertThat(context.getBean(WorkQueue.class).overview().orphanedSchedules())
                    .containsExactly("old");
        }
    }

    @Test
    void aRecurringKindTakesItsLimitsFromPropertiesAndThenNeedsAFlowKey() throws Exception {
        set("sweep.interval=6h", "cordon.kinds.sweep.order=strict");
        assertRefused(Chores.class, "@Recurring \"sweep\"", "needs a flow key");

        set("cordon.schedules.sweep.flow-key=yard");
        var context = start(Chores.class);
        WorkQueue queue = context.getBean(WorkQueue.class);

        assertThat(next(context.getBean(Chores.class).fired)).isPresent();
        assertThat(queue.kinds().get(0).limits().order()).isEqualTo(KeyOrder.STRICT);
        assertThat(column("SELECT flow_key FROM cordon.schedule ORDER BY name")).containsExactly("forum", "yard");
        assertThatThrownBy(
                        () -> queue.enqueue(TaskKind.of("sweep", Object.class).task("")))
                .hasMessageContaining("flowKey(key)");
    }

    @Test
    void theApplicationsJsonSettingsApplyAndOldPayloadsStillDecode() throws Exception {
        set(
                "spring.jackson.property-naming-strategy=SNAKE_CASE",
                "spring.jackson.deserialization.fail-on-unknown-properties=true");
        var context = start(Parcels.class);
        Parcel parcel = new Parcel("a\0b", LocalDate.of(2030, 1, 2), 3);

        context.getBean(WorkQueue.class)
                .enqueue(TaskKind.of("parcel", Parcel.class).task(parcel));
        assertThat(next(context.getBean(Parcels.class).parcels)).isEqualTo(parcel);
        assertThat(column("SELECT convert_from(payload, 'UTF8') FROM cordon.task")
                        .get(0))
                .contains("\"sent_on\":\"2030-01-02\"");

        column("SELECT cordon.enqueue('parcel', '{\"sent_to\": \"Rome\"}')");
        assertThat(next(context.getBean(Parcels.class).parcels)).isEqualTo(new Parcel("Rome", null, 0));

        column("""
                SELECT cordon.enqueue('parcel', '{"sent_to": "Rome", "sent_on": null, "weight": 2, "removed": 1}')""");
        assertThat(next(context.getBean(Parcels.class).parcels)).isEqualTo(new Parcel("Rome", null, 2));
    }

    @Test
    void anApplicationThatPrefersJackson2GetsItsMapper() {
        set("spring.http.converters.preferred-json-mapper=jackson2");
        start(OlderJackson.class).getBean(WorkQueue.class).enqueue(letter("hi"));

        assertThat(column("SELECT convert_from(payload, 'UTF8') FROM cordon.task"))
                .containsExactly("{\"Text\":\"hi\"}");
    }

    @Test
    void theCodecAndTheQueueCanBeReplacedAndTheBuilderCustomized() throws Exception {
        var customized = start(Inbox.class, Customized.class);
        customized.getBean(WorkQueue.class).enqueue(letter("plain"));
        assertThat(next(customized.getBean(Inbox.class).letters)).isEqualTo(new Letter("plain"));
        assertThat(column("SELECT convert_from(payload, 'UTF8') FROM task")).containsExactly("plain");
        customized.close();

        var replaced = start(Inbox.class, OwnQueue.class);
        assertThat(replaced.getBeanNamesForType(WorkQueue.class)).containsExactly("own");
        replaced.getBean(WorkQueue.class).enqueue(letter("own"));
        assertThat(next(replaced.getBean(Inbox.class).letters)).isEqualTo(new Letter("own"));
    }

    @Test
    void theJarDescribesItsPropertiesToIdes() throws IOException {
        StringBuilder metadata = new StringBuilder();
        for (var url : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            if (url.toString().contains("queue-spring-starter")) {
                metadata.append(new UrlResource(url).getContentAsString(StandardCharsets.UTF_8));
            }
        }
        assertThat(metadata)
                .contains("\"cordon.worker.drain-timeout\"", "How long running tasks get", "\"cordon.kinds\"")
                .contains("\"cordon.sandbox.heap\"", "Largest heap of each child JVM");
    }

    static class Declared {
        static final TaskKind<Letter> KIND = LETTER.queue("declared")
                .poison(PoisonPolicy.defaults().quarantineAfterFailures(1))
                .circuitBreaker(CircuitBreakerConfig.custom()
                        .waitDurationInOpenState(Duration.ofSeconds(1))
                        .build());

        /** A configuration that declares a kind may need the queue too. */
        Declared(WorkQueue queue) {}

        @Bean
        TaskKind<Letter> kind() {
            return KIND;
        }
    }

    static class RateLimited {
        static final TaskKind<Letter> KIND = LETTER.rateLimitPerKey(1, Duration.ofSeconds(19));

        @Bean
        TaskKind<Letter> kind() {
            return KIND;
        }
    }

    static class Sleeper {
        @TaskHandler("letter")
        void block() throws InterruptedException {
            new CountDownLatch(1).await();
        }
    }

    static class Charges {
        static final TaskKind<Integer> CHARGE =
                TaskKind.of("charge", Integer.class).queue("money").atMostOnce();

        @TaskHandler("charge")
        void charge(int cents) {
            throw new IllegalStateException("declined");
        }
    }

    static class Punctuated {
        @TaskHandler("send-mail")
        void send() {}

        @TaskHandler("pdf.render")
        void render() {}
    }

    static class Chores {
        final BlockingQueue<Optional<Instant>> fired = new LinkedBlockingQueue<>();

        @TaskHandler("sweep")
        @Recurring(every = "${sweep.interval}")
        @Recurring(name = "rome", cron = "30 2 * * *", zone = "Europe/Rome", catchUp = 0, flowKey = "forum")
        void sweep(Run run) {
            fired.add(run.fireTime());
        }
    }

    static class Digests {
        @TaskHandler("digest")
        @Recurring(name = "off", cron = "-")
        @Recurring(name = "literal", cron = "-")
        @Recurring(name = "placeholder", cron = "${digest.cron}")
        @Recurring(name = "property", every = "1h")
        void send() {}
    }

    record Parcel(String sentTo, LocalDate sentOn, int weight) {}

    static class Parcels {
        final BlockingQueue<Parcel> parcels = new LinkedBlockingQueue<>();

        @TaskHandler("parcel")
        void receive(Parcel parcel) {
            parcels.add(parcel);
        }
    }

    static class OlderJackson {
        @Bean
        ObjectMapper olderMapper() {
            return new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.UPPER_CAMEL_CASE);
        }
    }

    static class Customized {
        @Bean
        PostgresQueueCustomizer inTheApplicationsSchema(JdbcTemplate jdbc) {
            return builder -> builder.schema(jdbc.queryForObject("SELECT current_schema()", String.class));
        }

        @Bean
        PayloadCodec bareText() {
            return new PayloadCodec() {
                @Override
                public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
                    out.write(((Letter) payload).text().getBytes(StandardCharsets.UTF_8));
                }

                @Override
                public <T> T decode(byte[] bytes, Class<T> type) {
                    return type.cast(new Letter(new String(bytes, StandardCharsets.UTF_8)));
                }
            };
        }
    }

    static class OwnQueue {
        @Bean
        WorkQueue own() {
            return PostgresQueue.builder(database.jdbcUrl())
                    .schema(database.newSchema())
                    .build();
        }
    }
}
