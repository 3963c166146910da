package dev.cordon.it.claim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.KeyOrder;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.TcpRelay;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Counts the round trips of a worker's turn, in which it records its successes, claims, and reads the payloads. */
class RoundTripTest extends PostgresTestBase {
    private final TcpRelay relay = closing(new TcpRelay(database.jdbcUrl()));
    private List<Claim> running = List.of();

    RoundTripTest() throws IOException {}

    static Stream<TaskKind<String>> kinds() {
        return Stream.of(
                TEXT,
                TEXT.maxRunning(4),
                TEXT.rateLimit(1000, Duration.ofHours(1)),
                TEXT.maxRunningPerKey(2).rateLimitPerKey(1000, Duration.ofHours(1)),
                TEXT.order(KeyOrder.STRICT));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aTurnIsOneRoundTripWhileTasksKeepComing(TaskKind<String> kind) {
        List<Task<String>> tasks = IntStream.range(0, 4)
                .mapToObj(key -> kind.limits().arePerKey() ? kind.task("hi").flowKey("key " + key) : kind.task("hi"))
                .toList();
        ManualWorker worker = join(kind);
        queue.enqueueAll(tasks);
        queue.enqueueAll(tasks);
        turn(worker);
        int before = relay.sent().length();

        for (int i = 0; i < 10; i++) {
            queue.enqueueAll(tasks);
            ClaimResult result = turn(worker);
            assertThat(result.succeeded()).isEqualTo(4);
            assertThat(result.loaded()).hasSize(4);
        }

        assertThat(relay.sent().substring(before).split(TcpRelay.SYNC, -1)).hasSize(10 + 1);
    }

    @Test
    void anIdleWorkerGetsAnotherTaskOfItsLastKindInOneRoundTrip() {
        ManualWorker worker = join(TEXT);
        enqueue(TEXT.task("first"));
        turn(worker);
        assertThat(turn(worker).claims()).isEmpty();
        long next = enqueue(TEXT.task("next"));
        int before = relay.sent().length();

        assertThat(turn(worker).loaded()).containsOnlyKeys(next);

        assertThat(relay.sent().substring(before)).containsOnlyOnce(TcpRelay.SYNC);
    }

    @Test
    void largePayloadsAreNotReadUntilTheirClaimHasCommitted() {
        ManualWorker worker = join(TEXT);
        enqueue(4, TEXT.task("x".repeat(200_000)));

        ClaimResult result = turn(worker);

        assertThat(result.claims()).hasSize(4);
        assertThat(result.loaded()).isEmpty();
    }

    private ManualWorker join(TaskKind<String> kind) {
        TaskStore store = closing(PostgresStore.open(relay.jdbcUrl(), schema));
        return ManualWorker.join(
                closing(store.openSession(Duration.ofMinutes(1))), 1, List.of(kind.queue()), List.of(kind));
    }

    private ClaimResult turn(ManualWorker worker) {
        ClaimResult result = worker.claim(new ClaimRequest(
                running.stream().map(Claim::run).toList(),
                List.of(new Demand(TEXT.queue(), 4, 0, Long.MAX_VALUE)),
                kind -> false,
                List.of()));
        running = result.claims();
        return result;
    }
}
