package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@Isolated("Another application that starts would reset the logging that this reads")
class SpringWarningsTest extends BootTestBase {
    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aQueueThatMayBeMisspeltCausesAWarning(CapturedOutput log) {
        set("cordon.queues.defualt.concurrency=2", "cordon.queues.default.concurrency=2");
        start(Inbox.class);

        assertThat(log.getAll())
                .contains("cordon.queues.defualt is the queue of no")
                .doesNotContain("cordon.queues.default");
    }
}
