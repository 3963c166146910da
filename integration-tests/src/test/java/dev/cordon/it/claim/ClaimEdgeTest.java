package dev.cordon.it.claim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Backoff;
import dev.cordon.KeyOrder;
import dev.cordon.TaskKind;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Claims that race with other workers, or that meet many blocked keys. */
class ClaimEdgeTest extends PostgresTestBase {
    private static final Duration HOUR = Duration.ofHours(1);

    private final TaskStore store = closing(PostgresStore.open(database.jdbcUrl(), schema));

    @Test
    void anInterruptedTaskDoesNotOvertakeAnEarlierOneThatFailsDuringTheClaim() throws SQLException {
        TaskKind<String> strict = TEXT.order(KeyOrder.STRICT).backoff(Backoff.fixed(HOUR));
        Connection slow = transaction();
        long first =
                queue.within(slow).enqueue(strict.task("first").flowKey("a")).id();
        long second = enqueue(strict.task("second").flowKey("a"));
        ManualWorker dying = join(1, List.of(strict));
        dying.claim(strict, second);
        slow.commit();
        dying.die();
        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.waiting WHERE run_at <= now()") == 1);
        ManualWorker failing = join(2, List.of(strict));
        failing.claim(strict, first);
        ManualWorker other = join(3, List.of(strict));

        // The lock stops the claim after it has checked the order, and before it counts the runs.
        sql.run(slow, "LOCK TABLE cordon.rate");
        CompletableFuture<List<Claim>> claims = CompletableFuture.supplyAsync(() -> other.claimOnly(strict, 1));
        waitUntil(() ->
                sql.number("SELECT count(*) FROM pg_locks WHERE relation = 'cordon.rate'::regclass AND NOT granted")
                        > 0);
        failing.fail(first, strict);
        slow.commit();

        assertThat(claims.join()).isEmpty();
    }

    @Test
    void kindsWithManyBlockedKeysDoNotHideAPlainTask() {
        List<TaskKind<String>> kinds = new ArrayList<>(blockedKinds(12));
        kinds.add(TEXT);
        ManualWorker worker = join(1, kinds);
        worker.claim(TEXT, enqueue(TEXT.task("served")));
        long plain = enqueue(TEXT.task("hi"));

        List<Claim> claims = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            claims.addAll(worker.claim(new Demand(TEXT.queue(), 8, 0, Long.MAX_VALUE)));
        }

        assertThat(claims).extracting(Claim::id).containsExactly(plain);
    }

    /** Each kind has 300 keys that have a ready task and have used up their rate. */
    private List<TaskKind<String>> blockedKinds(int count) {
        List<TaskKind<String>> kinds = IntStream.range(0, count)
                .mapToObj(i -> TaskKind.of("limited" + i, String.class).rateLimitPerKey(1, HOUR))
                .toList();
        ManualWorker busy = join(2, kinds);
        for (TaskKind<String> kind : kinds) {
            queue.enqueueAll(IntStream.range(0, 600)
                    .mapToObj(i -> kind.task("hi").flowKey("key " + i % 300))
                    .toList());
            List<Claim> claims = busy.claimOnly(kind, 300);
            assertThat(busy.session
                            .runs()
                            .succeed(busy.id, claims.stream().map(Claim::run).toList()))
                    .isEqualTo(300);
        }
        busy.die();
        return kinds;
    }

    private ManualWorker join(long id, List<TaskKind<String>> kinds) {
        return ManualWorker.join(closing(store.openSession(Duration.ofMinutes(1))), id, List.of(TEXT.queue()), kinds);
    }
}
