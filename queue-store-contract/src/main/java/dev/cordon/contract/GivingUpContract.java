package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Bulk;
import dev.cordon.GivenUp;
import dev.cordon.Handler;
import dev.cordon.PermanentFailure;
import dev.cordon.Retention;
import dev.cordon.Schedule;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.spi.UpkeepStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Deadlines and clean-up tasks. */
abstract class GivingUpContract extends ContractBase {
    private static final TaskKind<String> UNDO = TaskKind.of("undo", String.class);
    private static final TaskKind<String> ORDER =
            TaskKind.of("order", String.class).cleanUpWith(UNDO);

    private void startCleaning(TaskKind<String> kind, Handler<String> handler) {
        realWorker()
                .handle(kind, handler)
                .handle(UNDO, (text, run) -> {
                    GivenUp task = run.givenUp().orElseThrow();
                    note("%s %s %s: %s".formatted(text, task.kind(), task.cause(), task.reason()));
                })
                .start();
        waitUntil(() -> queue.kinds().size() == 2);
    }

    @Test
    void aCleanUpFollowsEveryWayOfGivingUpAndNothingElse() {
        startCleaning(ORDER, (text, run) -> {
            if (text.equals("fails")) {
                throw new PermanentFailure("No stock");
            }
            run.sleep("nap", text.equals("succeeds") ? Duration.ZERO : HOUR);
        });

        awaitState(enqueue(ORDER.task("succeeds").expiresAfter(HOUR)), TaskState.SUCCEEDED);
        awaitState(enqueue(ORDER.task("fails")), TaskState.FAILED);
        awaitState(enqueue(ORDER.task("expires").expiresAfter(MOMENT)), TaskState.FAILED);
        queue.tasks().withId(enqueue(ORDER.task("cancelled").delayedBy(HOUR))).cancel();
        queue.tasks().withId(enqueue(ORDER.task("deleted").delayedBy(HOUR))).delete();

        assertThat(queue.tasks().ofKind("undo").count()).isEqualTo(3);
        waitUntil(() -> done.size() == 3);
        assertThat(done)
                .containsExactlyInAnyOrder(
                        "fails order FAILED: dev.cordon.PermanentFailure: No stock",
                        "expires order EXPIRED: Its deadline has passed.",
                        "cancelled order CANCELLED: Cancelled.");
    }

    @Test
    void aTickThatIsDeletedGetsNoCleanUp() {
        startCleaning(ORDER, (text, run) -> run.sleep("nap", HOUR));
        queue.schedule("nightly", Schedule.every(Duration.ofDays(1)), ORDER.task("tick"));
        queue.schedules().trigger("nightly");
        TaskSelection sleeping = queue.tasks().ofKind("order").inState(TaskState.DELAYED);
        waitUntil(() ->
                sleeping.list(1).stream().anyMatch(tick -> tick.waitingFor().isPresent()));

        assertThat(sleeping.delete().count()).isEqualTo(1);

        assertThat(queue.tasks().ofKind("undo").count()).isZero();
    }

    @Test
    void theWorkerThatRecordsADeathEnqueuesTheCleanUp() {
        TaskKind<String> once = ORDER.atMostOnce();
        long id = enqueue(once.task("killer").flowKey("tenant"));
        ManualWorker worker = worker(once);
        worker.claim(once, id);

        worker.die();

        TaskStatus cleanUp = queue.tasks().ofKind("undo").list(2).get(0);
        assertThat(cleanUp.flowKey()).contains("tenant");
        assertThat(queue.payload(cleanUp.id(), UNDO)).contains("killer");
        assertThat(worker.session.handlers().givenUp(cleanUp.id()))
                .map(GivenUp::taskId)
                .contains(id);
    }

    @Test
    void noRunStartsAfterTheDeadlineAndARetryClearsIt() {
        List<Long> ids = enqueue(20, JOB.task("late").deadline(Instant.EPOCH));
        start((text, run) -> note(text));

        ids.forEach(id -> awaitState(id, TaskState.FAILED));
        assertThat(done).isEmpty();
        assertThat(history(ids.get(0))).containsExactly(TaskEvent.Type.EXPIRED);

        queue.tasks().withId(ids.get(0)).retry();
        awaitState(ids.get(0), TaskState.SUCCEEDED);
    }

    @Test
    void aTaskThatIsClaimedAfterItsDeadlineIsMarkedAndEndsWhenHandedBack() {
        long id = enqueue(MAIL.task("").deadline(Instant.EPOCH));
        ManualWorker worker = worker();
        worker.claim(MAIL, id);

        assertThat(worker.session.claims().load(List.of(id)).values())
                .singleElement()
                .satisfies(task -> assertThat(task.expiresIn()).isNegative());
        worker.handBack(id);

        assertThat(status(id).state()).isEqualTo(TaskState.FAILED);
    }

    @Test
    void aReplacementBringsItsOwnDeadlineAndADuplicateChangesNone() {
        Instant first = Instant.parse("2100-01-01T00:00:00Z");
        Instant second = first.plus(HOUR);
        UniqueKey key = UniqueKey.of("a");
        long id = enqueue(MAIL.task("").uniqueBy(key).deadline(first));

        enqueue(MAIL.task("").uniqueBy(key).deadline(second));
        assertThat(status(id).deadline()).contains(first);
        enqueue(MAIL.task("").uniqueBy(key.replacing()).deadline(second));
        assertThat(status(id).deadline()).contains(second);
        enqueue(MAIL.task("").uniqueBy(key.replacing()));
        assertThat(status(id).deadline()).isEmpty();
    }

    @Test
    void retentionKeepsACancelledTaskUntilItsCleanUpIsDone() {
        TaskKind<String> brief = ORDER.retention(Retention.none());
        UpkeepStore upkeep = worker(brief).session.upkeep();
        long id = enqueue(brief.task(""));
        queue.tasks().cancel();
        advanceClock(MOMENT);

        assertThat(upkeep.findExpiredHistory(Retention.defaults()))
                .singleElement()
                .satisfies(upkeep::deleteHistory);

        assertThat(queue.find(id)).isPresent();
    }

    @Test
    void anItemThatExpiresWhileItsCallFillsDoesNotRun() {
        long id = enqueue(JOB.task("late").expiresAfter(Duration.ofMillis(500)));
        realWorker()
                .handleBulk(JOB, Bulk.of(10).maxWait(Duration.ofSeconds(1)), items -> note("called"))
                .start();

        awaitState(id, TaskState.FAILED);

        assertThat(done).isEmpty();
    }

    @Test
    void aRetryCancelsACleanUpThatHasNotEnded() {
        ManualWorker worker = worker(ORDER);
        worker.failForGood(worker.claim(ORDER, enqueue(ORDER.task(""))), ORDER);

        queue.tasks().retry();

        assertThat(queue.tasks().ofKind("undo").list(2))
                .extracting(TaskStatus::state)
                .containsExactly(TaskState.CANCELLED);
    }
}
