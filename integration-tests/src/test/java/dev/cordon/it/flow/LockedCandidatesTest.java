package dev.cordon.it.flow;

import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.KeyOrder;
import dev.cordon.Publisher;
import dev.cordon.TaskKind;
import dev.cordon.contract.ManualWorker;
import dev.cordon.flow.ClaimOrder;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Claims while an application's open transaction locks some of their tasks. */
class LockedCandidatesTest extends PostgresTestBase {
    private final Connection connection = transaction();
    private final Publisher within = queue.within(connection);
    private final TaskStore store = closing(PostgresStore.open(database.jdbcUrl(), schema));

    LockedCandidatesTest() throws SQLException {}

    @Test
    void aLimitedKindGoesOnPastItsLockedTasks() throws Exception {
        TaskKind<String> kind = TEXT.maxRunning(2);
        List<Long> ids = enqueue(10, kind.task("hi"));
        within.tasks().withId(ids.get(0), ids.get(1)).cancel();

        worker().handle(kind, (text, run) -> {}).start();
        waitUntil(() -> count(SUCCEEDED) == 8);
        assertThat(count(READY)).isEqualTo(2);

        connection.rollback();
        waitUntil(() -> count(SUCCEEDED) == 10);
    }

    @Test
    void aClaimThatMeetsALockedTaskIsFilledWithOthersAndCountsEachStartOnce() {
        TaskKind<String> kind = TEXT.rateLimit(4, Duration.ofHours(1));
        List<Long> ids = enqueue(10, kind.task("hi"));
        ManualWorker worker = join(kind);
        within.tasks().withId(ids.get(1)).cancel();

        assertThat(claim(worker, 3)).containsExactly(ids.get(0), ids.get(2), ids.get(3));
        assertThat(claim(worker, 3)).containsExactly(ids.get(4));
    }

    @Test
    void aLockedHeadBlocksOnlyItsOwnOrderedFlow() throws Exception {
        TaskKind<String> kind = TEXT.order(KeyOrder.STRICT);
        long firstFlow = new ClaimOrder(1).lastFlow(new Backlog(kind.queue(), kind.name()));
        List<Long> heads = Stream.of("a", "b", "c", "d")
                .sorted(Comparator.comparingLong(key -> Math.floorMod(Flows.of(key) - firstFlow, Long.MAX_VALUE)))
                .map(key -> enqueue(2, kind.task("hi").flowKey(key)).get(0))
                .toList();
        ManualWorker worker = join(kind);

        // The flows are visited in the order of their numbers, so the free one comes last.
        within.tasks().withId(heads.get(0), heads.get(1), heads.get(2)).cancel();
        assertThat(claim(worker, 1)).containsExactly(heads.get(3));
        assertThat(claim(worker, 4)).isEmpty();

        connection.rollback();
        assertThat(claim(worker, 4)).containsExactlyElementsOf(heads.subList(0, 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ahead", "alone"})
    void aLockedTaskThatWasInterruptedIsSkippedAndKeepsNoPermit(String lane) {
        TaskKind<String> kind = TEXT.maxRunning(1);
        long interrupted = enqueue(kind.task("hi").delayedBy(Duration.ofHours(1)));
        sql.run("UPDATE cordon.waiting SET run_at = now(), interruptions = 1, lane = '%s'".formatted(lane));
        long next = enqueue(kind.task("hi"));
        ManualWorker worker = join(kind);
        within.tasks().withId(interrupted).cancel();

        assertThat(claim(worker, 1)).containsExactly(next);
    }

    @Test
    void theLockedFirstTasksOfOneKindLeaveTheirSlotsToTheNextInOrder() {
        TaskKind<String> other = TaskKind.of("other", String.class);
        List<Long> locked = enqueue(4, TEXT.task("locked").priority(9));
        List<Long> next = enqueue(20, other.task("next").priority(5));
        enqueue(20, other.task("later"));
        enqueue(20, TEXT.task("last").priority(-5));
        ManualWorker worker = ManualWorker.join(
                closing(store.openSession(Duration.ofSeconds(30))), 1, List.of(TEXT.queue()), List.of(TEXT, other));
        within.tasks().withId(locked.stream().mapToLong(id -> id).toArray()).cancel();

        for (int from = 0; from < 12; from += 4) {
            assertThat(worker.claim(new Demand(TEXT.queue(), 4, 0, Long.MAX_VALUE)))
                    .extracting(Claim::id)
                    .isEqualTo(next.subList(from, from + 4));
        }
    }

    private ManualWorker join(TaskKind<String> kind) {
        return ManualWorker.join(
                closing(store.openSession(Duration.ofSeconds(30))), 1, List.of(kind.queue()), List.of(kind));
    }

    private static List<Long> claim(ManualWorker worker, int slots) {
        return worker.claimOnly(TEXT, slots).stream().map(Claim::id).toList();
    }
}
