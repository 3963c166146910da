package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.spring.Recurring;
import dev.cordon.spring.TaskHandler;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

class SpringHandlersTest extends BootTestBase {
    @Test
    void aDataSourceAndOneMethodMakeAWorkingQueue() throws Exception {
        var context = start(Inbox.class);
        context.getBean(WorkQueue.class).enqueue(letter("hello"));

        assertThat(next(context.getBean(Inbox.class).letters)).isEqualTo(new Letter("hello"));
        assertThat(context.getBeanNamesForType(DataSource.class)).containsExactly("dataSource");
    }

    @Test
    void handlersAreFoundInLazyBeansBehindInterfacesAndInGenericSuperclasses() throws Exception {
        set("spring.main.lazy-initialization=true", "spring.aop.proxy-target-class=false");
        var context = start(Letters.class, Counter.class, Shapes.class, Unneeded.class, Seen.class);
        assertThat(column("SELECT count(*) FROM cordon.worker")).containsExactly("1");
        assertThat(AopUtils.isJdkDynamicProxy(context.getBean(Counting.class))).isTrue();

        column("SELECT cordon.enqueue('letter', '{\"text\": \"inherited\"}')");
        column("SELECT cordon.enqueue('count', '7')");
        column("SELECT cordon.enqueue('words', '[\"a\"]')");
        column("SELECT cordon.enqueue('bundle', '{\"letters\": [{\"text\": \"bundled\"}]}')");

        eventually(() -> assertThat(context.getBean(Seen.class).values)
                .containsExactlyInAnyOrder(new Letter("inherited"), "7 in a transaction", "a", "bundled"));
    }

    @Test
    void whatAHandlerThrowsReachesTheWorkerAsItIs() {
        WorkQueue queue = start(Thrower.class).getBean(WorkQueue.class);
        long checked = queue.enqueue(letter("checked")).id();
        long permanent = queue.enqueue(letter("permanent")).id();

        awaitState(queue, permanent, TaskState.FAILED);
        eventually(
                () -> assertThat(queue.find(checked).orElseThrow().lastError().orElse(""))
                        .startsWith("java.io.IOException: checked"));
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(TwoPayloads.class, "TwoPayloads.handle takes 2 payloads", "one record"),
                Arguments.of(Returns.class, "returns CompletableFuture", "Make it void"),
                Arguments.of(Hidden.class, "private", "instance method"),
                Arguments.of(Asynchronous.class, "is @Async", "Remove @Async"),
                Arguments.of(Final.class, "is final", "Remove final"),
                Arguments.of(Erased.class, "java.util.List<", "Take a record"),
                Arguments.of(BadName.class, "BadName.handle", "ASCII letters"),
                Arguments.of(Twice.class, "two handlers", "Twice.second"),
                Arguments.of(TwoKinds.class, "declared twice", "Keep one"),
                Arguments.of(OtherType.class, "takes a java.lang.String", "same type"),
                Arguments.of(NoKind.class, "has no kind", "Add @TaskHandler"),
                Arguments.of(BadCron.class, "@Recurring \"tick\"", "61"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeStopsStartUpAndNamesTheFix(Class<?> bean, String problem, String fix) {
        set("cordon.schema=" + MISTAKES);
        assertRefused(bean, problem, fix);
    }

    /** Installed once, since nothing is ever stored in it. */
    private static final String MISTAKES = database.newSchema();

    static class Seen {
        final List<Object> values = new CopyOnWriteArrayList<>();
    }

    abstract static class GenericHandler<T> {
        @Autowired
        Seen seen;

        @TaskHandler("letter")
        void keep(T payload) {
            seen.values.add(payload);
        }
    }

    static class Letters extends GenericHandler<Letter> {}

    interface Counting {
        void count(Run run, long number);
    }

    static class Counter implements Counting {
        @Autowired
        Seen seen;

        @Override
        @Transactional
        @TaskHandler("count")
        public void count(Run run, long number) {
            seen.values.add(number
                    + (TransactionSynchronizationManager.isActualTransactionActive() ? " in a transaction" : ""));
        }
    }

    record Bundle(List<Letter> letters) {}

    static class Shapes {
        @Autowired
        Seen seen;

        @TaskHandler("words")
        void words(List<String> words) {
            seen.values.addAll(words);
        }

        @TaskHandler("bundle")
        void bundle(Bundle bundle) {
            seen.values.add(bundle.letters().get(0).text());
        }
    }

    static class Unneeded {
        Unneeded() {
            throw new AssertionError("A lazy bean with no handler was made");
        }
    }

    static class Thrower {
        @TaskHandler("letter")
        void handle(Letter letter) throws IOException {
            if (letter.text().equals("checked")) {
                throw new IOException("checked");
            }
            throw new PermanentFailure("permanent");
        }
    }

    static class TwoPayloads {
        @TaskHandler("a")
        void handle(String first, String second) {}
    }

    static class Returns {
        @TaskHandler("a")
        CompletableFuture<String> handle() {
            return new CompletableFuture<>();
        }
    }

    static class Hidden {
        @TaskHandler("a")
        @SuppressWarnings("UnusedMethod")
        private void handle() {}
    }

    static class Asynchronous {
        @Async
        @TaskHandler("a")
        void handle() {}
    }

    @Transactional
    static class Final {
        @TaskHandler("a")
        public final void handle() {}

        public void other() {}
    }

    static class Erased {
        @TaskHandler("a")
        void handle(List<Letter> letters) {}
    }

    static class BadName {
        @TaskHandler("send mail")
        void handle() {}
    }

    static class Twice {
        @TaskHandler("a")
        void first() {}

        @TaskHandler("a")
        void second() {}
    }

    static class TwoKinds {
        @Bean
        TaskKind<Letter> plain() {
            return LETTER;
        }

        @Bean
        TaskKind<Letter> urgent() {
            return LETTER.queue("urgent");
        }
    }

    static class OtherType {
        @Bean
        TaskKind<Letter> kind() {
            return LETTER;
        }

        @TaskHandler("letter")
        void handle(String text) {}
    }

    static class NoKind {
        @Recurring(every = "1h")
        void handle() {}
    }

    static class BadCron {
        @Recurring(cron = "61 * * * *")
        @TaskHandler("tick")
        void handle() {}
    }
}
