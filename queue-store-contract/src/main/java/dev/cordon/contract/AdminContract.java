package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.ChangePreview;
import dev.cordon.Changes;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskChange;
import dev.cordon.TaskError;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class AdminContract extends ContractBase {
    @Test
    void aSelectionNarrowsByEachConditionAndPages() {
        long mail = enqueue(MAIL.task("a"));
        long delayed = enqueue(MAIL.task("b").delayedBy(HOUR));
        long fetch = enqueue(FETCH.task("c").queue("web"));

        assertThat(ids(queue.tasks())).containsExactly(mail, delayed, fetch);
        assertThat(ids(queue.tasks().ofKind("mail"))).containsExactly(mail, delayed);
        assertThat(ids(queue.tasks().inQueue("web"))).containsExactly(fetch);
        assertThat(ids(queue.tasks().ofKind("mail").inState(TaskState.READY))).containsExactly(mail);
        assertThat(ids(queue.tasks().withId(fetch, mail, 999))).containsExactly(mail, fetch);
        assertThat(queue.tasks().after(mail).list(1)).extracting(TaskStatus::id).containsExactly(delayed);
        assertThat(queue.find(999)).isEmpty();
    }

    @Test
    void anEmptyListOfIdsOrStatesSelectsNothing() {
        enqueue(MAIL.task("a"));

        assertThat(queue.tasks().withId().delete().count()).isZero();
        assertThat(queue.tasks().inState().delete().count()).isZero();
    }

    @Test
    void retryRequeuesAFailedTaskButNeitherRepeatsASuccessNorShortensAPlainDelay() {
        List<Long> ran = enqueue(2, MAIL.task("hi"));
        long delayed = enqueue(MAIL.task("hi").delayedBy(HOUR));
        ManualWorker worker = worker();
        worker.claim(2);
        worker.failForGood(ran.get(0));
        worker.succeed(ran.get(1));

        assertThat(queue.tasks().retry().count()).isEqualTo(1);

        assertThat(ids(worker.claim(5))).containsExactly(ran.get(0));
        assertThat(history(ran.get(0))).containsExactly(TaskEvent.Type.FAILED, TaskEvent.Type.RETRIED);
        assertThat(status(delayed).state()).isEqualTo(TaskState.DELAYED);
    }

    @Test
    void retryingATaskWhoseKeyIsTakenIsAConflictForThatTaskAlone() {
        long blocked = enqueue(MAIL.task("old").uniqueBy("a"));
        long free = enqueue(MAIL.task("old").uniqueBy("b"));
        ManualWorker worker = worker();
        worker.claim(2).forEach(task -> worker.failForGood(task.id()));
        enqueue(MAIL.task("new").uniqueBy("a"));

        assertThat(queue.tasks().retry()).isEqualTo(new Changes(1, List.of(blocked)));

        assertThat(status(blocked).state()).isEqualTo(TaskState.FAILED);
        assertThat(enqueue(MAIL.task("new").uniqueBy("b"))).isEqualTo(free);
    }

    @Test
    void postponingNeverBringsATaskForwardAndKeepsAQuarantine() {
        TaskKind<String> fragile = MAIL.poison(PoisonPolicy.defaults().quarantineAfterFailures(1));
        long quarantined = enqueue(fragile.task("hi"));
        ManualWorker worker = worker(fragile);
        worker.claim(1);
        worker.fail(quarantined, fragile);
        long ready = enqueue(MAIL.task("hi"));
        TaskStatus far = status(enqueue(MAIL.task("hi").delayedBy(Duration.ofDays(9))));

        assertThat(queue.tasks().postpone(Duration.ofDays(2)).count()).isEqualTo(2);

        assertThat(status(far.id())).isEqualTo(far);
        assertThat(status(ready).state()).isEqualTo(TaskState.DELAYED);
        assertThat(status(quarantined).state()).isEqualTo(TaskState.QUARANTINED);
        assertThat(status(quarantined).runAt()).isEqualTo(status(ready).runAt());
        assertThat(worker.claim(5)).isEmpty();
    }

    @Test
    void deletingLeavesNothingBehindAndSkipsRunningTasks() {
        long running = enqueue(MAIL.task("hi"));
        long failing = enqueue(MAIL.task("hi").uniqueBy("a"));
        ManualWorker worker = worker();
        worker.claim(2);
        worker.fail(failing, MAIL);

        assertThat(queue.tasks().delete().count()).isEqualTo(1);

        assertThat(ids(queue.tasks())).containsExactly(running);
        assertThat(history(failing)).isEmpty();
        assertThat(worker.session.claims().load(List.of(failing))).isEmpty();
        assertThat(queue.enqueue(MAIL.task("hi").uniqueBy("a")).isDuplicate()).isFalse();
    }

    @Test
    void aChangeReachesThousandsOfTasks() {
        enqueue(5500, MAIL.task("hi"));

        assertThat(queue.tasks().postpone(HOUR).count()).isEqualTo(5500);
        assertThat(queue.tasks().inState(TaskState.DELAYED).delete().count()).isEqualTo(5500);
        assertThat(queue.tasks().count()).isZero();
    }

    private static List<Long> ids(TaskSelection selection) {
        return selection.list(100).stream().map(TaskStatus::id).toList();
    }

    @Test
    void aSuspectThatFailedForGoodIsStillOneWhenItIsRetried() {
        TaskKind<String> once = MAIL.atMostOnce();
        long id = enqueue(once.task("hi"));
        for (int deaths = 0; deaths < 2; deaths++) {
            ManualWorker worker = worker(once);
            assertThat(ids(worker.claim(1))).containsExactly(id);
            worker.die();
            queue.tasks().retry();
        }

        assertThat(worker(once).claim(1)).isEmpty();
        assertThat(worker(once).isolate(once)).isPresent();
    }

    @Test
    void aPreviewNamesExactlyTheTasksThatTheChangeThenPassesOver() {
        ManualWorker worker = worker();
        List<Long> failed = new ArrayList<>();
        for (String key : List.of("twice", "twice", "taken", "replaced")) {
            failed.add(enqueue(MAIL.task("").uniqueBy(key)));
            worker.failForGood(worker.claim(MAIL, failed.get(failed.size() - 1)));
        }
        enqueue(MAIL.task("").uniqueBy("taken").delayedBy(HOUR));
        enqueue(MAIL.task("").uniqueBy(UniqueKey.of("replaced").replacing()));

        List<ChangePreview> preview = queue.tasks().preview(new TaskChange.Retry(), 100);

        assertThat(preview)
                .extracting(task -> task.refusal().map(Enum::name).orElse(""))
                .containsExactly("", "KEY_TAKEN", "KEY_TAKEN", "REPLACED", "NOTHING_TO_RETRY", "STATE");
        assertThat(queue.tasks()
                        .preview(new TaskChange.RetryFrom("a"), 1)
                        .get(0)
                        .refusal())
                .contains(ChangePreview.Refusal.NO_SUCH_STEP);
        assertThat(queue.tasks()
                        .preview(new TaskChange.Postpone(MOMENT), 5)
                        .get(4)
                        .refusal())
                .contains(ChangePreview.Refusal.DUE_LATER);
        assertThat(queue.tasks().errors(3)).containsExactly(new TaskError(failed.get(3), "mail", "It broke"));
        assertThat(queue.tasks().ids(4)).isEqualTo(failed);
        assertThat(queue.tasks().retry()).isEqualTo(new Changes(1, failed.subList(1, 4)));
    }
}
