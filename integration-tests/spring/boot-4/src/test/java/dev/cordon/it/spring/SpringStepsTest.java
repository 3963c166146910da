package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Backoff;
import dev.cordon.BulkItem;
import dev.cordon.Children;
import dev.cordon.Enqueued;
import dev.cordon.PermanentFailure;
import dev.cordon.ResultKind;
import dev.cordon.Run;
import dev.cordon.RunInterceptor;
import dev.cordon.Signal;
import dev.cordon.StepStatus;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.TypeOf;
import dev.cordon.WorkQueue;
import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.spring.BulkTaskHandler;
import dev.cordon.spring.TaskHandler;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Results, steps, waits, children, bulk handlers and interceptors. Most tests run on PostgreSQL and on a TestQueue. */
class SpringStepsTest extends BootTestBase {
    private static final Signal<String> ANSWER = Signal.of("answer", String.class);

    private ConfigurableApplicationContext context;
    private WorkQueue queue;

    @AutoConfigureTestQueue
    static class InMemory {}

    private void startOn(boolean inMemory, Class<?>... beans) {
        sql.execute("CREATE TABLE notes (text text)");
        context = start(inMemory ? application(beans).sources(InMemory.class) : application(beans));
        queue = context.getBean(WorkQueue.class);
    }

    private TaskStatus runUntil(long id, TaskState state) {
        context.getBeanProvider(TestQueue.class).ifAvailable(test -> test.advance(Duration.ofMinutes(1)));
        return awaitState(queue, id, state);
    }

    private long enqueue(String kind, String payload) {
        return queue.enqueue(TaskKind.of(kind, String.class).task(payload)).id();
    }

