package dev.cordon.manual;

import dev.cordon.TaskState;
import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.testkit.TestQueue;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

/** For docs/spring.md. */
@SpringBootTest
@AutoConfigureTestQueue
class SignupsTest {
    @Autowired
    Signups signups;

    @Autowired
    TestQueue queue; // a new one for each test method

    @Test
    void aNewUserIsWelcomed() {
        signups.signUp("ada@example.org");

        queue.runDue(); // or advance(duration); nothing runs until then

        queue.assertThat(Signups.WELCOME, new Signups.Welcome("ada@example.org"))
                .is(TaskState.SUCCEEDED);
    }
}
