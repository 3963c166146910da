package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Enqueued;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** For docs/enqueueing.md. */
class EnqueueingTest extends Snippets {
    record Mail(String to, String subject) {}

    static final TaskKind<Mail> MAIL = TaskKind.of("mail", Mail.class).timeout(Duration.ofMinutes(1));

    private final Mail mail = new Mail("ada@example.org", "Welcome");

    @Test
    void onlyTasksWithADelayOrATimeWait() {
        List<Mail> mails = List.of(mail, mail);

        long id = queue.enqueue(MAIL.task(mail)).id();
        queue.enqueue(MAIL.task(mail).queue("bulk").priority(-10));
        queue.enqueue(MAIL.task(mail).delayedBy(Duration.ofMinutes(5)));
        queue.enqueue(MAIL.task(mail).runAt(tomorrow));
        queue.enqueueAll(mails.stream().map(MAIL::task).toList()); // all or nothing

        test.assertThat(id).is(TaskState.READY);
        assertThat(queue.tasks().inState(TaskState.READY).count()).isEqualTo(4);
        assertThat(queue.tasks().inState(TaskState.DELAYED).count()).isEqualTo(2);
    }

    @Test
    void aDuplicateIsAnsweredWithTheTaskThatHoldsItsKey() {
        Enqueued first = queue.enqueue(MAIL.task(mail).uniqueBy("welcome:ada"));
        Enqueued second = queue.enqueue(MAIL.task(mail).uniqueBy("welcome:ada"));
        boolean nothingAdded = second.isDuplicate(); // true, and second.id() is first.id()

        assertThat(nothingAdded).isTrue();
        assertThat(second.id()).isEqualTo(first.id());
    }

    void inATransaction(Connection connection, Orders orders, String order, Mail receipt) throws SQLException {
        connection.setAutoCommit(false);
        orders.insert(connection, order);
        queue.within(connection).enqueue(MAIL.task(receipt));
        connection.commit();
    }

    void cancelling(Connection connection) {
        queue.within(connection).tasks().withUniqueKey("mail", "reminder:ada").cancel();
    }

    interface Orders {
        void insert(Connection connection, String order);
    }
}
