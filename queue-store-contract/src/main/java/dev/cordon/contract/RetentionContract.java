package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Progress;
import dev.cordon.Retention;
import dev.cordon.TaskKind;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.task.RunUpdate;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class RetentionContract extends ContractBase {
    private static final TaskKind<String> BRIEF =
            MAIL.retention(Retention.defaults().maxAge(MOMENT));
    private static final TaskKind<String> NO_HISTORY = MAIL.retention(Retention.none());

    @Test
    void onlySucceededAndCancelledTasksPastTheirOwnKindsAgeAreRemoved() {
        ManualWorker worker = worker(BRIEF, FETCH);
        List<Long> mail = enqueue(4, MAIL.task("hi"));
        long fetch = enqueue(FETCH.task("hi"));
        worker.claim(5);
        long waiting = enqueue(MAIL.task("hi"));
        worker.succeed(mail.get(0));
        worker.handBack(mail.get(1));
        queue.tasks().withId(mail.get(1)).cancel();
        worker.failForGood(mail.get(2));
        worker.succeed(fetch);
        advanceClock(MOMENT);

        trim(worker(FETCH));

        assertThat(left()).containsExactly(mail.get(2), mail.get(3), fetch, waiting);
    }

    @Test
    void aBoundByCountKeepsExactlyTheNewestOverManyBatches() {
        ManualWorker worker = worker(MAIL.retention(Retention.defaults().maxCount(3)));
        List<Long> ids = enqueue(2500, MAIL.task("hi"));
        worker.session.runs().succeed(worker.id, runs(worker.claim(2500)));

        trim(worker);

        assertThat(left()).isEqualTo(ids.subList(2497, 2500));
    }

    @Test
    void aBoundByBytesKeepsWhatFits() {
        ManualWorker worker = worker(MAIL.retention(Retention.defaults().maxBytes(250)));
        List<Long> ids = enqueue(5, MAIL.task("x".repeat(98)));
        worker.claim(5).forEach(task -> worker.succeed(task.id()));

        trim(worker);

        assertThat(left()).isEqualTo(ids.subList(3, 5));
    }

    @Test
    void withNoHistoryASuccessLeavesNothing() {
        ManualWorker worker = worker(NO_HISTORY);
        List<Long> ids =
                List.of(enqueue(MAIL.task("hi")), enqueue(MAIL.task("hi").uniqueBy("a")));
        worker.claim(2);
        for (long id : ids) {
            worker.update(worker.run(id), RunUpdate.of(ManualWorker.FAILURE));
            worker.update(worker.run(id), RunUpdate.of(new Progress(1, 2)));
            assertThat(worker.succeed(id)).isEqualTo(1);
        }

        trim(worker);

        assertThat(left()).isEmpty();
        assertThat(ids).allMatch(id -> history(id).isEmpty());
        assertThat(worker.session.claims().load(ids)).isEmpty();
        assertThat(queue.enqueue(MAIL.task("hi").uniqueBy("a")).isDuplicate()).isFalse();
    }

    @Test
    void aTaskStaysForAsLongAsItKeepsItsKey() {
        ManualWorker worker = worker(NO_HISTORY);
        long owner = enqueue(MAIL.task("hi").uniqueBy(UniqueKey.of("a").heldAfterEnd(HOUR)));
        enqueue(MAIL.task("hi").uniqueBy(UniqueKey.of("b").heldAfterEnd(MOMENT)));
        worker.session.runs().succeed(worker.id, runs(worker.claim(2)));
        trim(worker);
        advanceClock(MOMENT);

        trim(worker);

        assertThat(left()).containsExactly(owner);
        assertThat(enqueue(MAIL.task("hi").uniqueBy("a"))).isEqualTo(owner);
    }

    @Test
    void aKindThatNoWorkerHandlesFallsBackOnTheGivenRetention() {
        enqueue(TaskKind.of("unknown", String.class).task("hi"));
        queue.tasks().cancel();
        UpkeepStore upkeep = worker().session.upkeep();

        assertThat(upkeep.findExpiredHistory(Retention.defaults())).isEmpty();
        upkeep.findExpiredHistory(Retention.none()).forEach(upkeep::deleteHistory);
        assertThat(left()).isEmpty();
    }

    private List<Long> left() {
        return queue.tasks().list(100).stream().map(TaskStatus::id).toList();
    }

    private static void trim(ManualWorker worker) {
        UpkeepStore upkeep = worker.session.upkeep();
        for (UpkeepStore.ExpiredHistory expired : upkeep.findExpiredHistory(Retention.defaults())) {
            for (int batches = 0; upkeep.deleteHistory(expired); batches++) {
                assertThat(batches).isLessThan(100);
            }
        }
    }
}
