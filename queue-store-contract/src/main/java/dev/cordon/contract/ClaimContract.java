package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Enqueued;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

abstract class ClaimContract extends ContractBase {
    @Test
    void aClaimedTaskIsRunningOnItsWorker() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();

        assertThat(ids(worker.claim(5))).containsExactly(id);
        assertThat(status(id).state()).isEqualTo(TaskState.RUNNING);
        assertThat(status(id).worker()).hasValue(worker.name);
        assertThat(worker.poll().runs()).containsExactly(worker.run(id));
        assertThat(worker().claim(5)).isEmpty();
    }

    @Test
    void higherPrioritiesGoFirstAndThenOlderTasksWhateverTheirKind() {
        long low = enqueue(MAIL.task("low").priority(-1));
        long first = enqueue(FETCH.task("first"));
        long second = enqueue(MAIL.task("second"));
        long third = enqueue(FETCH.task("third"));
        long high = enqueue(MAIL.task("high").priority(9));
        ManualWorker worker = worker();

        assertThat(ids(worker.claim(3))).containsExactly(high, first, second);
        assertThat(ids(worker.claim(3))).containsExactly(third, low);
    }

    @Test
    void manyKindsAndPrioritiesAreClaimedInOneOrderAlsoWhenPrefetched() {
        List<TaskKind<String>> kinds = IntStream.range(0, 40)
                .mapToObj(i -> TaskKind.of("kind-" + i, String.class))
                .toList();
        Random random = new Random(1);
        // Half are in random order, and half in blocks of one kind.
        List<Task<String>> tasks = IntStream.range(0, 2000)
                .mapToObj(i -> kinds.get(i < 1000 ? random.nextInt(40) : i / 150)
                        .task("hi")
                        .priority(i % 97 == 0 ? 1 : 0))
                .toList();
        List<Long> ids = queue.enqueueAll(tasks).stream().map(Enqueued::id).toList();
        List<Long> expected = IntStream.range(0, 2000)
                .boxed()
                .sorted(Comparator.comparing(i -> -tasks.get(i).priority()))
                .map(ids::get)
                .toList();
        ManualWorker worker = worker(kinds.toArray(TaskKind<?>[]::new));
        Demand demand = new Demand("default", 20, 300, Long.MAX_VALUE);

        List<Long> claimed = new ArrayList<>();
        while (claimed.size() < expected.size()) {
            List<Claim> next = worker.claim(new ClaimRequest(List.of(), List.of(demand), kind -> true, List.of()))
                    .claims();
            assertThat(next).hasSizeBetween(Math.min(20, expected.size() - claimed.size()), 320);
            claimed.addAll(ids(next));
        }

        assertThat(claimed).isEqualTo(expected);
    }

    @Test
    void eachQueueGivesNoMoreThanItsDemand() {
        enqueue(5, MAIL.task("a").queue("a"));
        enqueue(5, MAIL.task("b").queue("b"));
        enqueue(5, MAIL.task("c").queue("c"));

        assertThat(workerIn(List.of("a", "b", "c")).claim(new Demand("a", 1, 0, 1000), new Demand("b", 3, 0, 1000)))
                .extracting(Claim::queue)
                .containsExactlyInAnyOrder("a", "b", "b", "b");
    }

    @Test
    void aClaimStopsBeforeItPassesItsBytes() {
        enqueue(5, MAIL.task("x".repeat(98)));

        assertThat(worker().claim(new Demand("default", 5, 0, 399))).hasSize(3);
    }

    @Test
    void aTaskLargerThanTheWholeBudgetIsTakenByItself() {
        long large = enqueue(MAIL.task("x".repeat(5000)));
        enqueue(MAIL.task("x"));

        assertThat(ids(worker().claim(new Demand("default", 5, 0, 100)))).containsExactly(large);
    }

    @Test
    void aClaimPrefetchesOnlyAnUnbrokenRunOfQuickBacklogTasks() {
        Demand roomy = new Demand("default", 1, 3, 1000);
        List<Long> mail = enqueue(6, MAIL.task("quick"));
        long slow = enqueue(FETCH.task("slow"));
        enqueue(2, MAIL.task("quick"));
        ManualWorker worker = worker();

        assertThat(ids(worker.claim(roomy))).isEqualTo(mail.subList(0, 4));
        assertThat(ids(worker.claim(roomy))).isEqualTo(mail.subList(4, 6));
        assertThat(worker.claim(new Demand("default", 0, 3, 1000))).isEmpty();
        assertThat(ids(worker.claim(roomy))).containsExactly(slow);
    }

    @Test
    void anInterruptedTaskIsNeverPrefetched() {
        enqueue(2, MAIL.task("quick"));
        crashWithAllDueTasks();

        assertThat(worker().claim(new Demand("default", 1, 3, 1000))).hasSize(1);
    }

    @Test
    void kindsThatAWorkerDoesNotHandleWaitVisibly() {
        long other = enqueue(FETCH.task("new in this version"));
        long mine = enqueue(MAIL.task("hi"));

        assertThat(ids(worker(MAIL).claim(5))).containsExactly(mine);
        assertThat(status(other).state()).isEqualTo(TaskState.READY);
    }

    @Test
    void aDelayedTaskIsClaimedOnlyOnceItIsDueAndPromoted() {
        ManualWorker worker = worker();
        enqueue(MAIL.task("later").delayedBy(HOUR));
        long soon = enqueue(MAIL.task("soon").delayedBy(MOMENT));
        advanceClock(MOMENT);

        var promotion = worker.session.upkeep().promote();

        assertThat(promotion.count()).isEqualTo(1);
        assertThat(promotion.nextDue().orElseThrow()).isBetween(Duration.ofMinutes(50), HOUR);
        assertThat(ids(worker.claim(5))).containsExactly(soon);
    }

    @Test
    void workersThatClaimAtOnceGetEveryTaskExactlyOnce() {
        List<Long> all = enqueue(600, MAIL.task("hi"));

        List<CompletableFuture<List<Long>>> claims = Stream.generate(this::worker)
                .limit(4)
                .map(worker -> CompletableFuture.supplyAsync(() -> drain(worker), task -> new Thread(task).start()))
                .toList();

        assertThat(claims.stream().flatMap(claim -> claim.join().stream())).containsExactlyInAnyOrderElementsOf(all);
    }

    @Test
    void workIsLeftWhileATaskRunsOrWaitsForARetryButNotForALongDelay() {
        ManualWorker worker = worker(MAIL);
        enqueue(MAIL.task("later").delayedBy(HOUR));
        enqueue(FETCH.task("not mine"));
        assertThat(worker.hasWork(MOMENT)).isFalse();
        assertThat(worker.hasWork(HOUR)).isTrue();

        long id = enqueue(MAIL.task("now"));
        assertThat(worker.hasWork(MOMENT)).isTrue();
        worker.claim(1);
        assertThat(worker.hasWork(MOMENT)).isTrue();
        worker.fail(id, MAIL);
        assertThat(worker.hasWork(MOMENT)).isTrue();
    }

    private static List<Long> drain(ManualWorker worker) {
        List<Long> claimed = new ArrayList<>();
        for (List<Claim> batch = worker.claim(7); !batch.isEmpty(); batch = worker.claim(7)) {
            claimed.addAll(ids(batch));
        }
        return claimed;
    }
}
