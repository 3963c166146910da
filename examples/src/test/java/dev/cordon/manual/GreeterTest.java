package dev.cordon.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cordon.TaskState;
import dev.cordon.testkit.TestQueue;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** For docs/getting-started.md. */
class GreeterTest {
    @Test
    void aTaskThatKillsTheWorkerDoesNotStopTheRest() {
        TestQueue test = TestQueue.inMemory();
        test.worker().handle(Greeter.GREET, Greeter::greet).start();
        test.runsOf(Greeter.GREET).matching(it -> it.name().equals("Eve")).crash();
        long eve = test.enqueue(Greeter.GREET.task(new Greeter.Greeting("Eve"))).id();
        long ada = test.enqueue(Greeter.GREET.task(new Greeter.Greeting("Ada"))).id();

        test.advance(Duration.ofHours(1));

        test.assertThat(ada).is(TaskState.SUCCEEDED);
        test.assertThat(eve).is(TaskState.QUARANTINED);
        assertEquals(3, test.deaths().size());
    }
}
