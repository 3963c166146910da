package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Children;
import dev.cordon.GivenUp;
import dev.cordon.PermanentFailure;
import dev.cordon.ResultKind;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.testkit.Crash;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** For docs/steps.md. */
class StepsTest extends Snippets {
    record Order(String id) {}

    record Charge(String id) {}

    record Approval(String by) {}

    record Receipt(String charge, String approvedBy) {}

    record Book(List<String> pages) {}

    static final Signal<Approval> APPROVED = Signal.of("approved", Approval.class);
    static final ResultKind<Order, Receipt> CHECKOUT =
            TaskKind.of("checkout", Order.class).returning(Receipt.class);

    Receipt checkOut(Order order, Run run) throws IOException {
        Charge charge = run.step("charge", Charge.class, () -> payments.charge(order, run.idempotencyKey()));
        Approval approval =
                run.await(APPROVED, Duration.ofDays(3)).orElseThrow(() -> new PermanentFailure("Nobody approved it."));
        run.step("ship", () -> warehouse.ship(order));
        return new Receipt(charge.id(), approval.by());
    }

    static final ResultKind<String, Integer> COUNT_PAGE =
            TaskKind.of("count-page", String.class).returning(Integer.class);
    static final ResultKind<Book, Integer> COUNT_BOOK =
            TaskKind.of("count-book", Book.class).returning(Integer.class);

    Integer countWords(Book book, Run run) {
        Children pages =
                run.start("pages", book.pages().stream().map(COUNT_PAGE::task).toList());
        return pages.awaitResults(COUNT_PAGE).stream().mapToInt(words -> words).sum();
    }

    static final TaskKind<Order> RELEASE_STOCK = TaskKind.of("release-stock", Order.class);
    static final TaskKind<Order> FULFIL = TaskKind.of("fulfil", Order.class).cleanUpWith(RELEASE_STOCK);

    void releaseStock(Order order, Run run) {
        GivenUp task = run.givenUp().orElseThrow(); // its id, and FAILED, EXPIRED or CANCELLED
        warehouse.release(order, task.reason());
    }

    final Order order = new Order("o1");
    final Services payments = new Services();
    final Services warehouse = payments;
    final Services stock = payments;

    static final class Services {
        final List<String> calls = new ArrayList<>();

        Charge charge(Order order, String idempotencyKey) throws IOException {
            calls.add("charge");
            return new Charge("c1");
        }

        void ship(Order order) {
            calls.add("ship");
        }

        void reserve(Connection connection, Order order) {
            calls.add("reserve");
        }

        void release(Order order, String reason) {
            calls.add(reason);
        }
    }

    void reserve(DataSource pool, Run run) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            try {
                run.within(connection).step("reserve", () -> stock.reserve(connection, order));
                connection.commit();
            } finally {
                connection.rollback();
            }
        }
    }

    @Test
    void anApprovedOrderHasAReceipt() throws Exception {
        queue.worker().handle(CHECKOUT, this::checkOut).start();

        long id = queue.enqueue(CHECKOUT.task(order)).id();
        queue.signal(id, APPROVED, new Approval("Ada"));
        Receipt receipt = queue.awaitResult(id, CHECKOUT, Duration.ofSeconds(30));

        assertThat(receipt).isEqualTo(new Receipt("c1", "Ada"));
        assertThat(payments.calls).containsExactly("charge", "ship");
    }

    @Test
    void anOrderThatNobodyApprovesIsChargedOnceAndFails() {
        queue.worker().handle(CHECKOUT, this::checkOut).start();
        long id = queue.enqueue(CHECKOUT.task(order)).id();

        test.advance(Duration.ofDays(3).minusMinutes(1));
        test.assertThat(id).is(TaskState.DELAYED);

        assertThatThrownBy(() -> queue.awaitResult(id, CHECKOUT, Duration.ofHours(1)))
                .hasMessageContaining("Nobody approved it.");
        assertThat(payments.calls).containsExactly("charge");
    }

    @Test
    void childrenCountThePages() throws Exception {
        queue.worker()
                .handle(COUNT_BOOK, this::countWords)
                .handle(COUNT_PAGE, (page, run) -> page.split(" ", -1).length)
                .start();
        long id = queue.enqueue(COUNT_BOOK.task(new Book(List.of("one two", "three"))))
                .id();

        assertThat(queue.awaitResult(id, COUNT_BOOK, Duration.ZERO)).isEqualTo(3);
        assertThat(test.enqueued(COUNT_PAGE)).containsExactly("one two", "three");
        test.assertThat(COUNT_PAGE, "three").is(TaskState.SUCCEEDED);
    }

    @Test
    void aKillerIsQuarantinedInItsStepAndCleanedUpAtItsDeadline() {
        queue.worker()
                .handle(RELEASE_STOCK, this::releaseStock)
                .handle(FULFIL, (payload, run) -> {
                    run.step("ship", () -> warehouse.ship(order));
                    run.step("label", () -> Crash.now());
                })
                .start();

        queue.enqueue(FULFIL.task(order).expiresAfter(Duration.ofDays(2))); // or deadline(instant)

        test.advance(Duration.ofHours(1));
        long id = test.assertThat(FULFIL, order)
                .is(TaskState.QUARANTINED)
                .status()
                .id();
        assertThat(queue.history(id))
                .last()
                .extracting(TaskEvent::message)
                .asString()
                .endsWith("3 interruptions in a row in step \"label\".");
        test.advance(Duration.ofDays(2));
        assertThat(payments.calls).containsExactly("ship", "Its deadline has passed.");
    }
}
