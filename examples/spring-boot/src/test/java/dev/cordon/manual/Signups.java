package dev.cordon.manual;

import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.spring.TaskHandler;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** For docs/spring.md. */
@Service
class Signups {
    record Welcome(String email) {}

    static final TaskKind<Welcome> WELCOME = TaskKind.of("welcome", Welcome.class);

    private final WorkQueue queue;
    private final Users users;

    Signups(WorkQueue queue, Users users) {
        this.queue = queue;
        this.users = users;
    }

    @Transactional
    void signUp(String email) {
        users.add(email);
        queue.enqueue(WELCOME.task(new Welcome(email))); // a rollback takes the task with it
    }

    @TaskHandler("welcome")
    void welcome(Welcome task) {
        users.greet(task.email());
    }
}
