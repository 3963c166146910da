package dev.cordon.examples.shop;

import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.spring.Recurring;
import dev.cordon.spring.TaskHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Orders {
    static final TaskKind<Confirm> CONFIRM =
            TaskKind.of("confirm", Confirm.class).timeout(Duration.ofMinutes(1));

    private static final Logger log = LoggerFactory.getLogger(Orders.class);

    private final OrderRepository repository;
    private final WorkQueue queue;

    record Confirm(long orderId) {}

    Orders(OrderRepository repository, WorkQueue queue) {
        this.repository = repository;
        this.queue = queue;
    }

    /** All of the orders and their tasks are stored, or none. */
    @Transactional
    List<Order.View> place(List<Order> basket) {
        List<Order.View> placed = new ArrayList<>();
        for (Order order : basket) {
            Order.View saved = repository.save(order).view();
            queue.enqueue(CONFIRM.task(new Confirm(saved.id())));
            placed.add(saved);
        }
        return placed;
    }

    Optional<Order.View> find(long id) {
        return repository.findById(id).map(Order::view);
    }

    /** The change and the task's success commit together, so it is made exactly once. */
    @Transactional
    @TaskHandler("confirm")
    void confirm(Confirm task, Run.InTransaction transaction) {
        repository.findById(task.orderId()).orElseThrow().confirm();
        transaction.complete();
    }

    /** Runs on one node, however many there are. */
    @TaskHandler("report")
    @Recurring(cron = "0 6 * * *", zone = "Europe/Rome")
    void report() {
        log.info("{} orders wait for their confirmation.", repository.countByConfirmedFalse());
    }
}
