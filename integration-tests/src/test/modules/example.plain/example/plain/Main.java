package example.plain;

import dev.cordon.Backoff;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.postgres.PostgresQueue;
import example.plain.opened.Order;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Takes a JDBC URL and a schema. */
public final class Main {
    private static final TaskKind<Order> ORDER = TaskKind.of("order", Order.class)
            .backoff(Backoff.fixed(Duration.ofMillis(10)))
            .circuitBreaker(CircuitBreakerConfig.ofDefaults());
    private static final TaskKind<String> TICK = TaskKind.of("tick", String.class);

    public static void main(String[] args) throws InterruptedException {
        try (WorkQueue queue = PostgresQueue.builder(args[0]).schema(args[1]).build()) {
            work(queue);
        }
    }

    public static void work(WorkQueue queue) throws InterruptedException {
        queue.enqueue(ORDER.task(new Order("tea", Instant.EPOCH, Optional.of("hot"))));
        queue.schedule("daily", Schedule.every(Duration.ofDays(1)), TICK.task("tick"));
        try (Worker worker = queue.worker()
                .pollInterval(Duration.ofMillis(20))
                .handle(ORDER, (order, run) -> {
                    System.out.println("attempt " + run.attempt() + ": " + order);
                    if (run.attempt() == 1) {
                        throw new IOException("The first attempt fails");
                    }
                })
                .handle(TICK, (text, run) -> System.out.println("fired: " + run.fireTime().isPresent()))
                .start()) {
            for (int poll = 0; poll < 1000 && succeeded(queue) < 2; poll++) {
                Thread.sleep(20);
            }
            System.out.println("succeeded: " + succeeded(queue));
            System.out.println("workers: " + queue.overview().liveWorkers());
        }
    }

    private static long succeeded(WorkQueue queue) {
        return queue.tasks().inState(TaskState.SUCCEEDED).count();
    }
}
