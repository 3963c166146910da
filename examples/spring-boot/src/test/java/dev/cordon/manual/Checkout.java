package dev.cordon.manual;

import dev.cordon.BulkItem;
import dev.cordon.Run;
import dev.cordon.spring.BulkTaskHandler;
import dev.cordon.spring.TaskHandler;
import java.time.Duration;
import java.util.List;
import org.springframework.transaction.support.TransactionTemplate;

/** For docs/spring.md. */
class Checkout {
    record Order(long id) {}

    record Receipt(String number) {}

    interface Stock {
        void reserve(Order order);
    }

    interface Payments {
        Receipt charge(Order order, String key);
    }

    interface Search {
        void index(List<Order> orders);
    }

    private final TransactionTemplate template;
    private final Stock stock;
    private final Payments payments;
    private final Search search;

    Checkout(TransactionTemplate template, Stock stock, Payments payments, Search search) {
        this.template = template;
        this.stock = stock;
        this.payments = payments;
        this.search = search;
    }

    @TaskHandler("order")
    Receipt order(Order order, Run run, Run.InTransaction transaction) {
        template.executeWithoutResult(
                status -> transaction.step("reserve", () -> stock.reserve(order))); // exactly once
        run.sleep("cooling-off", Duration.ofHours(1));
        return run.step("charge", Receipt.class, () -> payments.charge(order, run.idempotencyKey()));
    }

    @BulkTaskHandler(value = "index", maxItems = 500, maxWait = "200ms")
    void index(List<BulkItem<Order>> items) {
        search.index(items.stream().map(BulkItem::payload).toList());
    }
}