    private void inTransaction(boolean commit, Runnable work) {
        context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
            work.run();
            if (!commit) {
                status.setRollbackOnly();
            }
        });
    }

    abstract static class Repeater<T> {
        abstract T wrap(String text);

        @TaskHandler("repeat")
        List<T> repeat(String text) {
            return List.of(wrap(text), wrap(text));
        }
    }

    static class Family extends Repeater<Letter> {
        static final ResultKind<String, List<Letter>> REPEAT =
                TaskKind.of("repeat", String.class).returning(new TypeOf<List<Letter>>() {});

        final List<String> seen = new CopyOnWriteArrayList<>();

        @Override
        Letter wrap(String text) {
            return new Letter(text);
        }

        @TaskHandler("parent")
        int parent(String text, Run run) {
            Children children = run.start("children", List.of(REPEAT.task(text)));
            seen.add(children.ids().get(0).toString());
            List<Letter> letters = children.awaitResults(REPEAT).get(0);
            if (letters.get(0).text().isEmpty()) {
                throw new PermanentFailure("empty");
            }
            return letters.size();
        }

        @TaskHandler("tidy")
        void tidy(Run run) {
            seen.add(run.queue() + " " + run.givenUp().orElseThrow().cause());
        }
    }

    static class Kinds {
        static final ResultKind<String, Integer> PARENT = TaskKind.of("parent", String.class)
                .cleanUpWith(TaskKind.of("tidy", String.class))
                .returning(Integer.class);

        @Bean
        ResultKind<String, Integer> parent() {
            return PARENT;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void returnValuesAreResultsAndPropertiesApplyToChildrenAndCleanUpKinds(boolean inMemory) {
        set("cordon.kinds.repeat.queue=young", "cordon.kinds.tidy.queue=late");
        startOn(inMemory, Family.class, Kinds.class);
        List<String> seen = context.getBean(Family.class).seen;

        long id = enqueue("parent", "a");
        runUntil(id, TaskState.SUCCEEDED);

        long child = Long.parseLong(seen.get(0));
        assertThat(queue.result(id, Kinds.PARENT)).contains(2);
        assertThat(queue.result(child, Family.REPEAT)).contains(List.of(new Letter("a"), new Letter("a")));
        assertThat(queue.find(child).orElseThrow().queue()).isEqualTo("young");

        runUntil(enqueue("parent", ""), TaskState.FAILED);
        eventually(() -> assertThat(seen).contains("late FAILED"));
    }

    static class Writer {
        static final ResultKind<String, String> WRITE = TaskKind.of("write", String.class)
                .backoff(Backoff.fixed(Duration.ofMillis(1)))
                .returning(String.class);

        @Autowired
        JdbcTemplate sql;

        @Autowired
        TransactionTemplate template;

        @TaskHandler("write")
        String write(Run run, Run.InTransaction transaction) {
            String value = template.execute(status -> {
                String written = transaction.step("insert", String.class, () -> insert("attempt " + run.attempt()));
                if (run.attempt() == 1) {
                    throw new IllegalStateException("Before the commit");
                }
                return written;
            });
            if (run.attempt() == 2) {
                throw new IllegalStateException("After the commit");
            }
            template.executeWithoutResult(status -> {
                transaction.complete("rolled back");
                status.setRollbackOnly();
            });
            template.executeWithoutResult(status -> transaction.complete(value));
            return "ignored";
        }

        private String insert(String text) {
            sql.update("INSERT INTO notes VALUES (?)", text);
            return text;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStepAndAResultAreStoredIfAndOnlyIfTheirTransactionCommits(boolean inMemory) {
        startOn(inMemory, Writer.class);

        long id = enqueue("write", "");
        runUntil(id, TaskState.SUCCEEDED);

        assertThat(column("SELECT text FROM notes")).containsExactly("attempt 2");
        assertThat(queue.result(id, Writer.WRITE)).contains("attempt 2");
    }

    static class Careless {
        static final List<String> CALLS = List.of("step", "start", "sleep", "await", "all", "any");

        @Autowired
        TransactionTemplate template;

        @TaskHandler("careless")
        String handle(String call, Run run) {
            Children children = run.start("before", List.of(letter("child")));
            try {
                template.executeWithoutResult(status -> {
                    switch (call) {
                        case "step" -> run.step("a", () -> {});
                        case "start" -> run.start("a", List.of(letter("a")));
                        case "sleep" -> run.sleep("a", Duration.ZERO);
                        case "await" -> run.await(ANSWER, Duration.ZERO);
                        case "all" -> children.awaitAll();
                        default -> children.awaitAny();
                    }
                });
                return "allowed";
            } catch (IllegalTransactionStateException e) {
                return e.getMessage();
            }
        }
    }

    private Optional<String> resultOf(long id, String kind) {
        runUntil(id, TaskState.SUCCEEDED);
        return queue.result(id, TaskKind.of(kind, String.class).returning(String.class));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatWouldOutliveARollbackIsRefusedInATransaction(boolean inMemory) {
        startOn(inMemory, Careless.class, Inbox.class);

        for (String call : Careless.CALLS) {
            long id = enqueue("careless", call);

            assertThat(resultOf(id, "careless").orElseThrow())
                    .contains(
                            "in a Spring transaction",
                            call.equals("step") ? "Run.InTransaction" : "between transactions");
            assertThat(queue.steps(id)).extracting(StepStatus::name).containsExactly("before");
        }
    }

    static class Asker {
        @TaskHandler("ask")
        @Transactional(propagation = Propagation.NOT_SUPPORTED)
        String ask(Run run, Run.InTransaction unused) {
            return run.await(ANSWER, Duration.ofDays(1)).orElseThrow();
        }

        @TaskHandler("plain")
        String plain(Run run) {
            return run.step("a", String.class, () -> "allowed");
        }

        @Transactional
        @TaskHandler("joining")
        String joining(Run run) {
            try {
                return plain(run);
            } catch (IllegalTransactionStateException e) {
                return "refused";
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWaitPassesThroughAProxyAndOnlyASignalThatCommitsEndsIt(boolean inMemory) {
        startOn(inMemory, Asker.class);
        long id = enqueue("ask", "");
        runUntil(id, TaskState.DELAYED);

        inTransaction(false, () -> queue.signal(id, ANSWER, "rolled back"));
        inTransaction(true, () -> queue.signal(id, ANSWER, "kept"));

        assertThat(resultOf(id, "ask")).contains("kept");
    }

    @Test
    void theTransactionOfATestRefusesOnlyTheStepsOfAHandlerThatIsTransactional() {
        startOn(true, Asker.class);

        inTransaction(false, () -> {
            assertThat(resultOf(enqueue("plain", ""), "plain")).contains("allowed");
            assertThat(resultOf(enqueue("joining", ""), "joining")).contains("refused");
        });
    }

    static class Interceptors {
        @Bean
        @Order(2)
        RunInterceptor region() {
            return (payload, run, next) -> {
                LocaleContextHolder.setLocale(
                        Locale.forLanguageTag(LocaleContextHolder.getLocale().getLanguage() + "-CH"));
                next.proceed();
            };
        }

        @Bean
        @Order(1)
        RunInterceptor language() {
            return (payload, run, next) -> {
                LocaleContextHolder.setLocale(Locale.forLanguageTag(payload.toString()));
                next.proceed();
            };
        }
    }

    static class Locales {
        final List<Integer> sizes = new CopyOnWriteArrayList<>();
        final List<String> seen = new CopyOnWriteArrayList<>();

        @TaskHandler("one")
        String one() {
            return LocaleContextHolder.getLocale().toLanguageTag();
        }

        @BulkTaskHandler(value = "many", maxItems = 50)
        void many(List<BulkItem<String>> items) {
            sizes.add(items.size());
            for (BulkItem<String> item : items) {
                item.process((language, run) -> {
                    if (language.equals("la")) {
                        throw new PermanentFailure("Not spoken");
                    }
                    seen.add(one());
                });
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void interceptorsApplyInOrderToHandlersAndToTheItemsOfBulkCalls(boolean inMemory) {
        set("cordon.kinds.many.bulk.max-items=2", "cordon.kinds.many.bulk.max-wait=10s");
        startOn(inMemory, Locales.class, Interceptors.class);
        Locales locales = context.getBean(Locales.class);

        assertThat(resultOf(enqueue("one", "it"), "one")).contains("it-CH");
        List<Enqueued> tasks = queue.enqueueAll(Stream.of("de", "la", "fr", "rm")
                .map(TaskKind.of("many", String.class)::task)
                .toList());

        runUntil(tasks.get(1).id(), TaskState.FAILED);
        Stream.of(0, 2, 3).forEach(i -> runUntil(tasks.get(i).id(), TaskState.SUCCEEDED));
        assertThat(locales.sizes).containsExactly(2, 2);
        assertThat(locales.seen).containsExactlyInAnyOrder("de-CH", "fr-CH", "rm-CH");
        assertThat(LocaleContextHolder.getLocaleContext()).isNull();
    }

    static class Importer {
        @Autowired
        JdbcTemplate sql;

        @Transactional
        @BulkTaskHandler("import")
        void handle(List<BulkItem<String>> items) throws IOException {
            items.forEach(item -> sql.update("INSERT INTO notes VALUES (?)", item.payload()));
            if (items.stream().anyMatch(item -> item.payload().equals("bad"))) {
                throw new IOException("A checked exception");
            }
        }
    }

    @Test
    void aBulkCallThatThrowsLeavesNoWrites() {
        startOn(true, Importer.class);
        long good = enqueue("import", "good");
        enqueue("import", "bad");

        runUntil(good, TaskState.SUCCEEDED);

        assertThat(column("SELECT text FROM notes")).containsExactly("good");
    }

    static class OtherResult {
        static final ResultKind<String, List<Long>> A =
                TaskKind.of("a", String.class).returning(new TypeOf<List<Long>>() {});

        @TaskHandler("a")
        List<String> handle() {
            return List.of();
        }
    }

    static class NoResult {
        static final ResultKind<String, Long> A = TaskKind.of("a", String.class).returning(Long.class);

        @TaskHandler("a")
        void handle() {}
    }

    static class Streaming {
        @TaskHandler("a")
        Stream<String> handle() {
            return Stream.empty();
        }
    }

    static class Publishing {
        @TaskHandler("a")
        Flow.Publisher<String> handle() {
            return subscriber -> {};
        }
    }

    static class NoItems {
        @BulkTaskHandler("a")
        void handle(List<String> payloads) {}
    }

    static class NoUnit {
        @BulkTaskHandler(value = "a", maxWait = "5")
        void handle(List<BulkItem<String>> items) {}
    }

    @Test
    void mistakesStopStartUp() {
        assertRefused(OtherResult.class, "returns java.util.List<java.lang.String>", "java.util.List<java.lang.Long>");
        assertRefused(NoResult.class, "returns nothing", "java.lang.Long");
        assertRefused(Streaming.class, "returns Stream", "return the value itself");
        assertRefused(Publishing.class, "returns Publisher");
        assertRefused(NoItems.class, "@BulkTaskHandler NoItems.handle", "List<BulkItem<T>>");
        assertRefused(NoUnit.class, "NoUnit.handle", "has no unit");
        set("cordon.kinds.letter.bulk.max-items=5");
        assertRefused(Inbox.class, "cordon.kinds.letter.bulk is set", "@BulkTaskHandler");
    }
}
