package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.sandbox.Sandbox;
import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.spring.TaskHandler;
import dev.cordon.testkit.TestQueue;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;

class SpringSandboxTest extends BootTestBase {
    @Test
    void theSandboxIsMadeWhenAskedForStartsAChildWhenCalledAndFollowsItsProperties(@TempDir Path childLogs)
            throws Exception {
        set(
                "cordon.sandbox.heap=48m",
                "cordon.sandbox.jvm-options=-Dcolour=red,-Xloggc:" + childLogs.resolve("%p.log"),
                "cordon.sandbox.idle-timeout=100ms",
                "cordon.sandbox.max-argument-bytes=1KB",
                "cordon.sandbox.max-result-bytes=2KB");
        var context = start(Inbox.class);
        assertThat(context.getBeanFactory().containsSingleton("cordonSandbox")).isFalse();
        Sandbox sandbox = context.getBean(Sandbox.class);
        assertThat(childLogs).isEmptyDirectory();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> sandbox.call(Functions::describe, "x".repeat(1500)))
                .withMessageContaining("1 KiB");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sandbox.call(Functions::letters, 3000))
                .withMessageContaining("2 KiB");
        Child child = sandbox.call(Functions::describe, "colour");

        assertThat(childLogs).isNotEmptyDirectory();
        assertThat(child.property()).isEqualTo("red");
        assertThat(child.heapBytes()).isBetween(40L << 20, 48L << 20);
        eventually(() -> assertThat(ProcessHandle.of(child.pid())).isEmpty());
    }

    @Test
    void valuesCrossEqualThroughTheApplicationsVersionOfJacksonWhateverItsSettings() throws Exception {
        set("spring.jackson.property-naming-strategy=SNAKE_CASE", "spring.jackson.time-zone=Asia/Tokyo");
        Sandbox sandbox = start().getBean(Sandbox.class);
        var invoice = new Invoice(
                ZonedDateTime.parse("2027-03-28T03:00:00.123456789+02:00[Europe/Rome]"),
                Optional.empty(),
                List.of(new Money(new BigDecimal("9.50"), "EUR")));

        assertThat(sandbox.call(Functions::same, invoice))
                .usingRecursiveComparison()
                .isEqualTo(invoice);
        assertThat(sandbox.call(Functions::decoderOf, new Traced("")))
                .isEqualTo(SpringBootVersion.getVersion().startsWith("3.") ? "Jackson 2" : "Jackson 3");
    }

    @Test
    void aDrainingHandlerStillHasTheSandboxWhichThenEndsItsChildren() throws Exception {
        var context = start(Draining.class);
        Draining handler = context.getBean(Draining.class);
        SmartLifecycle worker = context.getBean("cordonWorker", SmartLifecycle.class);
        context.getBean(WorkQueue.class).enqueue(letter(""));
        handler.started.await();

        CompletableFuture<Void> closing = CompletableFuture.runAsync(context::close);
        eventually(() -> assertThat(worker.isRunning()).isFalse());
        handler.mayCall.countDown();
        closing.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);

        assertThat(column("SELECT concat_ws(' ', state, attempts, interruptions) FROM cordon.tasks"))
                .containsExactly("succeeded 1 0");
        assertThat(ProcessHandle.of(next(handler.children).pid())).isEmpty();
    }

    @Test
    void theApplicationsOwnSandboxReplacesTheStartersAndCanBeginWithItsProperties() throws Exception {
        set("cordon.sandbox.heap=48m");
        var context = start(OwnSandbox.class);

        assertThat(context.getBeanNamesForType(Sandbox.class)).containsExactly("own");
        Child child = context.getBean(Sandbox.class).call(Functions::describe, "colour");
        assertThat(child.property()).isEqualTo("blue");
        assertThat(child.heapBytes()).isLessThanOrEqualTo(48L << 20);
    }

    @Test
    void onATestQueueHandlersCallRealChildrenAndACrashIsQuarantined() {
        var context = start(OnTestQueue.class);
        WorkQueue queue = context.getBean(WorkQueue.class);
        TestQueue test = context.getBean(TestQueue.class);
        queue.enqueueAll(List.of(letter("exit"), letter("hello")));

        test.advance(Duration.ofMinutes(1));

        assertThat(test.tasks().list(2))
                .extracting(TaskStatus::state, TaskStatus::attempts, TaskStatus::interruptions)
                .containsExactly(tuple(TaskState.QUARANTINED, 0, 3), tuple(TaskState.SUCCEEDED, 1, 0));
        assertThat(test.deaths()).isEmpty();
    }

    record Child(long pid, long heapBytes, String property) {}

    record Invoice(ZonedDateTime sentAt, Optional<String> paidBy, List<Money> lineItems) {}

    /** Jackson 2 reads it only with the module for parameter names, which Boot's own mapper has too. */
    static final class Money {
        public final BigDecimal amount;
        public final String currency;

        public Money(BigDecimal amount, String currency) {
            this.amount = amount;
            this.currency = currency;
        }
    }

    record Traced(String text) {
        static final AtomicBoolean decodedByJackson3 = new AtomicBoolean();

        @JsonCreator(mode = JsonCreator.Mode.PROPERTIES)
        Traced {
            decodedByJackson3.set(StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().startsWith("tools.jackson"))));
        }
    }

    /** Apart from the test, whose class a child could not initialise without starting a database. */
    static final class Functions {
        private Functions() {}

        static Child describe(String property) {
            return new Child(
                    ProcessHandle.current().pid(), Runtime.getRuntime().maxMemory(), System.getProperty(property));
        }

        static String letters(int count) {
            return "x".repeat(count);
        }

        static Invoice same(Invoice invoice) {
            return invoice;
        }

        static String decoderOf(Traced unused) {
            return Traced.decodedByJackson3.get() ? "Jackson 3" : "Jackson 2";
        }

        static void obey(String order) {
            if (order.equals("exit")) {
                Runtime.getRuntime().halt(7);
            }
        }
    }

    static class Draining {
        final CountDownLatch started = new CountDownLatch(1);
        final CountDownLatch mayCall = new CountDownLatch(1);
        final BlockingQueue<Child> children = new LinkedBlockingQueue<>();

        @Autowired
        Sandbox sandbox;

        @TaskHandler("letter")
        void handle() throws InterruptedException {
            started.countDown();
            mayCall.await();
            children.add(sandbox.call(Functions::describe, "colour"));
        }
    }

    static class OwnSandbox {
        @Bean
        Sandbox own(Sandbox.Builder builder) {
            return builder.jvmOptions("-Dcolour=blue").build();
        }
    }

    @AutoConfigureTestQueue
    static class OnTestQueue {
        @Autowired
        Sandbox sandbox;

        @TaskHandler("letter")
        void handle(Letter letter) throws InterruptedException {
            sandbox.run(Functions::obey, letter.text());
        }
    }
}
