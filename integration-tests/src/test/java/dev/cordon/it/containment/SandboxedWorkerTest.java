package dev.cordon.it.containment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.sandbox.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SandboxedWorkerTest extends PostgresTestBase {
    static final class Functions {
        private Functions() {}

        static boolean match(String text) {
            return Pattern.matches("(.*a){25}", text);
        }
    }

    @Test
    void callsThatWaitBehindOnesThatNeverReturnDoNotTimeOut() {
        TaskKind<String> kind = TEXT.timeout(Duration.ofSeconds(1)).atMostOnce();
        Sandbox sandbox = closing(Sandbox.builder().heap("32m").processes(1).build());
        CountDownLatch calling = new CountDownLatch(2);
        List<Long> endless = enqueue(2, kind.task("a".repeat(100) + "!"));
        worker().handle(kind, (text, run) -> {
                    calling.countDown();
                    sandbox.call(Functions::match, text);
                })
                .start();
        waitUntil(() -> calling.getCount() == 0);

        List<Long> healthy = enqueue(5, kind.task("b"));

        healthy.forEach(id -> awaitState(id, TaskState.SUCCEEDED));
        endless.forEach(id -> awaitState(id, TaskState.FAILED));
        assertThat(history(endless.get(0))).startsWith(TaskEvent.Type.TIMED_OUT);
        assertThat(queue.deaths()).isEmpty();
    }
}
