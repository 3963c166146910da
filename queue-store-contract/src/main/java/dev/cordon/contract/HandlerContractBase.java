package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Backoff;
import dev.cordon.Handler;
import dev.cordon.Signal;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WaitingFor;
import dev.cordon.WorkerBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** For tests that need handlers, and so run real workers on the store. */
abstract class HandlerContractBase extends ContractBase {
    static final TaskKind<String> JOB = TaskKind.of("job", String.class).backoff(Backoff.fixed(Duration.ofMillis(1)));
    static final Signal<String> GO = Signal.of("go", String.class);

    /** What the handlers did, in order. */
    final List<String> done = new CopyOnWriteArrayList<>();

    /** Its lease outlasts any test, since the store's clock may jump. */
    final WorkerBuilder realWorker() {
        return queue.worker().heartbeat(Duration.ofMillis(50)).lease(Duration.ofMinutes(10));
    }

    final void start(Handler<String> handler) {
        realWorker().handle(JOB, handler).start();
    }

    final String note(String what) {
        done.add(what);
        return what;
    }

    final TaskStatus awaitState(long id, TaskState state) {
        waitUntil(() -> status(id).state() == state);
        return status(id);
    }

    final void awaitWaiting(long id, String step) {
        waitUntil(() -> status(id).waitingFor().map(WaitingFor::step).equals(Optional.of(step)));
    }

    final List<String> steps(long id) {
        return queue.steps(id).stream()
                .map(step -> step.name() + " " + step.state())
                .toList();
    }

    final void waitUntil(BooleanSupplier condition) {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertThat(tries)
                    .as(() -> "tries, with the tasks " + queue.tasks().list(10))
                    .isLessThan(4000);
            advanceClock(Duration.ofMillis(5));
            LockSupport.parkNanos(2_000_000);
        }
    }
}
